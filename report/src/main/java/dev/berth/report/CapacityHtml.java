package dev.berth.report;

import dev.berth.engine.analysis.Capacity;
import dev.berth.engine.analysis.QuotaNeed;
import dev.berth.engine.analysis.SpareNodes;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Pin;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The answers of {@code capacity} as pages, in the terminal's words. */
public final class CapacityHtml {
    private static final String TITLE = "berth capacity";

    private CapacityHtml() {}

    public static String of(List<Capacity> capacities, Report report, Locations locations, Cluster cluster) {
        boolean isSingle = capacities.size() == 1;
        ReportHtml page = ReportHtml.answering(
                TITLE,
                report,
                isSingle
                        ? answer(capacities.get(0))
                        : "How many replicas fit of " + capacities.size() + " workloads, each taken alone.");
        if (!isSingle) {
            page.table(Section.of(
                    "Workloads",
                    List.of("Name", "Answer"),
                    capacities,
                    each -> List.of(Words.namedInFull(each.object()), answer(each)),
                    Capacity::fallsShort));
        }
        for (Capacity each : capacities) {
            page.table(NewNodesText.section(
                    NewNodesText.TITLE + (isSingle ? "" : " for " + Words.namedInFull(each.object())),
                    each.newNodes()));
        }
        page.findings(
                "What would stop one replica more",
                capacities.stream()
                        .map(CapacityText::limiting)
                        .filter(Objects::nonNull)
                        .map(finding -> new SharedCause(List.of(finding)))
                        .toList(),
                locations);
        Set<String> namespaces =
                capacities.stream().map(each -> each.object().namespace()).collect(Collectors.toSet());
        UsageHtml.write(page.body(), " today", cluster, namespaces::contains);
        return page.toString();
    }

    private static String answer(Capacity capacity) {
        return String.join(" ", CapacityText.sentences(capacity));
    }

    public static String of(SpareNodes nodes, Report report, Cluster cluster) {
        ReportHtml page = ReportHtml.answering(TITLE, report, SpareText.verdict(nodes) + ".");
        SpareText.remarks(nodes).forEach(remark -> page.body().element("p", remark));
        page.table(Section.of("Nodes that could go, in this order", List.of("Node"), nodes.spare(), List::of));
        page.table(Section.of(
                "Nodes that must stay",
                List.of("Node", "What keeps it"),
                List.copyOf(nodes.kept().entrySet()),
                node -> List.of(
                        node.getKey(),
                        node.getValue().stream().map(Pin::summary).collect(Collectors.joining("; ")))));
        UsageHtml.write(page.body(), " today", cluster, namespace -> false);
        return page.toString();
    }

    public static String of(QuotaNeed need, Report report, Locations locations) {
        ReportHtml page = ReportHtml.answering(TITLE, report, QuotaText.headline(need));
        page.body().element("p", QuotaText.proof(need));
        for (QuotaNeed.Sized quota : need.quotas()) {
            if (!quota.atMaximum().isEmpty()) {
                page.body()
                        .open("div")
                        .element("h2", "The smallest quota " + quota.smallest().name());
                FindingHtml.copyable(
                        page.body(), DataOutput.yaml(quota.smallest().json()));
                page.body().close();
            }
        }
        need.quotas().forEach(quota -> page.table(QuotaText.figures(quota)));
        page.table(QuotaText.members(need));
        page.findings(locations);
        return page.toString();
    }
}
