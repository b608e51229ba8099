package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The answer to "why".
 *
 * @param notes what else the reader should know, such as files that were skipped
 * @param examined how many workloads, bare pods, claims and volumes were judged
 * @param rule which of the findings fail the run
 */
public record Report(
        List<Finding> findings,
        List<String> notes,
        Assumptions assumptions,
        int examined,
        Instant now,
        FailureRule rule) {
    public static Report of(List<Finding> findings, List<String> notes, int examined, Instant now) {
        return new Report(
                List.copyOf(findings), List.copyOf(notes), Assumptions.NONE, examined, now, FailureRule.DEFAULT);
    }

    public Report judgedBy(FailureRule chosen) {
        return new Report(findings, notes, assumptions, examined, now, chosen);
    }

    /** Dated by the cluster that was read, and not by a simulation's clock. */
    public Report asOf(Instant read) {
        return new Report(findings, notes, assumptions, examined, read, rule);
    }

    public boolean fails() {
        return rule.fails(this);
    }

    public Report withFindings(List<Finding> replaced) {
        return new Report(List.copyOf(replaced), notes, assumptions, examined, now, rule);
    }

    public Report withNotes(List<String> replaced) {
        return new Report(findings, List.copyOf(replaced), assumptions, examined, now, rule);
    }

    /** States the assumptions, and leaves the findings as they are. */
    public Report assuming(Assumptions more) {
        return new Report(findings, notes, assumptions.plus(more), examined, now, rule);
    }

    /** For a prediction: each object whose good news rests on an assumption also gets an unknown finding. */
    public Report restingOn(Assumptions more) {
        Map<Key, List<Finding>> told = findings.stream().collect(Collectors.groupingBy(Finding::object));
        Stream<Finding> doubts = more.asFindings().stream()
                .filter(doubt -> told.getOrDefault(doubt.object(), List.of()).stream()
                        .noneMatch(found -> (found.status() == Status.BLOCKED && found.missing() > 0)
                                || found.status() == Status.UNKNOWN));
        return assuming(more)
                .withFindings(Stream.concat(findings.stream(), doubts)
                        .sorted(Finding.WORST_FIRST)
                        .toList());
    }

    /** For a person, who reads each assumption once, as a line: without the findings that only repeat one. */
    public Report withoutRepeats() {
        return withFindings(findings.stream()
                .filter(finding -> !finding.faces(Obstacle.Assumed.class))
                .toList());
    }
}
