package dev.berth.engine.analysis;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.diagnosis.Pin;
import dev.berth.engine.framework.diagnosis.Pin.Reason;
import dev.berth.engine.framework.diagnosis.PredictionExaminer;
import dev.berth.engine.framework.diagnosis.RemovalExaminer;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Drain;
import dev.berth.engine.framework.simulation.Simulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds {@link SpareNodes}: it takes away one node after another, the emptiest first, and then proves the set. */
public final class SpareSearch {
    private static final List<String> CONTROL_PLANE_LABELS =
            List.of("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master");

    /** In how many ways of breaking ties the joint drain must work. */
    private static final int SEEDS = 3;

    private final Simulation resting;
    private final Cluster cluster;
    private final boolean losesEmptyDirs;
    private final List<RemovalExaminer.Pins> examiners;
    private final List<String> spare = new ArrayList<>();
    private final SortedMap<String, List<Pin>> kept = new TreeMap<>();
    private final Map<String, List<Pin>> localVolumes = new HashMap<>();

    private SpareSearch(Simulation resting, boolean losesEmptyDirs) {
        this.resting = resting;
        this.cluster = resting.cluster();
        this.losesEmptyDirs = losesEmptyDirs;
        this.examiners = cluster.plugins(RemovalExaminer.class).stream()
                .map(examiner -> examiner.in(cluster))
                .toList();
        cluster.list(Kinds.VOLUME).forEach(this::noteIfLocal);
    }

    /**
     * Throws {@link InvalidValueException} if a manifest is refused, or if nodes or pods were not read.
     *
     * @param losesEmptyDirs whether the data in an emptyDir may go with its node
     */
    public static SpareNodes of(
            Cluster loaded, List<KubeObject> manifests, Predicate<Node> selected, boolean losesEmptyDirs) {
        Coverage coverage = loaded.coverage();
        if (!coverage.knows(Kinds.NODE) || !coverage.knowsAllPods()) {
            throw new InvalidValueException(
                    "berth cannot tell which nodes are spare without the nodes and the pods of every namespace");
        }
        Simulation resting = Planner.rested(NodeProvider.idle(loaded), Options.DEFAULT.quiet());
        CapacitySearch.apply(resting, manifests);
        Oversized.hold(resting);
        resting.settle();
        SpareSearch search = new SpareSearch(resting, losesEmptyDirs);
        search.choose(selected);
        return search.prove();
    }

    private void choose(Predicate<Node> selected) {
        Map<String, Double> loads = new HashMap<>();
        List<Node> nodes = cluster.list(Kinds.NODE).stream().filter(selected).toList();
        nodes.forEach(node -> loads.put(node.name(), load(node)));
        Simulation shrunk = resting;
        Set<String> gone = new HashSet<>();
        for (Node node : nodes.stream()
                .sorted(Comparator.comparing(each -> loads.get(each.name())))
                .toList()) {
            // The joint drain moves each pod once, so only a node's own pods pin it.
            List<Pin> pins = new ArrayList<>(standing(node, gone));
            Simulation trial = shrunk.fork();
            if (pins.isEmpty()) {
                pins.addAll(harms(shrunk.cluster(), drain(trial, List.of(node.name()))));
            }
            if (pins.isEmpty()) {
                spare.add(node.name());
                shrunk = trial;
                gone.add(node.name());
            } else {
                kept.put(node.name(), pins);
            }
        }
    }

    /** The larger of the shares of its CPU and its memory that a drain would have to find room for. */
    private double load(Node node) {
        Resources held = Drain.podsToEvict(cluster, node.name()).stream()
                .filter(Pod::isActive)
                .map(Pod::requests)
                .reduce(Resources.NONE, Resources::plus);
        return Stream.of(Resources.CPU, Resources.MEMORY)
                .mapToDouble(name -> held.get(name).amount().doubleValue()
                        / Math.max(1e-3, node.allocatable().get(name).amount().doubleValue()))
                .max()
                .orElseThrow();
    }

    /** What pins the node without any drain being played. */
    private List<Pin> standing(Node node, Set<String> gone) {
        if (CONTROL_PLANE_LABELS.stream().anyMatch(node.labels()::has)) {
            return List.of(new Pin(Reason.CONTROL_PLANE, node.key(), "it runs the control plane"));
        }
        if (node.isDown()) {
            return List.of(new Pin(Reason.DOWN, node.key(), "it is not ready, so it cannot be drained"));
        }
        List<Pin> pins = new ArrayList<>(localVolumes.getOrDefault(node.name(), List.of()));
        examiners.forEach(examiner -> pins.addAll(examiner.of(node, gone)));
        cluster.podsOn(node.name()).stream()
                .filter(PodSurvey::isBare)
                .forEach(pod -> pins.add(
                        new Pin(Reason.BARE_POD, pod.key(), "nothing would replace " + Words.namedInFull(pod.key()))));
        pins.removeIf(pin -> losesEmptyDirs && pin.reason() == Reason.EMPTY_DIR);
        pins.sort(Comparator.comparing(Pin::reason));
        return pins;
    }

