package dev.berth.cli;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.report.DataOutput;
import dev.berth.report.JunitXml;
import dev.berth.report.Markdown;
import dev.berth.report.PlanJson;
import dev.berth.report.PlanText;
import dev.berth.report.ReportHtml;
import dev.berth.report.Sarif;
import dev.berth.sources.BadInputException;
import dev.berth.sources.Cores;
import dev.berth.sources.SavedCluster;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description =
                "Play a change on a copy of the cluster, and say what it would do. Steps are played in the order typed.",
        footer = {
            "%nExamples:",
            "  berth plan -f manifests/",
            "  helm template shop ./chart | berth plan -n shop -f -",
            "  berth plan -k overlays/production",
            "  berth plan --empty --add-nodes 3 -f manifests/",
            "  berth plan --scale deployment/web=20",
            "  berth plan --upgrade-to 1.36 --drain pool=old",
            "  berth plan --add-nodes 2 --like node-a --drain pool=old",
            "  berth plan --from cluster.json --fail topology.kubernetes.io/zone=zone-a"
        })
final class PlanCommand implements Subcommand {
    @Mixin
    private WhatIfOptions whatIfs = new WhatIfOptions();

    @Mixin
    private ApplyOptions applying = new ApplyOptions();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace of TYPE/NAME, and of manifests that name none.")
    private @Nullable String namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Look for TYPE/NAME in every namespace. A plan always covers all.")
    private boolean allNamespaces;

    @Option(
            names = "--required-during-execution",
            description = "Evict pods as berth guard would, even if it is not installed.")
    private boolean evicts;

    @Option(
            names = "--save",
            paramLabel = "FILE",
            description = "Write the resulting cluster as a List that --from reads.")
    private @Nullable String save;

    @Mixin
    private FixSearch fixes = new FixSearch();

    @Mixin
    private CiOutput output = new CiOutput();

    @Mixin
    private FailureOptions failures = new FailureOptions();

    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Mixin
    private AskServer asking = new AskServer();

    @Override
    public int run(Console console) throws IOException {
        return asking.around(source, console, () -> answer(console));
    }

    private int answer(Console console) throws IOException {

        OutputFile saved = saveFile();
        List<ManifestInput.Source> sources = whatIfs.sources();
        applying.check(sources);
        ManifestInput input = ManifestInput.readSources(console, source, sources, namespace);
        Cluster cluster = input.loaded().cluster();
        String scope = allNamespaces ? null : input.namespace();
        FailureRule rule = failures.rule(cluster, scope);
        List<WhatIf.Request> steps = whatIfs.steps(applying.deliveries(sources, input, console.snapshotKey()), scope);
        console.progress("Playing the change");
        Plan played = Planner.plan(cluster, steps, evicts, Cores.ALL).withNotes(input.notes());
        console.clearProgress();
        Plan plan = played.withReport(
                fixes.addTo(played.report(), played.cluster(), cluster, console).judgedBy(rule));
        if (saved != null) {
            saved.replace(out -> SavedCluster.write(plan.cluster(), out));
        }
        console.out().print(render(plan, input.locations(), console));
        return ExitCode.of(plan.report());
    }

    private @Nullable OutputFile saveFile() throws IOException {
        if (save == null) {
            return null;
        }
        if (save.equals("-")) {
            throw new BadInputException("--save needs a file: standard output carries the plan");
        }
        OutputFile file = new OutputFile("--save", save);
        for (ManifestInput.Source each : whatIfs.sources()) {
            String path = each.path();
            if (file.existsIn(path)) {
                throw new BadInputException("--save " + save + " would overwrite a manifest of "
                        + (each.isKustomized() ? "-k " : "-f ") + path);
            }
        }
        return file;
    }

    private String render(Plan plan, Locations locations, Console console) {
        return switch (output.format()) {
            case TEXT -> console.laidOut(terminal -> PlanText.print(terminal, plan, locations));
            case JSON -> DataOutput.json(PlanJson.of(plan, locations));
            case YAML -> DataOutput.yaml(PlanJson.of(plan, locations));
            case HTML -> ReportHtml.of(plan, locations);
            case MARKDOWN -> Markdown.of(plan, locations);
            case SARIF -> Sarif.of("plan", Main.version(), plan.report(), locations);
            case JUNIT -> JunitXml.of("berth plan", plan.report(), plan.touched(), locations);
        };
    }
}
