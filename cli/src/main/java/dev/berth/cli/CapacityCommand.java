package dev.berth.cli;

import dev.berth.engine.analysis.Capacity;
import dev.berth.engine.analysis.CapacitySearch;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.report.CapacityText;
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
        description = "Say how many more replicas fit, and which limit ends it.",
        footer = {
            "%nExamples:",
            "  berth capacity deploy/web -n shop",
            "  berth capacity -f web.yaml",
            "  berth capacity deploy/web --replicas 50 --like node-a"
        })
final class CapacityCommand implements Subcommand {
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

    @Mixin
    private PlainOutput output = new PlainOutput();

    @Mixin
    private FailureOptions failures = new FailureOptions();

    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Override
    public int run(Console console) {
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
        console.out().print(output.render(text, () -> CapacityText.json(capacities, report, locations)));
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
