package dev.berth.report;

import dev.berth.engine.analysis.Capacity;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Capacities for a person, or as a {@code berth/v1} report. */
public final class CapacityText {
    private CapacityText() {}

    public static void print(Terminal terminal, List<Capacity> capacities, Report report, Locations locations) {
        for (Capacity capacity : capacities) {
            terminal.blank();
            sentences(capacity).forEach(sentence -> terminal.paragraph(0, Style.BOLD, sentence));
            NewNodesText.section(NewNodesText.TITLE, capacity.newNodes()).print(terminal);
            Finding why = limiting(capacity);
            if (why != null) {
                Capacity.MoreNodes growth = capacity.growth();
                terminal.blank()
                        .paragraph(
                                0,
                                growth != null && growth.why() != null
                                        ? "With " + Words.count(growth.reached() + 1L, "replica")
                                                + ", on the added nodes too:"
                                        : "With " + Words.count(capacity.most() + 1L, "replica") + ":");
                FindingText.print(terminal, why, locations, report.now());
            }
        }
        ReportText.remarks(terminal, report.assumptions(), report.notes());
    }

    static List<String> sentences(Capacity capacity) {
        List<String> sentences = new ArrayList<>(List.of(summary(capacity)));
        if (!capacity.newNodes().isEmpty()) {
            sentences.add("The present nodes hold " + (capacity.most() - capacity.onNewNodes()) + " in all; the other "
                    + capacity.onNewNodes() + " take " + NewNodesText.total(capacity.newNodes()) + ".");
        }
        Capacity.MoreNodes growth = capacity.growth();
        if (growth != null && capacity.fallsShort()) {
            sentences.add(summary(growth));
        }
        return sentences;
    }

    /** The finding for one replica more, with the nodes that the user would add. */
    static @Nullable Finding limiting(Capacity capacity) {
        if (capacity.limit() == Capacity.Limit.UNKNOWN) {
            return null;
        }
        Capacity.MoreNodes growth = capacity.growth();
        return growth != null && growth.why() != null ? growth.why() : capacity.why();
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
        String more = (capacity.more() == 0 ? "no" : capacity.more()) + " more "
                + (capacity.more() == 1 ? "replica fits" : "replicas fit");
        String fit = capacity.asked() != null
                ? capacity.most() + " of the " + capacity.asked() + " replicas would run (" + now + ")"
                : more + " (" + now + ", " + capacity.most() + " at most)";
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
