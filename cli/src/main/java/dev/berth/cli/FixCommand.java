package dev.berth.cli;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.DiscreetFixes;
import dev.berth.engine.framework.remedy.Remedies;
import dev.berth.report.FixText;
import dev.berth.report.ReportJson;
import dev.berth.report.ReportText;
import dev.berth.report.Terminal;
import dev.berth.report.Terminal.Style;
import dev.berth.sources.BadInputException;
import dev.berth.sources.Cores;
import dev.berth.sources.edit.ManifestChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fix",
        description =
                "List the fixes for what is blocked, and print the best as commands. It never writes to a cluster.",
        footer = {
            "%nExamples:",
            "  berth fix -A                             everything, in the kubeconfig's cluster",
            "  berth fix deploy/web -n shop --choose 2  the commands of its second fix",
            "  berth fix -f manifests/                  the fixes as a diff of your files",
            "  berth fix -f manifests/ --write          the same, and make those edits"
        })
final class FixCommand implements Subcommand {

    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Mixin
    private Selection selection = new Selection();

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "PATH",
            description =
                    "Your manifests, a file, a folder or a Kustomize overlay: show the fixes as a diff of them. Repeatable.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--write", description = "Make the edits of that diff.")
    private boolean writes;

    @Option(names = "--choose", paramLabel = "N", description = "Take this fix of one object, and not the first.")
    private int choice = 1;

    @Option(
            names = "--hide-values",
            description = "Leave out the commands that hold an environment value or the like, as why does.")
    private boolean hidesValues;

    @Mixin
    private PlainOutput output = new PlainOutput();

    @Mixin
    private FailureOptions failures = new FailureOptions();

    @Mixin
    private AskServer asking = new AskServer();

    @Override
    public int run(Console console) throws IOException {
        return asking.around(source, console, () -> answer(console));
    }

    private int answer(Console console) {
        if (writes && files.isEmpty()) {
            throw new BadInputException(
                    "--write edits your manifests: say where they are with -f PATH. berth fix never writes to a cluster");
        }

        if (hidesValues && !files.isEmpty()) {
            throw new BadInputException("give --hide-values or -f, not both: a diff shows the lines that it changes");
        }
        ManifestInput input = ManifestInput.read(console, source, files, selection.namespace());
        Cluster cluster = input.loaded().cluster();
        FailureRule rule = failures.rule(cluster, input.namespace());
        Report all = WhyCommand.diagnose(cluster, selection.in(input.loaded())).judgedBy(rule);
        List<Finding> wanted = all.findings().stream()
                .filter(finding -> selection.namesObjects() || rule.fails(finding))
                .toList();
        console.progress("Trying fixes");
        Report found = Remedies.addWithAlternativesTo(all.withFindings(wanted), cluster, Cores.forCluster(cluster))
                .judgedBy(rule);
        Report report = hidesValues ? DiscreetFixes.of(found, cluster.controlPlane(), false) : found;
        console.clearProgress();

        Collection<List<Finding>> groups = Remedies.sharingFixes(report.findings());
        List<Fix> taken = chosen(groups);
        List<Edit> edits = taken.stream().flatMap(fix -> fix.edits().stream()).toList();
        ManifestChange change = files.isEmpty() ? null : ManifestChange.of(input.files(), edits, cluster);
        if (change != null && writes && change.refusals().isEmpty()) {
            change.write();
        }
        Supplier<String> text =
                () -> text(console, groups, taken, report, all) + (change == null ? "" : text(console, change));
        console.out().print(output.render(text, () -> data(report, taken, input, change)));
        if (change != null && !change.refusals().isEmpty()) {
            throw new BadInputException(Lists.plus(change.refusals(), "no file was changed"));
        }
        return ExitCode.of(report);
    }

    private List<Fix> chosen(Collection<List<Finding>> groups) {
        List<List<Fix>> choices = groups.stream()
                .map(group -> group.get(0).fixes())
                .filter(fixes -> !fixes.isEmpty())
                .toList();
        if (choice != 1 && choices.size() != 1) {
            throw new BadInputException("--choose is for one finding, and " + choices.size()
                    + " have fixes: name its object, as in berth fix deploy/web --choose " + choice);
        }
        if (choice != 1 && (choice < 1 || choice > choices.get(0).size())) {
            throw new BadInputException("--choose " + choice + ": the fixes are numbered from 1 to "
                    + choices.get(0).size());
        }
        return choices.stream().map(fixes -> fixes.get(choice - 1)).toList();
    }

    private String text(Console console, Collection<List<Finding>> groups, List<Fix> taken, Report report, Report all) {
        return console.laidOut(terminal -> {
            FixText.print(terminal, groups, taken, choice - 1);
            ReportText.remarks(terminal, report.assumptions(), report.notes());
            terminal.blank().paragraph(0, Style.BOLD, ReportText.verdict(all));

            if (report.findings().size() < all.findings().size()) {
                terminal.paragraph(0, "For the fixes of what is not blocked, name it: berth fix TYPE/NAME.");
            }
        });
    }

    /** A piped diff keeps the files' own characters, so that patch takes it. */
    private String text(Console console, ManifestChange change) {
        if (!change.refusals().isEmpty()) {
            return "";
        }
        String diff = !console.isTerminal()
                ? change.diff()
                : change.diff()
                        .lines()
                        .map(line -> Terminal.safe(line.replace('\t', ' ')) + "\n")
                        .collect(Collectors.joining());
        return "\n" + diff + (diff.isEmpty() ? "" : "\n")
                + console.laidOut(terminal -> {
                    for (Edit edit : change.elsewhere()) {
                        terminal.labelled(
                                0,
                                Style.FAINT,
                                "Not in these manifests:",
                                Style.PLAIN,
                                Words.named(edit.object()) + ": " + edit.describe());
                    }
                    String changed = Words.all(change.files());
                    terminal.paragraph(
                            0,
                            Style.BOLD,
                            changed.isEmpty() ? "Nothing changes in these manifests." : outcome(changed));
                });
    }

    private JsonObject data(Report report, List<Fix> taken, ManifestInput input, @Nullable ManifestChange change) {
        JsonObject json = ReportJson.of(report, input.locations()).with("script", ShellText.scriptOfAll(taken));
        return change == null
                ? json
                : json.with(
                        "manifests",
                        JsonObject.of(
                                "diff", change.diff(),
                                "files", change.files(),
                                "refusals", change.refusals(),
                                "elsewhere",
                                        change.elsewhere().stream()
                                                .map(edit -> edit.object().toString())
                                                .distinct()
                                                .toList(),
                                "written", writes && !change.files().isEmpty()));
    }

    private String outcome(String changed) {
        return writes
                ? "Wrote " + changed + ". The cluster is as it was: the steps above change that."
                : "Add --write to make these edits in " + changed + ".";
    }
}
