package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Pod;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** By node, the active pods without a node for which preemption has reserved room there. */
public final class Nominations {
    static final Nominations NONE = new Nominations(HashTreePMap.empty());
    private static final NodeLoad NOBODY = NodeLoad.of(List.of());

    private record Numbered(NodeNumbering numbering, BitSet nodes) {}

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

    /** The nodes of the table that have nominees. The bitset is shared: only read it. */
    public BitSet nodesOf(NodeTable table) {
        Numbered known = numbered;
        if (known == null || !known.numbering.equals(table.facts().numbering)) {
            BitSet nodes = new BitSet();
            byNode.keySet().stream()
                    .mapToInt(table::indexOf)
                    .filter(node -> node >= 0)
                    .forEach(nodes::set);
            known = new Numbered(table.facts().numbering, nodes);
            numbered = known;
        }
        return known.nodes;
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
            BitSet nodes = (BitSet) known.nodes.clone();
            nodes.set(node, nominees.size() > 0);
            changed.numbered = new Numbered(known.numbering, nodes);
        }
        return changed;
    }

    private static boolean isNominee(Pod pod) {
        return !pod.hasNode() && !pod.nominatedNodeName().isEmpty() && pod.isActive();
    }
}
