package dev.berth.report;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Bars for the use of quotas and nodes, fullest first. */
final class UsageHtml {
    private static final int ROWS_AT_FIRST = 12;
    private static final List<String> NODE_RESOURCES = List.of(Resources.CPU, Resources.MEMORY, Resources.PODS);

    private record Bar(Quantity used, Quantity limit) {
        /** Rounded down, so that 100 means full. A limit of zero is always full. */
        long percent() {
            return limit.signum() <= 0 ? 100 : used.times(100).fits(limit);
        }
    }

    private record Row(List<String> names, List<Bar> bars, long fullest) {
        Row(List<String> names, List<Bar> bars) {
            this(names, bars, bars.stream().mapToLong(Bar::percent).max().orElse(0));
        }
    }

    private UsageHtml() {}

    static void write(Html html, String when, Cluster cluster, Predicate<String> namespaces) {
        table(html, "Quota use" + when, List.of("Quota", "Resource", "Used"), quotaRows(cluster, namespaces));
        if (cluster.coverage().knowsAllPods()) {
            table(
                    html,
                    "Node use" + when + ", by requests",
                    List.of("Node", "CPU", "Memory", "Pods"),
                    nodeRows(cluster.nodes()));
        } else if (cluster.nodes().size() > 0) {
            html.open("section")
                    .element("p.faint", "Node use is unknown, since not every pod was read.")
                    .close();
        }
    }

    private static List<Row> quotaRows(Cluster cluster, Predicate<String> namespaces) {
        List<Row> rows = new ArrayList<>();
        for (ResourceQuota quota : cluster.list(Kinds.QUOTA)) {
            if (namespaces.test(quota.namespace())) {
                Resources used = quota.used();
                quota.specHard()
                        .only(used::has)
                        .forEach((resource, limit) -> rows.add(new Row(
                                List.of(quota.key().path(), resource), List.of(new Bar(used.get(resource), limit)))));
            }
        }
        return rows;
    }

    private static List<Row> nodeRows(NodeTable nodes) {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            List<Bar> bars = new ArrayList<>();
            for (String resource : NODE_RESOURCES) {
                Quantity limit = nodes.node(i).allocatable().get(resource);
                bars.add(new Bar(limit.minus(nodes.free(i, resource)), limit));
            }
            rows.add(new Row(List.of(nodes.node(i).name()), bars));
        }
        return rows;
    }

    private static void table(Html html, String title, List<String> headings, List<Row> rows) {
        if (rows.isEmpty()) {
            return;
        }
        rows.sort(Comparator.comparingLong(Row::fullest).reversed());
        html.open("section.usage").element("h2", title);
        TableHtml.writePaged(html, "table", title, headings, rows, ROWS_AT_FIRST, (table, row) -> {
            row.names().forEach(name -> table.openName().text(name).close());
            for (Bar bar : row.bars()) {
                long percent = bar.percent();
                table.openCell(percent >= 100 ? "td.full" : "td", "style", "--use:" + Math.min(100, percent) + "%")
                        .text(percent + "% · " + Words.amount(bar.used()) + " of " + Words.amount(bar.limit()))
                        .close();
            }
        });
        html.close();
    }
}
