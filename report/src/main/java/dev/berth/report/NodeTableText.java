package dev.berth.report;

import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;

/** Why each node fails a pod, with nodes that fail the same checks in one row. */
public final class NodeTableText {
    /** A finding shows the nearest groups only; {@code berth where} shows them all. */
    static final int GROUPS_IN_A_FINDING = 6;

    private NodeTableText() {}

    public static void print(Terminal terminal, int indent, List<NodeGroup> groups, int mostGroups) {
        List<List<String>> rows = new ArrayList<>();
        for (NodeGroup group : groups.subList(0, Math.min(mostGroups, groups.size()))) {
            List<String> others = group.nodes().subList(1, group.nodes().size());
            rows.add(List.of(
                    group.nodes().get(0),
                    String.join("; ", NodeReason.describeAll(group.reasons()))
                            + (others.isEmpty() ? "" : " (" + Words.some(others) + failTheSame(group) + ")")));
        }
        int unlisted = nodesBeyond(groups, mostGroups);
        if (unlisted > 0) {
            rows.add(List.of(Words.count(unlisted, "more node"), "further from fitting; berth where lists them"));
        }
        terminal.table(indent, rows);
    }

    static int nodesBeyond(List<NodeGroup> groups, int mostGroups) {
        return groups.stream()
                .skip(mostGroups)
                .mapToInt(group -> group.nodes().size())
                .sum();
    }

    /** To follow the group's other nodes. Their figures may differ, so only the checks are said to be the same. */
    static String failTheSame(NodeGroup group) {
        return (group.nodes().size() == 2 ? " fails" : " fail") + " the same checks";
    }
}
