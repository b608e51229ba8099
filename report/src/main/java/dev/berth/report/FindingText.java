package dev.berth.report;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One finding for a person: the cause, its chain, the nodes, then what to do. */
public final class FindingText {
    private static final int INDENT = 2;

    private FindingText() {}

    public static void print(Terminal terminal, Finding finding, Locations locations, Instant now) {
        print(terminal, new SharedCause(List.of(finding)), locations, now);
    }

    static void printAll(Terminal terminal, List<SharedCause> all, Locations locations, Report report) {
        int inFull = terminal.detail().abridges(report) ? 1 : all.size();
        all.subList(0, inFull).forEach(shared -> print(terminal, shared, locations, report.now()));
        if (terminal.detail().abridges(report)) {
            terminal.blank()
                    .paragraph(
                            0,
                            Style.BOLD,
                            "Only the worst finding is given with its fix. For another, name its object, or ask for full detail.");
        }
        for (SharedCause shared : all.subList(inFull, all.size())) {
            Finding finding = shared.first();
            String others = shared.others().isEmpty()
                    ? ""
                    : "; the same cause holds up " + shared.others().size() + " more";
            terminal.labelled(
                    0,
                    style(finding.status()),
                    finding.status().name(),
                    Style.PLAIN,
                    finding.summary() + " [" + finding.code().id() + "]" + others);
        }
    }

    static void print(Terminal terminal, SharedCause shared, Locations locations, Instant now) {
        Finding finding = shared.first();

        headline(terminal.blank(), finding);
        Instant since = finding.since();
        String age = since == null ? "" : "  " + age(since, now);
        terminal.paragraph(INDENT, Style.FAINT, "[" + finding.code().id() + "]" + age);

        if (!shared.others().isEmpty()) {
            terminal.blank().paragraph(INDENT, Style.BOLD, shared.title());
            shared.lines().forEach(line -> terminal.labelled(INDENT, Style.PLAIN, "-", Style.PLAIN, line));
        }
        terminal.blank().table(INDENT, chain(finding, locations)).blank();
        NodeTableText.print(terminal, INDENT, finding.nodes(), NodeTableText.GROUPS_IN_A_FINDING);
        terminal.blank();
        advice(terminal, finding.advice());
        warnings(terminal, finding.avoid());
        if (!finding.fixes().isEmpty()) {
            FixText.printBest(terminal, finding);
        }
        shared.withOwnFix().forEach(other -> FixText.printNext(terminal, other));
    }

    static void headline(Terminal terminal, Finding finding) {
        terminal.labelled(0, style(finding.status()), finding.status().name(), Style.BOLD, finding.summary());
    }

    static void advice(Terminal terminal, List<String> advice) {
        advice.forEach(sentence -> terminal.labelled(INDENT, Style.GREEN, "Do:    ", Style.PLAIN, sentence));
    }

    static void warnings(Terminal terminal, List<String> avoid) {
        avoid.forEach(warning -> terminal.labelled(INDENT, Style.YELLOW, "Do not:", Style.PLAIN, warning));
    }

    static String age(Instant since, Instant now) {
        return "for " + Words.duration(Duration.between(since, now)) + ", since " + Times.format(since);
    }

    /** An object of a finding's chain, with its namespace if that is another. */
    static String name(Key object, Finding finding) {
        boolean elsewhere = !object.namespace().equals(finding.object().namespace());
        return elsewhere ? object.path() : object.name();
    }

    private static List<List<String>> chain(Finding finding, Locations locations) {
        List<List<String>> rows = new ArrayList<>();
        Key previous = null;
        String lastLocation = null;
        for (Cause cause : finding.causes()) {
            Key object = cause.object();
            String location = locations.of(object, cause.field());
            rows.add(List.of(
                    object.equals(previous) ? "" : object.kind().noun() + " " + name(object, finding),
                    cause.brief()
                            + (cause.observed() ? " (observed)" : "")
                            + (location == null || location.equals(lastLocation) ? "" : "  (" + location + ")")));
            previous = object;
            lastLocation = location;
        }
        return rows;
    }

    private static Style style(Status status) {
        return switch (status) {
            case BLOCKED -> Style.RED;
            case UNKNOWN -> Style.MAGENTA;
            case RISK -> Style.YELLOW;
            case WAITING -> Style.BLUE;
        };
    }
}
