package dev.berth.report;

import dev.berth.engine.analysis.Exposure;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An audit's workloads against zones, with the nodes of each zone in its cell. */
final class ExposureHtml {
    private static final String TITLE = "If a zone or a node fails";
    private static final int ROWS_AT_FIRST = 8;
    private static final int NODES_AT_FIRST = 4;

    private record Mark(String tone, String sign, String word, String meaning) {}

    private ExposureHtml() {}

    static void write(Html html, List<Exposure> exposures) {
        if (exposures.isEmpty()) {
            return;
        }
        List<String> zones = exposures.stream()
                .flatMap(exposure -> exposure.zones().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        List<String> headings = Stream.concat(
                        Stream.of("Workload"),
                        zones.stream().map(zone -> zone.isEmpty() ? "Nodes without a zone" : zone))
                .toList();
        html.open("section.exposure").element("h2", TITLE).open("p.legend");
        for (Exposure.Outcome outcome : Exposure.Outcome.values()) {
            Mark mark = mark(outcome);
            html.open("span")
                    .element("b.place." + mark.tone(), mark.sign() + " " + mark.word())
                    .text(" " + mark.meaning())
                    .close();
        }
        html.close();
        TableHtml.writePaged(html, "table", TITLE, headings, exposures, ROWS_AT_FIRST, (table, exposure) -> {
            table.openName().text(Words.namedInFull(exposure.object())).close();
            for (String name : zones) {
                Exposure.Zone zone = exposure.zones().get(name);
                if (zone == null) {
                    table.openCell("td").close();
                } else {
                    zone(table.openCell("td." + mark(zone.whole().outcome()).tone()), zone)
                            .close();
                }
            }
        });
        html.close();
    }

    private static Html zone(Html html, Exposure.Zone zone) {
        Mark mark = mark(zone.whole().outcome());
        html.open("p");
        if (!zone.whole().name().isEmpty()) {
            html.element("b", mark.sign() + " " + mark.word()).text(" · ");
        }
        html.text(Words.count(zone.whole().pods(), "pod")).close();
        List<Exposure.Place> nodes = zone.nodes();
        nodes.stream()
                .limit(NODES_AT_FIRST)
                .forEach(node -> html.element(
                        "span.place." + mark(node.outcome()).tone(),
                        words(node),
                        "title",
                        mark(node.outcome()).word()));
        if (nodes.size() > NODES_AT_FIRST) {
            List<Exposure.Place> rest = nodes.subList(NODES_AT_FIRST, nodes.size());
            html.open("details.faint")
                    .element("summary", Words.count(rest.size(), "more node") + ", none worse")
                    .element("p", rest.stream().map(ExposureHtml::words).collect(Collectors.joining(", ")))
                    .close();
        }
        return html;
    }

    private static String words(Exposure.Place node) {
        return mark(node.outcome()).sign() + " " + node.name()
                + (node.pods() == 1 ? "" : " ×" + node.pods())
                + (node.holdsDrain() ? " (holds up its drain)" : "");
    }

    private static Mark mark(Exposure.Outcome outcome) {
        return switch (outcome) {
            case STRANDED -> new Mark("blocked", "✗", "stranded", "pods are not replaced");
            case UNKNOWN -> new Mark("unknown", "?", "unknown", "berth cannot tell");
            case INTERRUPTED -> new Mark("risk", "!", "interrupted", "down until a new pod starts");
            case NOT_TRIED -> new Mark("plain", "–", "not tried", "");
            case SURVIVES -> new Mark("clear", "✓", "survives", "runs elsewhere, and nothing stays stuck");
        };
    }
}
