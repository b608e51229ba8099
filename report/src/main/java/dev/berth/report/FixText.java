package dev.berth.report;

import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.util.Collection;
import java.util.List;

/** Fixes for a person: what each changes, and the commands of one. */
public final class FixText {
    private static final int INDENT = 2;
    private static final int DETAIL_INDENT = 5;
    private static final int LONGEST_CHANGE = 240;

    private FixText() {}

    /** All fixes of each object, and then one script of the chosen ones. {@code chosen} counts from zero. */
    public static void print(Terminal terminal, Collection<List<Finding>> groups, List<Fix> taken, int chosen) {
        groups.forEach(group -> print(terminal, group, chosen));
        String script = ShellText.scriptOfAll(taken);
        if (!script.isEmpty()) {
            String title = taken.size() == 1
                    ? "Steps of fix " + (chosen + 1) + ":"
                    : "Steps of the first fixes, each of which was tried after those above it:";
            terminal.blank().paragraph(INDENT, Style.GREEN, title).blank().verbatim(0, Style.PLAIN, script);
        }
    }

    private static void print(Terminal terminal, List<Finding> findings, int chosen) {
        terminal.blank();
        findings.forEach(finding -> FindingText.headline(terminal, finding));
        List<Fix> fixes = findings.get(0).fixes();
        if (fixes.isEmpty()) {
            terminal.blank().paragraph(INDENT, "berth has no fix for this.");
        }
        for (int i = 0; i < fixes.size(); i++) {
            Fix fix = fixes.get(i);
            terminal.blank()
                    .labelled(
                            INDENT,
                            i == chosen ? Style.GREEN : Style.PLAIN,
                            (i + 1) + ".",
                            Style.BOLD,
                            fix.summary() + " (" + standing(fix) + ")");
            for (Edit edit : fix.edits()) {
                terminal.paragraph(
                        DETAIL_INDENT,
                        Words.named(edit.object()) + ": " + Words.shortened(edit.describe(), LONGEST_CHANGE));
            }
            fix.notes().forEach(note -> terminal.paragraph(DETAIL_INDENT, Style.FAINT, note));
            if (i == chosen) {
                byHand(terminal, DETAIL_INDENT, fix);
            }
        }
        if (fixes.stream().noneMatch(fix -> fix.proven() || !fix.steps().isEmpty())) {
            findings.forEach(finding -> FindingText.advice(terminal, finding.advice()));
        }
        FindingText.warnings(
                terminal.blank(),
                findings.stream()
                        .flatMap(finding -> finding.avoid().stream())
                        .distinct()
                        .toList());
    }

    /** A finding's best fix.  */
    static void printBest(Terminal terminal, Finding finding) {
        Fix fix = finding.fixes().get(0);
        if (!fix.steps().isEmpty() && fix.steps().stream().allMatch(step -> repeatsAdvice(step, finding))) {
            return;
        }
        print(terminal, "Fix:   ", fix.summary(), fix);
    }

    /** For a finding that shares the cause above, and needs a step of its own all the same. */
    static void printNext(Terminal terminal, Finding finding) {
        Fix fix = finding.fixes().get(0);
        print(
                terminal,
                "And:   ",
                "For " + Words.named(finding.object()) + ", " + Words.uncapitalized(fix.summary()),
                fix);
    }

    private static void print(Terminal terminal, String label, String summary, Fix fix) {
        terminal.blank().labelled(INDENT, Style.GREEN, label, Style.PLAIN, summary + " (" + standing(fix) + ")");
        fix.notes().forEach(note -> terminal.paragraph(2 * INDENT, Style.FAINT, note));
        boolean hasHereDocument = fix.steps().stream()
                .anyMatch(step ->
                        step instanceof Step.Kubectl command && !command.stdin().isEmpty());
        // A here-document must end in column one.
        int indent = hasHereDocument ? 0 : 2 * INDENT;
        ShellText.script(fix.steps()).lines().forEach(line -> terminal.verbatim(indent, Style.PLAIN, line));
        byHand(terminal, 2 * INDENT, fix);
    }

    private static String standing(Fix fix) {
        return String.join(", ", tags(fix));
    }

    static List<String> tags(Fix fix) {
        return List.of(fix.proven() ? "proven" : "unproven", fix.safe() ? "safe" : "needs review");
    }

    private static boolean repeatsAdvice(Step step, Finding finding) {
        return step instanceof Step.Manual manual
                && !finding.advice().isEmpty()
                && finding.advice().stream().allMatch(manual.instruction()::contains);
    }

    private static void byHand(Terminal terminal, int indent, Fix fix) {
        outsideScript(fix)
                .forEach(instruction -> terminal.labelled(indent, Style.PLAIN, "By hand:", Style.PLAIN, instruction));
    }

    /** The steps of a fix that has no command, and so no script to hold them. */
    static List<String> outsideScript(Fix fix) {
        return fix.steps().stream().allMatch(Step.Manual.class::isInstance)
                ? fix.steps().stream()
                        .map(step -> ((Step.Manual) step).instruction())
                        .toList()
                : List.of();
    }
}
