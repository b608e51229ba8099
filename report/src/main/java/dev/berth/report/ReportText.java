package dev.berth.report;

import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A whole report for a person. */
public final class ReportText {
    static final String ASSUMED = "Assumed";

    private ReportText() {}

    public static void print(Terminal terminal, Report report, Locations locations) {
        print(terminal, report, locations, report.notes(), verdict(report));
    }

    static void print(Terminal terminal, Report report, Locations locations, List<String> notes, String verdict) {
        FindingText.printAll(terminal, SharedCause.in(report), locations, report);
        close(terminal, report.assumptions(), notes, verdict);
    }

    /**
     * What has changed since the last report.
     *
     * @param news the findings that have come, with their fixes
     * @param withRemarks whether to give the assumptions and notes too
     */
    public static void printChange(
            Terminal terminal, Report whole, Report news, List<Finding> gone, boolean withRemarks) {
        terminal.paragraph(0, Style.FAINT, "--- " + Times.format(whole.now()));
        gone.forEach(finding -> terminal.labelled(
                0,
                Style.GREEN,
                "GONE",
                Style.PLAIN,
                Words.subject(finding.object()) + " [" + finding.code().id() + ", "
                        + finding.status().id() + "]"));
        SharedCause.in(news).forEach(shared -> FindingText.print(terminal, shared, Locations.NONE, whole.now()));
        close(
                terminal,
                withRemarks || !news.findings().isEmpty() ? whole.assumptions() : Assumptions.NONE,
                withRemarks ? whole.notes() : List.of(),
                verdict(whole));
    }

    static void close(Terminal terminal, Assumptions assumptions, List<String> notes, String verdict) {
        remarks(terminal, assumptions, notes);
        terminal.blank().paragraph(0, Style.BOLD, verdict);
    }

    /** A line for each assumption and each note. */
    public static void remarks(Terminal terminal, Assumptions assumptions, List<String> notes) {
        if (!assumptions.isEmpty() || !notes.isEmpty()) {
            terminal.blank();
        }
        AssumptionWording.lines(assumptions)
                .forEach(line -> terminal.labelled(0, Style.MAGENTA, ASSUMED + ":", Style.PLAIN, line));
        withAdvice(assumptions, notes).forEach(note -> terminal.labelled(0, Style.FAINT, "Note:", Style.PLAIN, note));
    }

    /** The notes, after the ways to supply what the input lacks. */
    static List<String> withAdvice(Assumptions assumptions, List<String> notes) {
        List<Assumption> unread = assumptions.all().stream()
                .filter(each -> each.why().isAboutInput())
                .toList();
        return Lists.concat(AssumptionWording.advice(unread), notes);
    }

    /** What to say in place of an all-clear that rests on assumptions. */
    static String notCleared(String what, Report report) {
        int count = AssumptionWording.lines(report.assumptions().doubts()).size();
        return "berth cannot clear " + what + ": the answer rests on " + Words.count(count, "assumption") + ".";
    }

    /** One sentence on the whole report. It says that nothing is stuck only of what was examined. */
    public static String verdict(Report report) {
        if (report.examined() == 0 && report.findings().isEmpty()) {
            return "There is no workload, claim or volume here to examine.";
        }
        String examined = Words.count(report.examined(), "object") + " examined";
        String counts = counts(report);
        String clear = report.assumptions().isEmpty() ? "Nothing is stuck: " : "Nothing is stuck in what was read: ";
        return counts.isEmpty() ? clear + examined + "." : Words.capitalized(counts) + "; " + examined + ".";
    }

    /** {@code 2 blocked, 1 blocked but allowed, 1 at risk}; empty if there is no finding. */
    static String counts(Report report) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        report.withoutRepeats().findings().stream()
                .sorted(Comparator.comparing(Finding::status).thenComparing(report.rule()::allows))
                .forEach(finding -> counts.merge(standing(finding, report.rule()), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }

    /** Its status, and what the rule makes of it where that is not the usual. */
    private static String standing(Finding finding, FailureRule rule) {
        String status =
                finding.status() == Status.RISK ? "at risk" : finding.status().id();
        if (rule.allows(finding)) {
            return status + " but allowed";
        }
        return rule.fails(finding) && !FailureRule.DEFAULT.fails(finding) ? status + " and failing this run" : status;
    }
}
