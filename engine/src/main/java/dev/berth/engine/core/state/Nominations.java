package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Pod;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** By node, the active pods without a node for which preemption has reserved room there. */
public final class Nominations {
    static final Nominations NONE = new Nominations(HashTreePMap.empty());
    private static final NodeLoad NOBODY = NodeLoad.of(List.of());

    @SuppressWarnings("ArrayRecordComponent") // Never changed once it is made.
    private record Numbered(NodeNumbering numbering, BitSet nodes, NodeLoad[] nominees) {}

    private final PMap<String, NodeLoad> byNode;
    private volatile @Nullable Numbered numbered;

    private Nominations(PMap<String, NodeLoad> byNode) {
        this.byNode = byNode;
    }

    static Nominations of(List<Pod> pods) {
        Nominations all = NONE;
        for (Pod pod : pods) {
            all = all.updated(null, pod);
        }
        return all;
    }

    public boolean isEmpty() {
        return byNode.isEmpty();
    }

    public NodeLoad on(String nodeName) {
        NodeLoad nominees = byNode.get(nodeName);
        return nominees == null ? NOBODY : nominees;
    }

    public NodeLoad on(NodeTable table, int node) {
        return numbered(table).nominees[node];
    }

    /** The nodes of the table that have nominees. The bitset is shared: only read it. */
    public BitSet nodesOf(NodeTable table) {
        return numbered(table).nodes;
    }

    private Numbered numbered(NodeTable table) {
        Numbered known = numbered;
        if (known == null || !known.numbering.equals(table.facts().numbering)) {
            NodeLoad[] nominees = new NodeLoad[table.size()];
            Arrays.fill(nominees, NOBODY);
            BitSet nodes = table.numbers(byNode.keySet());
            nodes.stream().forEach(node -> nominees[node] = on(table.name(node)));
            known = new Numbered(table.facts().numbering, nodes, nominees);
            numbered = known;
        }
        return known;
    }

    Nominations updated(@Nullable Pod before, @Nullable Pod after) {
        Nominations rest = this;
        if (before != null && isNominee(before)) {
            String node = before.nominatedNodeName();
            rest = with(node, on(node).without(before.key()));
        }
        if (after == null || !isNominee(after)) {
            return rest;
        }
        String node = after.nominatedNodeName();
        return rest.with(node, rest.on(node).with(Resident.of(after)));
    }

    private Nominations with(String nodeName, NodeLoad nominees) {
        Nominations changed =
                new Nominations(nominees.size() == 0 ? byNode.minus(nodeName) : byNode.plus(nodeName, nominees));
        Numbered known = numbered;
        int node = known == null ? -1 : known.numbering.indexOf(nodeName);
        if (known != null && node >= 0) {
            Numbered next = new Numbered(known.numbering, (BitSet) known.nodes.clone(), known.nominees.clone());
            next.nodes.set(node, nominees.size() > 0);
            next.nominees[node] = nominees;
            changed.numbered = next;
        }
        return changed;
    }

    private static boolean isNominee(Pod pod) {
        return !pod.hasNode() && !pod.nominatedNodeName().isEmpty() && pod.isActive();
    }
}