    /** Its data would go with the node, whether or not a pod uses it now. */
    private void noteIfLocal(PersistentVolume volume) {
        ClaimReference claim = volume.claimRef();
        NodeSelector affinity = volume.nodeAffinity();
        if (claim == null || affinity == null || !volume.isOnOneHost()) {
            return;
        }
        List<String> hosts = cluster.nodes().names(cluster.nodes().matching(affinity));
        if (hosts.size() == 1) {
            Pin pin = new Pin(
                    Reason.LOCAL_DATA,
                    volume.key(),
                    "it holds volume " + volume.name() + " of " + Words.namedInFull(claim.key()));
            localVolumes
                    .computeIfAbsent(hosts.get(0), name -> new ArrayList<>())
                    .add(pin);
        }
    }

    /** Pods may land elsewhere when all the nodes are drained at once. Then the nodes chosen last stay after all. */
    private SpareNodes prove() {
        for (int stride = 1; ; stride *= 2) {
            Simulation fork = resting.fork();
            AssumptionLog assumed = new AssumptionLog(resting.gains()).watch(fork);
            Play play = drain(fork, spare);
            List<Pin> harms = harms(cluster, play);
            for (int seed = 1; seed < SEEDS && harms.isEmpty(); seed++) {
                harms = harms(cluster, drain(resting.withSeed(seed), spare));
            }
            if (harms.isEmpty() || spare.isEmpty()) {
                return answer(play, assumed.close(play.cluster()));
            }
            for (int i = 0; i < stride && !spare.isEmpty(); i++) {
                kept.put(spare.remove(spare.size() - 1), harms);
            }
        }
    }

    private static Play drain(Simulation fork, List<String> nodes) {
        WhatIf step = new WhatIf.Drain(List.copyOf(nodes));
        return new Play(fork, List.of(state -> step));
    }

    private static List<Pin> harms(Cluster before, Play play) {
        Map<Key, Pin> pins = new TreeMap<>();
        for (Plan.WorkloadChange change : play.journal().workloads(play.cluster())) {
            Key top = change.object();
            boolean loses = !change.departures().isEmpty()
                    && (places(play.cluster(), top) < places(before, top)
                            || change.ready() < Replicas.ready(before, top));
            if (loses && change.stuck() > 0) {
                pins.put(top, lost(before, play.cluster(), top));
            }
        }
        // A budget that runs out because a pod found no room is not the cause.
        for (Finding finding : play.findings()) {
            if (finding.isBlocked()) {
                Reason reason = finding.causes().stream()
                                .anyMatch(cause -> cause.object().kind().equals(Kinds.DISRUPTION_BUDGET))
                        ? Reason.BUDGET
                        : Reason.DRAIN;
                pins.putIfAbsent(
                        finding.object(),
                        new Pin(
                                reason,
                                finding.object(),
                                Words.namedInFull(finding.object()) + " would hold up the drain: "
                                        + finding.headline()));
            }
        }
        return pins.values().stream().sorted(Comparator.comparing(Pin::reason)).toList();
    }

    private static long places(Cluster state, Key top) {
        return Replicas.pods(state, top).stream()
                .filter(pod -> pod.isActive() && pod.hasNode())
                .count();
    }

    private static Pin lost(Cluster before, Cluster after, Key top) {
        String name = Words.namedInFull(top);
        Finding why = Consequences.diagnosed(after, List.of(top)).stream()
                .map(finding -> PredictionExaminer.weighAll(before, after, finding))
                .findFirst()
                .orElse(null);
        if (why == null || !why.isBlocked()) {
            return new Pin(
                    Reason.UNKNOWN,
                    top,
                    "berth cannot tell if the pods of " + name + " would come back"
                            + (why == null ? "" : ": " + why.headline()));
        }
        return why.faces(Obstacle.Unplaceable.class)
                ? new Pin(Reason.ROOM, top, name + " would find no place: " + why.headline())
                : new Pin(Reason.DRAIN, top, name + " would not get its pod back: " + why.headline());
    }

    private SpareNodes answer(Play play, Assumptions assumed) {
        List<Plan.WorkloadChange> changes = play.journal().workloads(play.cluster());
        List<Assumption> unread = new ArrayList<>(cluster.gaps());
        Stream.of(Kinds.DISRUPTION_BUDGET, Kinds.VOLUME)
                .forEach(kind -> cluster.coverage().assumed(kind, "").ifPresent(unread::add));
        List<String> notes = new ArrayList<>(cluster.coverage().notes());
        long pending = cluster.podsWithoutNode().stream().filter(Pod::isActive).count();
        if (pending > 0 && !spare.isEmpty()) {
            notes.add("No room is kept for the " + Words.count(pending, "pod")
                    + " without a node; berth why says what holds " + (pending == 1 ? "it" : "them") + " up.");
        }
        return new SpareNodes(
                List.copyOf(spare),
                cluster.list(Kinds.NODE).stream()
                        .filter(node -> spare.contains(node.name()))
                        .map(Node::capacity)
                        .reduce(Resources.NONE, Resources::plus)
                        .only(name -> name.equals(Resources.CPU) || name.equals(Resources.MEMORY)),
                changes.stream().mapToInt(change -> change.departures().size()).sum(),
                changes.stream()
                        .filter(change ->
                                !change.departures().isEmpty() && change.lowestReady() == 0 && change.ready() > 0)
                        .map(Plan.WorkloadChange::object)
                        .toList(),
                kept,
                Report.of(List.of(), notes, spare.size() + kept.size(), cluster.now())
                        .restingOn(assumed.plus(Assumptions.of(unread))));
    }
}
