package dev.berth.report;

import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Nodes against checks: a row for each group of nodes that fail the same checks, and a column for each check. */
final class NodeGridHtml {
    private static final int MOST_GROUPS = 20;
    private static final int MOST_NAMES = 50;

    private NodeGridHtml() {}

    static void write(Html html, List<NodeGroup> groups) {
        if (groups.isEmpty()) {
            return;
        }
        List<NodeGroup> shown = groups.subList(0, Math.min(MOST_GROUPS, groups.size()));
        // Each group has its reasons in the scheduler's order, and the one with the most shows most of that order.
        List<String> topics = shown.stream()
                .sorted(Comparator.comparingInt(group -> -group.reasons().size()))
                .flatMap(group -> group.reasons().stream())
                .map(NodeReason::topic)
                .distinct()
                .toList();
        TableHtml.write(
                html,
                "table.grid",
                "Nodes against checks",
                Stream.concat(Stream.of("Node"), topics.stream()).toList(),
                shown,
                (table, group) -> {
                    nodes(table.openName(), group).close();
                    topics.forEach(topic -> check(table, group, topic));
                });
        int unlisted = NodeTableText.nodesBeyond(groups, MOST_GROUPS);
        if (unlisted > 0) {
            html.element(
                    "p.faint",
                    "Further from fitting: " + Words.count(unlisted, "more node") + "; berth where lists them.");
        }
    }

    /** In a row of several nodes, the words name the one whose figures they give. */
    private static void check(TableHtml table, NodeGroup group, String topic) {
        List<String> reasons = NodeReason.describeAll(group.reasons().stream()
                .filter(reason -> reason.topic().equals(topic))
                .toList());
        if (reasons.isEmpty()) {
            table.openCell("td.pass").text("✓ ok").close();
        } else {
            String whose = group.nodes().size() > 1 ? group.nodes().get(0) + " " : "";
            table.openCell("td.fail")
                    .element("b", "✗")
                    .text(" " + whose + String.join("; ", reasons))
                    .close();
        }
    }

    private static Html nodes(Html html, NodeGroup group) {
        List<String> others = group.nodes().subList(1, group.nodes().size());
        html.text(group.nodes().get(0));
        if (!others.isEmpty()) {
            int unlisted = others.size() - MOST_NAMES;
            html.open("details.faint")
                    .element("summary", others.size() + " more" + NodeTableText.failTheSame(group))
                    .element(
                            "p",
                            String.join(", ", others.subList(0, Math.min(MOST_NAMES, others.size())))
                                    + (unlisted > 0
                                            ? " and " + unlisted + " more; berth where -o yaml lists them"
                                            : ""))
                    .close();
        }
        return html;
    }
}
