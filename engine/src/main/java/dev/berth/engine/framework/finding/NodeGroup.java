package dev.berth.engine.framework.finding;

import dev.berth.engine.core.state.NodeTable;
import java.util.BitSet;
import java.util.List;

/** Nodes that fail the same checks, with every reason that the first of them has. The others' figures may differ. */
public record NodeGroup(List<String> nodes, List<NodeReason> reasons) {
    /** In name order, which is that of the nodes' numbers. */
    public static List<String> names(NodeTable table, List<NodeGroup> groups) {
        BitSet all = new BitSet();
        groups.forEach(group -> all.or(table.numbers(group.nodes)));
        return table.names(all);
    }
}
