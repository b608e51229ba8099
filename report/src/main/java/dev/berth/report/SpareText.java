package dev.berth.report;

import dev.berth.engine.analysis.SpareNodes;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.diagnosis.Pin;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Spare nodes for a person, or as a {@code berth/v1} report. */
public final class SpareText {
    private static final int MOST_PINS = 3;
    private static final int MOST_NODES = 40;

    private SpareText() {}

    public static void print(Terminal terminal, SpareNodes nodes, Report report) {
        List<String> spare = nodes.spare();
        terminal.paragraph(0, Style.BOLD, verdict(nodes) + (spare.isEmpty() ? "." : ":"));
        if (!spare.isEmpty()) {
            terminal.paragraph(2, Style.PLAIN, String.join(" ", spare));
        }
        remarks(nodes).forEach(remark -> terminal.blank().paragraph(0, Style.PLAIN, remark));
        if (!nodes.kept().isEmpty()) {
            terminal.blank()
                    .paragraph(
                            0,
                            Style.BOLD,
                            spare.isEmpty()
                                    ? "What keeps each:"
                                    : "What keeps each of the others, once those are gone:");
            terminal.table(2, rows(nodes.kept()));
        }
        ReportText.remarks(terminal, report.assumptions(), report.notes());
    }

    /** Without its full stop, since a list may follow. */
    static String verdict(SpareNodes nodes) {
        String examined = Words.count(nodes.spare().size() + nodes.kept().size(), "node");
        if (nodes.spare().isEmpty()) {
            return nodes.kept().isEmpty() ? "There is no node to try" : "No node could go, of " + examined;
        }
        return nodes.spare().size() + " of " + examined + " could go, with "
                + Words.all(
                        nodes.freed().names(),
                        name -> Words.amount(nodes.freed().get(name)) + " " + name);
    }

    static List<String> remarks(SpareNodes nodes) {
        List<String> remarks = new ArrayList<>();
        if (!nodes.spare().isEmpty()) {
            remarks.add(proof(nodes));
        }
        if (nodes.kept().values().stream()
                .anyMatch(pins -> pins.stream().allMatch(pin -> pin.reason() == Pin.Reason.EMPTY_DIR))) {
            remarks.add("If the emptyDirs hold only scratch data, ask again with --delete-emptydir-data.");
        }
        return remarks;
    }

    private static String proof(SpareNodes nodes) {
        return (nodes.moved() == 0
                        ? "A drain would move no pod."
                        : "Drained together in this order, they give up " + Words.count(nodes.moved(), "pod")
                                + ", and each gets a place on a node that stays.")
                + (nodes.interrupted().isEmpty()
                        ? ""
                        : " On the way, there is a moment without a ready pod for "
                                + Words.some(nodes.interrupted(), Words::namedInFull) + ".")
                + " No room is kept for rollouts, growth or failures.";
    }

    /** Nodes that the same things keep share their rows. */
    private static List<List<String>> rows(Map<String, List<Pin>> kept) {
        Map<List<String>, List<String>> alike = new LinkedHashMap<>();
        kept.forEach((node, pins) -> alike.computeIfAbsent(
                        pins.stream().map(Pin::summary).toList(), same -> new ArrayList<>())
                .add(node));
        List<List<String>> rows = new ArrayList<>();
        int shown = 0;
        for (Map.Entry<List<String>, List<String>> group :
                alike.entrySet().stream().limit(MOST_NODES).toList()) {
            List<String> pins = group.getKey();
            for (int i = 0; i < Math.min(pins.size(), MOST_PINS); i++) {
                rows.add(List.of(i == 0 ? Words.some(group.getValue()) : "", pins.get(i)));
            }
            if (pins.size() > MOST_PINS) {
                rows.add(List.of("", "and " + (pins.size() - MOST_PINS) + " more"));
            }
            shown += group.getValue().size();
        }
        if (shown < kept.size()) {
            rows.add(List.of(kept.size() - shown + " more", "-o json lists them all"));
        }
        return rows;
    }

    public static JsonObject json(SpareNodes nodes, Report report, Locations locations) {
        List<JsonObject> kept = new ArrayList<>();
        nodes.kept()
                .forEach((node, pins) -> kept.add(JsonObject.of(
                        "node", node, "pins", pins.stream().map(SpareText::json).toList())));
        return ReportJson.of(report, locations)
                .with(
                        "spareNodes",
                        JsonObject.of("spare", nodes.spare())
                                .with("freed", nodes.freed().toJson())
                                .with("moved", nodes.moved())
                                .with(
                                        "interrupted",
                                        nodes.interrupted().stream()
                                                .map(Key::toString)
                                                .toList())
                                .with("kept", kept));
    }

    private static JsonObject json(Pin pin) {
        return JsonObject.of(
                "reason", Words.id(pin.reason()), "object", pin.object().toString(), "summary", pin.summary());
    }
}
