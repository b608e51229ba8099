package dev.berth.cli;

import dev.berth.engine.analysis.Capacity;
import dev.berth.engine.analysis.CapacitySearch;
import dev.berth.engine.analysis.QuotaNeed;
import dev.berth.engine.analysis.QuotaSizing;
import dev.berth.engine.analysis.SpareNodes;
import dev.berth.engine.analysis.SpareSearch;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.report.CapacityHtml;
import dev.berth.report.CapacityText;
import dev.berth.report.DataOutput;
import dev.berth.report.QuotaText;
import dev.berth.report.SpareText;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description = "Say how many more replicas fit, which nodes are spare, or what quota is needed.",
        footer = {
            "%nExamples:",
            "  berth capacity deploy/web -n shop",
            "  berth capacity -f web.yaml",
            "  berth capacity deploy/web --replicas 50 --like node-a",
            "  berth capacity --spare-nodes",
            "  berth capacity --quota -n shop"
        })
final class CapacityCommand implements Subcommand {
    enum Format {
        TEXT,
        JSON,
        YAML,
        HTML
    }

    private static final int MOST_REPLICAS = 150_000;

    @Mixin
    private Selection selection = new Selection();

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "PATH",
            description = "Apply these manifests first, and ask about their workloads (repeatable).")
    private List<String> files = new ArrayList<>();

    @Option(names = "--replicas", paramLabel = "N", description = "Ask whether N replicas fit in all; exit 1 if not.")
    private @Nullable Integer replicas;

    @Option(
            names = "--like",
            paramLabel = "NODE",
            description =
                    "With --replicas: find the fewest copies of this node to add. NODE,zone=Z,type=T,cpu=N varies them.")
    private @Nullable String like;

    @Option(names = "--spare-nodes", description = "Find nodes that could go, and say what keeps each of the others.")
    private boolean spareNodes;

    @Option(
            names = "--delete-emptydir-data",
            description = "With --spare-nodes: the data in emptyDir volumes keeps no node.")
    private boolean losesEmptyDirs;

    @Option(
            names = "--quota",
            description = "Find the smallest quota under which a namespace rolls out at its autoscalers' maximum.")
    private boolean quota;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default), json, yaml or html.")
    private Format format = Format.TEXT;

    @Mixin
    private FailureOptions failures = new FailureOptions();

    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Override
    public int run(Console console) {
        if (Stream.of(spareNodes, quota, replicas != null || like != null)
                        .filter(asked -> asked)
                        .count()
                > 1) {
            throw new BadInputException(
                    "--spare-nodes, --quota and --replicas are separate questions: ask one at a time");
        }
        if (losesEmptyDirs && !spareNodes) {
            throw new BadInputException("--delete-emptydir-data needs --spare-nodes");
        }
        if (spareNodes) {
            return spareNodes(console);
        }
        return quota ? quota(console) : replicas(console);
    }

    private int spareNodes(Console console) {
        ManifestInput input = ManifestInput.read(console, source, files, selection.namespace());
        Selected selected = selection.in(input.loaded());
        if (Stream.concat(selected.kinds().stream(), selected.named().stream().map(KubeObject::kind))
                .anyMatch(kind -> !kind.equals(Kinds.NODE))) {
            throw new BadInputException("--spare-nodes takes only nodes to try, such as node/a or -l pool=old");
        }
        FailureRule rule = failures.rule(input.loaded().cluster(), input.namespace());
        console.progress("Draining each node");
        SpareNodes nodes =
                SpareSearch.of(input.loaded().cluster(), input.objects(), selected::includes, losesEmptyDirs);
        console.clearProgress();
        Report report = noting(input, nodes.report()).judgedBy(rule);
        Supplier<String> text = () -> console.laidOut(terminal -> SpareText.print(terminal, nodes, report));
        print(
                console,
                text,
                () -> SpareText.json(nodes, report, input.locations()),
                () -> CapacityHtml.of(nodes, report, input.loaded().cluster()));
        return ExitCode.of(report);
    }

    private int quota(Console console) {
        ManifestInput input = ManifestInput.read(console, source, files, selection.namespace());
        LoadedCluster loaded = input.loaded();
        Selected selected = selection.in(new LoadedCluster(
                loaded.cluster().withAll(input.objects()), loaded.locations(), loaded.contextNamespace()));
        if (selected.namespace() == null
                || selection.namesObjects()
                || !selected.selector().selectsEverything()) {
            throw new BadInputException("--quota is about one whole namespace: give -n NAME, and no objects or -l");
        }
        FailureRule rule = failures.rule(loaded.cluster(), input.namespace());
        console.progress("Rolling out at the maximum");
        QuotaNeed need = QuotaSizing.of(loaded.cluster(), input.objects(), selected.namespace());
        console.clearProgress();
        Report report = noting(input, need.report()).judgedBy(rule);
        Supplier<String> text =
                () -> console.laidOut(terminal -> QuotaText.print(terminal, need, report, input.locations()));
        print(
                console,
                text,
                () -> QuotaText.json(need, report, input.locations()),
                () -> CapacityHtml.of(need, report, input.locations()));
        return ExitCode.of(report);
    }

    private void print(Console console, Supplier<String> text, Supplier<JsonObject> data, Supplier<String> page) {
        console.out()
                .print(
                        switch (format) {
                            case TEXT -> text.get();
                            case JSON -> DataOutput.json(data.get());
                            case YAML -> DataOutput.yaml(data.get());
                            case HTML -> page.get();
                        });
    }

    private static Report noting(ManifestInput input, Report report) {
        return report.asOf(input.loaded().cluster().now()).withNotes(Lists.concat(input.notes(), report.notes()));
    }

    private int replicas(Console console) {
        if (replicas == null ? like != null : replicas < 1 || replicas > MOST_REPLICAS) {
            throw new BadInputException(
                    replicas == null
                            ? "--like needs --replicas N"
                            : "--replicas needs a number from 1 to " + MOST_REPLICAS);
        }

        ManifestInput input = ManifestInput.read(console, source, files, selection.namespace());
        LoadedCluster loaded = input.loaded();
        FailureRule rule = failures.rule(loaded.cluster(), input.namespace());
        Cluster withManifests = loaded.cluster().withAll(input.objects());
        WhatIfWords words = new WhatIfWords(withManifests, input.namespace());
        List<KubeObject> objects = subjects(
                input, selection.in(new LoadedCluster(withManifests, loaded.locations(), loaded.contextNamespace())));
        CapacitySearch.Question question =
                new CapacitySearch.Question(replicas, like == null ? null : words.model(like));
        console.progress("Scaling on copies of the cluster");
        List<Capacity> capacities = CapacitySearch.of(loaded.cluster(), input.objects(), objects, question);
        console.clearProgress();
        List<String> notes = Stream.of(
                        input.notes(),
                        CapacitySearch.notes(loaded.cluster(), objects),
                        loaded.cluster().coverage().notes())
                .flatMap(List::stream)
                .toList();
        Report counted = Report.of(
                capacities.stream()
                        .filter(Capacity::fallsShort)
                        .map(Capacity::why)
                        .filter(Objects::nonNull)
                        .toList(),
                notes,
                objects.size(),
                loaded.cluster().now());
        Report report = counted.restingOn(Assumptions.sum(
                        capacities.stream().map(Capacity::assumptions).toList()))
                .judgedBy(rule);
        Locations locations = input.locations();
        Supplier<String> text =
                () -> console.laidOut(terminal -> CapacityText.print(terminal, capacities, report, locations));
        print(
                console,
                text,
                () -> CapacityText.json(capacities, report, locations),
                () -> CapacityHtml.of(capacities, report, locations, loaded.cluster()));
        return ExitCode.of(report);
    }

    /** A pod or a ReplicaSet that has a controller stands for that. */
    private List<KubeObject> subjects(ManifestInput input, Selected selected) {
        Cluster cluster = input.loaded().cluster();
        List<KubeObject> named = new ArrayList<>(selected.named());
        if (named.isEmpty() && !files.isEmpty()) {
            input.objects().stream()
                    .filter(CapacitySearch::canScale)
                    .filter(object -> selected.selector().matches(object.labels()))
                    .forEach(named::add);
        } else if (named.isEmpty()
                && (!selected.kinds().isEmpty() || !selected.selector().selectsEverything())) {
            Stream.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET)
                    .flatMap(kind -> cluster.list(kind).stream())
                    .filter(selected::includes)
                    .forEach(named::add);
        }
        if (named.isEmpty()) {
            throw new BadInputException(
                    files.isEmpty()
                            ? "name a Deployment, StatefulSet, ReplicaSet or pod, such as deployment/web, or give its manifest with -f"
                            : "the manifests hold no Deployment, StatefulSet, ReplicaSet or pod to count copies of");
        }
        Map<Key, KubeObject> subjects = new LinkedHashMap<>();
        for (KubeObject object : named) {
            KubeObject top = object.controller() == null
                    ? object
                    : Objects.requireNonNullElse(cluster.get(Owners.topOf(cluster, object)), object);
            if (!CapacitySearch.canScale(top)) {
                throw new BadInputException(Words.subject(top.key())
                        + " has no replicas to count; name a Deployment, StatefulSet, ReplicaSet or bare pod");
            }
            subjects.put(top.key(), top);
        }
        return List.copyOf(subjects.values());
    }
}
