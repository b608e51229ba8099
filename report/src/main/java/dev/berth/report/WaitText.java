package dev.berth.report;

import dev.berth.engine.analysis.Progress;
import dev.berth.engine.analysis.RolloutWait;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** What {@code berth wait} prints. */
public final class WaitText {
    private WaitText() {}

    /** One step of progress, with the worst of what holds the object up. */
    public static String line(Duration elapsed, Progress progress, List<Finding> findings) {
        String why = findings.stream()
                .findFirst()
                .map(finding -> "; " + finding.status().id() + ": " + Words.shortened(finding.headline(), 200))
                .orElse("");
        return Terminal.safe(String.format(
                Locale.ROOT,
                "%2d:%02d  %s %s%s",
                elapsed.toMinutes(),
                elapsed.toSecondsPart(),
                Words.subject(progress.object()),
                progress.state(),
                why));
    }

    /** The verdict. {@code report} is the look's, with its fixes and notes. */
    public static void print(
            Terminal terminal, RolloutWait.Look look, Report report, Locations locations, Duration elapsed) {
        String time = Words.duration(elapsed);
        if (look.isReady()) {
            List<Key> all = look.progress().stream().map(Progress::object).toList();
            ReportText.close(
                    terminal,
                    report.assumptions(),
                    report.notes(),
                    "Ready after " + time + ": " + Words.some(all, Words::subject) + ".");
            return;
        }
        SharedCause.in(report).forEach(shared -> FindingText.print(terminal, shared, locations, report.now()));
        ReportText.close(
                terminal,
                report.assumptions(),
                report.notes(),
                look.isLost()
                        ? "Gave up after " + time + ": " + Words.some(look.lost(), Words::subject) + " cannot finish."
                        : "Timed out after " + time + ", still waiting for:");
        look.progress().stream()
                .filter(each -> !each.isReady())
                .forEach(each -> terminal.labelled(
                        2, Style.PLAIN, "-", Style.PLAIN, Words.subject(each.object()) + " " + each.state()));
    }
}
