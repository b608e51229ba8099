package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Nominations;
import dev.berth.engine.core.state.Resident;
import java.util.BitSet;
import java.util.List;

/** The pods for which preemption has reserved room that one pod must respect: the others of its priority or higher. */
final class Nominees {
    private final Nominations nominations;
    private final NodeTable table;
    private final BitSet reserving;
    private final Key own;
    private final int priority;
    private final int ownNode;

    Nominees(CycleState state) {
        this.nominations = state.cluster().nominations();
        this.table = state.nodes();
        this.reserving = nominations.isEmpty() ? new BitSet(0) : nominations.nodesOf(table);
        this.own = state.pod().key();
        this.priority = state.spec().priority();
        this.ownNode = !nominations.isEmpty() && state.cluster().get(own) instanceof Pod stored
                ? table.indexOf(stored.nominatedNodeName())
                : -1;
    }

    /** Those of the nodes that may have any. */
    BitSet among(BitSet nodes) {
        BitSet found = new BitSet();
        found.or(reserving);
        found.and(nodes);
        return found;
    }

    NodeLoad addedTo(int node) {
        return addedTo(node, table.load(node));
    }

    /** The same load if the node has none. */
    NodeLoad addedTo(int node, NodeLoad load) {
        if (!reserving.get(node)) {
            return load;
        }
        NodeLoad all = nominations.on(table, node);
        if (node != ownNode && all.lowestPriority() >= priority) {
            return load.plus(all);
        }
        NodeLoad reserved = load;
        for (int i = 0; i < all.size(); i++) {
            Resident nominee = all.resident(i);
            if (nominee.priority() >= priority && !nominee.pod().key().equals(own)) {
                reserved = reserved.plus(nominee);
            }
        }
        return reserved;
    }

    /** Leaves the candidates that pass the checks with their nominees too. */
    void narrow(BitSet candidates, List<Check> checks) {
        if (reserving.intersects(candidates)) {
            BitSet reserved = among(candidates);
            for (int node = reserved.nextSetBit(0); node >= 0; node = reserved.nextSetBit(node + 1)) {
                candidates.set(node, Check.allAdmit(checks, node, addedTo(node)));
            }
        }
    }
}
