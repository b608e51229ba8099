package dev.berth.cli;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.report.DataOutput;
import dev.berth.report.ReportHtml;
import dev.berth.report.ReportJson;
import dev.berth.report.ReportText;
import dev.berth.report.Sarif;
import dev.berth.sources.BadInputException;
import dev.berth.sources.Cores;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.WatchedCluster;
import java.io.IOException;
import java.util.Objects;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "why",
        description = "Say why pods, workloads, claims and volumes are stuck.",
        footer = {
            "%nExamples:",
            "  berth why -A                        everything, in the kubeconfig's cluster",
            "  berth why deploy/web -n shop        one workload",
            "  berth why --from dump.json -o json  a dump, for a program"
        })
final class WhyCommand implements Subcommand {
    enum Format {
        TEXT,
        JSON,
        YAML,
        HTML,
        SARIF
    }

    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Mixin
    private Selection selection = new Selection();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default), json, yaml, html or sarif.")
    private Format format = Format.TEXT;

    @Mixin
    private FailureOptions failures = new FailureOptions();

    @Mixin
    private FixSearch fixes = new FixSearch();

    @Mixin
    private AskServer asking = new AskServer();

    @Option(
            names = {"-w", "--watch"},
            description = "Keep running, and show findings as they come and go.")
    private boolean watches;

    @Override
    public int run(Console console) throws IOException {
        return asking.around(source, console, () -> watches ? watch(console) : answer(console));
    }

    private int watch(Console console) {
        if (format != Format.TEXT && format != Format.JSON) {
            throw new BadInputException("--watch prints text, or with -o json a report on each line");
        }
        try (WatchedCluster watched = source.watch(console, selection.namespace())) {
            LoadedCluster first = watched.now();
            Selected selected = selection.in(first);
            FailureRule rule = failures.rule(first.cluster(), selected.namespace());
            new WhyWatch(console, format == Format.JSON, fixes)
                    .follow(watched, cluster -> diagnose(cluster, selected).judgedBy(rule));
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return ExitCode.OK;
    }

    private int answer(Console console) {

        // A page also draws the nodes with all their pods.
        boolean mayBeNarrow = selection.isOfOneNamespace() && format != Format.HTML;
        BiFunction<Report, Cluster, Report> addFixes =
                (found, cluster) -> fixes.addTo(found, cluster, cluster, console);
        OneNamespace shortcut = new OneNamespace(selection, addFixes);
        LoadedCluster loaded = source.loadToAsk(console, selection.namespace(), mayBeNarrow ? shortcut : null);
        Selected selected = selection.in(loaded);
        FailureRule rule = failures.rule(loaded.cluster(), selected.namespace());
        Report report = Objects.requireNonNullElseGet(
                        shortcut.answer(), () -> addFixes.apply(diagnose(loaded.cluster(), selected), loaded.cluster()))
                .judgedBy(rule);
        Locations locations = inManifests(loaded);
        console.out()
                .print(
                        switch (format) {
                            case JSON -> DataOutput.json(ReportJson.of(report, locations));
                            case YAML -> DataOutput.yaml(ReportJson.of(report, locations));
                            case HTML -> ReportHtml.of(report, locations, loaded.cluster(), selected::covers);
                            case SARIF -> Sarif.of("why", Main.version(), report, locations);
                            case TEXT -> console.laidOut(terminal -> ReportText.print(terminal, report, locations));
                        });
        return ExitCode.of(report);
    }

    static Report diagnose(Cluster cluster, Selected selected) {
        Report report = selected.named().isEmpty()
                ? Diagnosis.matching(cluster, object -> concerns(selected, object), Cores.forCluster(cluster))
                : Diagnosis.of(
                        cluster, selected.named().stream().map(KubeObject::key).toList());
        return AssumptionLog.addTo(report, cluster);
    }

    /** A line of a dump is nothing that anyone would edit, so only objects written by hand are located. */
    static Locations inManifests(LoadedCluster loaded) {
        return (key, field) -> {
            KubeObject object = loaded.cluster().get(key);
            return object != null && object.resourceVersion().isEmpty()
                    ? loaded.locations().at(key, field)
                    : null;
        };
    }

    static boolean concerns(Selected selected, KubeObject object) {
        return selected.includes(object) && !belongsElsewhere(object, selected);
    }

    /** A volume is in no namespace, but its claim was. */
    private static boolean belongsElsewhere(KubeObject object, Selected selected) {
        if (object instanceof Namespace && selected.kinds().isEmpty() && selected.namespace() != null) {
            return !object.name().equals(selected.namespace());
        }
        ClaimReference claim =
                object instanceof PersistentVolume volume && selected.kinds().isEmpty() ? volume.claimRef() : null;
        return claim != null
                && selected.namespace() != null
                && !claim.namespace().equals(selected.namespace());
    }
}
