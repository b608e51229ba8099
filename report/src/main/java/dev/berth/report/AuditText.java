package dev.berth.report;

import dev.berth.engine.analysis.Audit;
import dev.berth.engine.analysis.NewNodes;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;

/** An audit for a person, or as a {@code berth/v1} report with its checks. */
public final class AuditText {
    private static final int MOST_FINDINGS = 25;

    private AuditText() {}

    public static void print(Terminal terminal, Audit audit, Locations locations) {
        Report report = audit.report();
        List<SharedCause> findings = SharedCause.in(report);
        List<String> notes = new ArrayList<>(report.notes());
        FindingText.printAll(terminal, findings.stream().limit(MOST_FINDINGS).toList(), locations, report);
        if (findings.size() > MOST_FINDINGS) {
            notes.add(
                    0,
                    "These are the worst " + MOST_FINDINGS + " of " + findings.size()
                            + " findings. Narrow with -n or TYPE/NAME, or see all with -o json.");
        }
        checks(audit).print(terminal);
        ReportText.close(terminal, report.assumptions(), notes, verdict(audit));
    }

    public static JsonObject json(Audit audit, Locations locations) {
        List<JsonObject> checks = audit.checks().stream()
                .map(check -> JsonObject.of("check", Words.id(check.question()))
                        .with("tried", check.tried())
                        .with("failed", check.failed())
                        .withNonEmpty("notTried", check.notTried())
                        .withNonEmpty("doubt", check.doubt())
                        .withNonEmpty(
                                "newNodes",
                                NewNodesText.json(audit.newNodes().getOrDefault(check.question(), List.of())))
                        .with(
                                "fatal",
                                check.fatal().entrySet().stream()
                                        .map(each -> JsonObject.of(
                                                "object", each.getKey().toString(), "places", each.getValue()))
                                        .toList()))
                .toList();
        return ReportJson.of(audit.report(), locations).with("checks", checks);
    }

    static Section checks(Audit audit) {
        return Section.of(
                "What was tried",
                List.of("Question", "Answer"),
                audit.checks(),
                check -> List.of(
                        question(check),
                        answer(check) + needs(audit.newNodes().getOrDefault(check.question(), List.of()))),
                check -> check.failed() > 0);
    }

    private static String question(Audit.Check check) {
        return switch (check.question()) {
            case RESTART -> "Restart each workload";
            case NODE_LOSS -> "Lose each node";
            case ZONE_LOSS -> "Lose each zone";
            case DRAIN -> "Drain each node";
            case QUOTA -> "Autoscalers, CronJobs";
            case STORAGE -> "Classes and claims";
        };
    }

    private static String answer(Audit.Check check) {
        if (!check.notTried().isEmpty()) {
            return "not tried: " + check.notTried();
        }
        String success = switch (check.question()) {
            case RESTART -> "would complete";
            case NODE_LOSS, ZONE_LOSS -> "would see each pod replaced";
            case DRAIN -> "would let their pods be evicted";
            case QUOTA -> "would get their pods admitted";
            case STORAGE -> "show no hazard";
        };
        return check.tried() == 0
                ? "none to try"
                : (check.tried() - check.failed()) + " of " + check.tried() + " " + success
                        + (check.doubt().isEmpty() ? "" : ", but " + check.doubt());
    }

    static String verdict(Audit audit) {
        String counts = ReportText.counts(audit.report());
        if (!counts.isEmpty()) {
            return "The audit found " + counts + ".";
        }
        if (!audit.report().assumptions().doubts().isEmpty()) {
            return ReportText.notCleared("the cluster", audit.report());
        }
        return audit.checks().stream().allMatch(check -> check.tried() == 0)
                ? "There was nothing to try."
                : "No risk was found in what was tried.";
    }

    private static String needs(List<NewNodes> added) {
        return added.isEmpty()
                ? ""
                : "; it takes up to " + NewNodesText.total(added) + ": " + Words.some(added, NewNodesText::brief);
    }
}
