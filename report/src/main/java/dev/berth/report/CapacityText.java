package dev.berth.report;

import dev.berth.engine.analysis.Capacity;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Capacities for a person, or as a {@code berth/v1} report. */
public final class CapacityText {
    private CapacityText() {}

    public static void print(Terminal terminal, List<Capacity> capacities, Report report, Locations locations) {
        for (Capacity capacity : capacities) {
            terminal.blank().paragraph(0, Style.BOLD, summary(capacity));
            if (!capacity.newNodes().isEmpty()) {
                terminal.paragraph(
                        0,
                        Style.BOLD,
                        "The present nodes hold " + (capacity.most() - capacity.onNewNodes()) + " in all; the other "
                                + capacity.onNewNodes() + " take " + NewNodesText.total(capacity.newNodes()) + ".");
                NewNodesText.section("Nodes that an autoscaler would add", capacity.newNodes())
                        .print(terminal);
            }
            Capacity.MoreNodes growth = capacity.growth();
            if (growth != null && capacity.fallsShort()) {
                terminal.paragraph(0, Style.BOLD, summary(growth));
            }
            Finding further = growth == null ? null : growth.why();
            Finding why = further != null ? further : capacity.why();
            if (why != null && capacity.limit() != Capacity.Limit.UNKNOWN) {
                int replicas = 1 + (growth != null && further != null ? growth.reached() : capacity.most());
                terminal.blank()
                        .paragraph(
                                0,
                                "With " + Words.count(replicas, "replica")
                                        + (further == null ? ":" : ", on the added nodes too:"));
                FindingText.print(terminal, why, locations, report.now());
            }
        }
        ReportText.remarks(terminal, report.assumptions(), report.notes());
    }

    private static String summary(Capacity capacity) {
        String subject = Words.subject(capacity.object()) + ": ";
        if (capacity.limit() == Capacity.Limit.UNKNOWN) {
            return subject + "berth cannot tell how many fit.";
        }
        String now = capacity.running() + (capacity.running() == 1 ? " runs now" : " run now");
        if (capacity.limit() == Capacity.Limit.NONE) {
            return subject
                    + (capacity.asked() != null
                            ? "there is room for " + Words.count(capacity.most(), "replica")
                            : "at least " + capacity.more() + " more replicas fit, which is as many as were tried")
                    + "; " + now + ".";
        }
        String fit = capacity.asked() != null
                ? capacity.most() + " of the " + capacity.asked() + " replicas would run (" + now + ")"
                : (capacity.more() == 0 ? "no" : capacity.more()) + " more "
                        + (capacity.more() == 1 ? "replica fits" : "replicas fit") + " (" + now + ", " + capacity.most()
                        + " at most)";
        return subject + fit + ". The limit is " + limit(capacity.limit()) + ".";
    }

    private static String limit(Capacity.Limit limit) {
        return switch (limit) {
            case QUOTA -> "quota";
            case ADMISSION -> "admission, which refuses its pods";
            case NODES -> "the nodes";
            case SPREAD -> "its spread or affinity rules";
            case VOLUMES -> "its volumes";
            case OTHER, UNKNOWN, NONE -> "the one below";
        };
    }

    private static String summary(Capacity.MoreNodes growth) {
        return growth.fewest() != null
                ? "Add " + Words.count(growth.fewest(), "node") + " like " + growth.like() + ", and all "
                        + growth.reached() + " run."
                : "No number of nodes like " + growth.like() + " is enough: with them it stops at " + growth.reached()
                        + ".";
    }

    public static JsonObject json(List<Capacity> capacities, Report report, Locations locations) {
        return ReportJson.of(report, locations)
                .with(
                        "capacity",
                        capacities.stream().map(each -> json(each, locations)).toList());
    }

    private static JsonObject json(Capacity capacity, Locations locations) {
        Capacity.MoreNodes growth = capacity.growth();
        boolean isKnown = capacity.limit() != Capacity.Limit.UNKNOWN;
        return JsonObject.of(
                "object",
                capacity.object().toString(),
                "running",
                capacity.running(),
                "most",
                isKnown ? capacity.most() : null,
                "more",
                isKnown ? capacity.more() : null,
                "limit",
                Words.id(capacity.limit()),
                "why",
                json(capacity.why(), locations),
                "onNewNodes",
                capacity.newNodes().isEmpty() ? null : capacity.onNewNodes(),
                "newNodes",
                capacity.newNodes().isEmpty() ? null : NewNodesText.json(capacity.newNodes()),
                "addNodes",
                growth == null
                        ? null
                        : JsonObject.of("like", growth.like().like())
                                .with("fewest", growth.fewest())
                                .with("replicas", growth.reached())
                                .with("why", json(growth.why(), locations)));
    }

    private static @Nullable JsonObject json(@Nullable Finding finding, Locations locations) {
        return finding == null ? null : ReportJson.of(finding, locations);
    }
}
