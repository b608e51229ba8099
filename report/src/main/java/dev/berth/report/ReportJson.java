package dev.berth.report;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Step;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The {@code berth/v1} report, which {@code -o json} and {@code -o yaml} print. */
public final class ReportJson {
    public static final String API_VERSION = "berth/v1";

    private static final int MOST_NAMES = 4;
    private static final int MOST_REASONS = 6;
    private static final int ROOM_FOR_A_FINDING = 5400;

    private ReportJson() {}

    public static JsonObject of(Report report, Locations locations) {
        return JsonObject.of("apiVersion", API_VERSION)
                .with("kind", "Report")
                .with("time", Times.format(report.now()))
                .with("examined", report.examined())
                .with("notes", report.notes())
                .with("assumptions", of(report.assumptions()))
                .with(
                        "findings",
                        report.findings().stream()
                                .map(finding -> of(finding, locations)
                                        .with("fails", report.rule().fails(finding)))
                                .toList());
    }

    static List<JsonObject> of(Assumptions assumptions) {
        List<JsonObject> all = new ArrayList<>();
        assumptions
                .affected()
                .forEach((each, objects) -> all.add(JsonObject.of(
                        "subject", each.subject().toString(),
                        "reason", each.why().id(),
                        "detail", each.detail().isEmpty() ? null : each.detail(),
                        "summary", "berth assumes that " + AssumptionWording.claim(each),
                        "advice", AssumptionWording.advice(List.of(each)),
                        "objects", objects.stream().map(Key::toString).toList())));
        return all;
    }

    public static JsonObject of(Finding finding, Locations locations) {
        Instant since = finding.since();
        JsonObject json = JsonObject.of("object", finding.object().toString())
                .with("code", finding.code().id())
                .with("status", finding.status().id())
                .with("summary", finding.summary())
                .withNonEmpty("sharedCause", finding.sharedCause())
                .with("missing", finding.missing())
                .with("since", since == null ? null : Times.format(since))
                .with("advice", finding.advice())
                .with("avoid", finding.avoid().stream().map("Do not "::concat).toList())
                .with(
                        "causes",
                        finding.causes().stream()
                                .map(cause -> of(cause, locations))
                                .toList());
        return withNodes(json, finding.nodes())
                .with("fixes", finding.fixes().stream().map(ReportJson::of).toList());
    }

    /** The nearest groups, as many as keep the finding short; the other nodes are counted. */
    private static JsonObject withNodes(JsonObject finding, List<NodeGroup> groups) {
        if (groups.isEmpty()) {
            return finding;
        }
        int room = ROOM_FOR_A_FINDING - finding.toString().length();
        List<JsonObject> shown = new ArrayList<>();
        for (NodeGroup group : groups) {
            JsonObject json = JsonObject.of("count", group.nodes().size())
                    .with("names", group.nodes().stream().limit(MOST_NAMES).toList())
                    .with("reasonsOf", group.nodes().get(0))
                    .with(
                            "reasons",
                            NodeReason.describeAll(group.reasons()).stream()
                                    .limit(MOST_REASONS)
                                    .toList());
            room -= json.toString().length();
            if (room < 0 || shown.size() == NodeTableText.GROUPS_IN_A_FINDING) {
                break;
            }
            shown.add(json);
        }
        return finding.with("nodes", shown).with("otherNodes", NodeTableText.nodesBeyond(groups, shown.size()));
    }

    private static JsonObject of(Cause cause, Locations locations) {
        return JsonObject.of("object", cause.object().toString())
                .with("field", cause.field())
                .with("detail", cause.detail())
                .with("observed", cause.observed() ? true : null)
                .with("location", locations.of(cause.object(), cause.field()));
    }

    public static JsonObject of(Fix fix) {
        return JsonObject.of("summary", fix.summary())
                .with("proof", fix.proven() ? "proven" : "unproven")
                .with("risk", fix.safe() ? "safe" : "review")
                .with("notes", fix.notes())
                .with("assumptions", fix.assumptions().isEmpty() ? null : of(fix.assumptions()))
                .with("steps", fix.steps().stream().map(ReportJson::of).toList())
                .with("script", ShellText.script(fix.steps()));
    }

    private static JsonObject of(Step step) {
        if (step instanceof Step.Kubectl command) {
            return JsonObject.of(
                    "kubectl", command.arguments(), "stdin", command.stdin().isEmpty() ? null : command.stdin());
        }
        return JsonObject.of("manual", ((Step.Manual) step).instruction());
    }
}
