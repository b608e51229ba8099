package dev.berth.report;

import dev.berth.engine.analysis.Audit;
import dev.berth.engine.analysis.Plan;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A plan or a report as a pull request's comment: the verdict first, and short enough for GitHub to take it. */
public final class Markdown {
    private static final int ROOM_FOR_FINDINGS = 30_000;
    private static final int WIDTH = 110;
    private static final int MOST_STEPS = 30;

    /** What would start markup, a link, a mention or a reference to an issue. */
    private static final Pattern SPECIAL = Pattern.compile("[\\\\`*_\\[\\]<>|&#~$!@]|:(?=//|\\w+:)|(?<=\\bwww)\\.");

    private final StringBuilder text = new StringBuilder();

    private Markdown() {}

    public static String of(Plan plan, Locations locations) {
        Markdown page = new Markdown().heading("berth plan", PlanWording.verdict(plan));
        List<String> steps = new ArrayList<>();
        for (Plan.Action action : plan.actions()) {
            steps.add(PlanWording.action(action));
            action.warnings().forEach(warning -> steps.add("Warning: " + warning));
        }
        page.list(steps).findings(plan.report(), locations);
        PlanWording.sections(plan).forEach(page::table);
        return page.remarks(plan.report().assumptions(), PlanWording.notes(plan))
                .text
                .toString();
    }

    public static String of(Audit audit, Locations locations) {
        Markdown page = new Markdown().heading("berth audit", AuditText.verdict(audit));
        page.table(AuditText.checks(audit));
        return page.findings(audit.report(), locations)
                .remarks(audit.report().assumptions(), audit.report().notes())
                .text
                .toString();
    }

    private Markdown heading(String title, String verdict) {
        text.append("### ")
                .append(title)
                .append("\n\n**")
                .append(escaped(verdict))
                .append("**\n");
        return this;
    }

    private Markdown list(List<String> items) {
        text.append(items.isEmpty() ? "" : "\n");
        items.stream()
                .limit(MOST_STEPS)
                .forEach(item -> text.append("- ").append(escaped(item)).append('\n'));
        if (items.size() > MOST_STEPS) {
            text.append("- and ").append(items.size() - MOST_STEPS).append(" more\n");
        }
        return this;
    }

    private Markdown remarks(Assumptions assumptions, List<String> notes) {
        return list(Stream.concat(
                        AssumptionWording.lines(assumptions).stream().map(line -> ReportText.ASSUMED + ": " + line),
                        ReportText.withAdvice(assumptions, notes).stream())
                .toList());
    }

    private Markdown findings(Report report, Locations locations) {
        List<SharedCause> findings = SharedCause.in(report);
        int start = text.length();
        int shown = 0;
        for (SharedCause finding : findings) {
            if (text.length() - start > ROOM_FOR_FINDINGS) {
                return list(List.of(
                        "And " + Words.count(findings.size() - shown, "more finding") + "; -o json lists all."));
            }
            Terminal terminal = new Terminal(WIDTH, false);
            FindingText.print(terminal, finding, locations, report.now());
            text.append('\n').append(fenced("text", terminal.toString().stripTrailing()));
            shown++;
        }
        return this;
    }

    /** The fence is longer than any run of backticks in the text, which so cannot end its block. */
    public static String fenced(String label, String body) {
        String fence = "```";
        while (body.contains(fence)) {
            fence += "`";
        }
        return fence + label + "\n" + body + "\n" + fence + "\n";
    }

    private void table(Section whole) {
        Section section = whole.abridged();
        if (!section.rows().isEmpty()) {
            text.append("\n#### ").append(escaped(section.title())).append("\n\n");
            row(section.header());
            text.append("|---".repeat(section.header().size())).append("|\n");
            section.rows().forEach(row -> row(row.cells()));
        }
    }

    private void row(List<String> cells) {
        cells.forEach(cell -> text.append("| ").append(escaped(cell)).append(' '));
        text.append("|\n");
    }

    private static String escaped(String words) {
        return SPECIAL.matcher(Terminal.safe(words)).replaceAll("\\\\$0");
    }
}
