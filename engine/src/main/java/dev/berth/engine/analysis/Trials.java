package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Owners;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays an audit's steps as a plan would, each on a fork of its own, and keeps what a plan would report of them. */
final class Trials {
    private final Simulation resting;
    private final Cluster cluster;
    private final Map<Key, List<Finding>> today;
    private final Scope scope;
    private final Workers workers;
    private final Consequences consequences;
    private final Map<Audit.Question, List<NewNodes>> newNodes = new EnumMap<>(Audit.Question.class);
    private Assumptions ofNewNodes = Assumptions.NONE;

    Trials(Simulation resting, List<Finding> today, Scope scope, Workers workers) {
        this.resting = resting;
        this.cluster = resting.cluster();
        this.today = today.stream().collect(Collectors.groupingBy(Finding::object));
        this.scope = scope;
        this.workers = workers;
        this.consequences = new Consequences(cluster);
    }

    Play play(Audit.Question question, WhatIf step) {
        return noted(question, new Play(resting.fork(), List.of(state -> step)));
    }

    /** A play that leaves these pods where they are. It counts for nothing until it is {@link #noted}. */
    Play overlooking(List<Pod> pods, WhatIf step) {
        return new Play(resting.overlooking(pods), List.of(state -> step));
    }

    Play noted(Audit.Question question, Play play) {
        Cluster after = play.cluster();
        List<NewNodes> added = NewNodes.between(cluster, after);
        if (!added.isEmpty()) {
            AssumptionLog log = new AssumptionLog(resting.gains());
            added.stream()
                    .flatMap(each -> each.names().stream())
                    .flatMap(node -> after.podsOn(node).stream())
                    .filter(pod -> scope.includes(Owners.topOf(after, pod)))
                    .forEach(pod -> log.addPlacement(pod, Owners.topOf(after, pod)));
            note(question, added, log.close(after));
        }
        return play;
    }

    /** Trials end in any order, and the result is the same. */
    private synchronized void note(Audit.Question question, List<NewNodes> added, Assumptions assumed) {
        newNodes.merge(
                question,
                added,
                BinaryOperator.maxBy(Comparator.comparingInt(NewNodes::count).thenComparing(List::toString)));
        ofNewNodes = ofNewNodes.plus(assumed);
    }

    synchronized Map<Audit.Question, List<NewNodes>> newNodes() {
        return new EnumMap<>(newNodes);
    }

    /** What the nodes that were added rest on. */
    synchronized Assumptions assumptions() {
        return ofNewNodes;
    }

    /** The results, in the order of the subjects. */
    <S, R> List<R> ofEach(List<S> subjects, Function<S, R> trial) {
        return workers.map(subjects, trial);
    }

    /** The same, for trials so long that the last must not be left to run alone. */
    <S, R> List<R> ofEachLong(List<S> subjects, Function<S, R> trial) {
        if (subjects.size() >= 2 * workers.count()) {
            return ofEach(subjects, trial);
        }
        List<Supplier<R>> started = subjects.stream()
                .map(subject -> workers.start(() -> trial.apply(subject)))
                .toList();
        return started.stream().map(Supplier::get).toList();
    }

    /** The worst new finding of each workload that the play names or leaves short of pods. */
    Map<Key, Finding> troubles(Play play) {
        List<Plan.WorkloadChange> changes = play.journal().workloads(play.cluster()).stream()
                .filter(change ->
                        play.named().contains(change.object()) || (change.stuck() > 0 && !onlyLostItsNode(change)))
                .filter(change -> isTried(change.object()))
                .toList();
        return worst(Stream.of(
                        play.findings().stream().filter(finding -> finding.code() == Code.NEVER_RESTS),
                        troubles(
                                play,
                                changes.stream()
                                        .map(Plan.WorkloadChange::object)
                                        .toList())
                                .values()
                                .stream(),
                        Losses.ofPods(cluster, play.cluster(), changes).stream())
                .flatMap(Function.identity()));
    }

    /** The same, of these workloads. */
    Map<Key, Finding> troubles(Play play, Collection<Key> workloads) {
        List<Finding> before = workloads.stream()
                .flatMap(key -> today.getOrDefault(key, List.of()).stream())
                .toList();
        return worst(new Attribution(before, Consequences.diagnosed(play.cluster(), workloads), Set.of())
                .caused().stream()
                        .filter(finding -> finding.code() != Code.DRAIN_BLOCKED)
                        .map(finding -> consequences.weighed(play.cluster(), finding)));
    }

    /** Whether all pods came back and nothing held the step up, in the audit's scope or out of it. */
    boolean isHarmless(Play play) {
        return play.findings().stream().allMatch(finding -> finding.code() == Code.EMPTY_DIR_LOST)
                && play.journal().workloads(play.cluster()).stream()
                        .allMatch(change -> (change.stuck() == 0 && change.wanted() != null)
                                || wasOnlyRetried(change)
                                || onlyLostItsNode(change)
                                || (cluster.get(change.object()) instanceof Pod pod && pod.isMirror()));
    }

    /** The scheduler renews the messages of pods that were Pending before. */
    private static boolean wasOnlyRetried(Plan.WorkloadChange change) {
        return change.departures().isEmpty()
                && change.removed() == 0
                && change.placed().isEmpty()
                && Objects.equals(change.readyBefore(), change.lowestReady());
    }

    /** Bare pods, and pods that berth cannot place, are told of once and not for each trial. */
    boolean isTried(Key top) {
        return !top.kind().equals(Kinds.POD)
                && scope.isHealthy(top)
                && Replicas.pods(cluster, top).stream().limit(1).allMatch(pod -> Scope.isJudged(cluster, pod));
    }

    /** The pod of a per-node workload goes with its node, which is no finding. */
    private boolean onlyLostItsNode(Plan.WorkloadChange change) {
        return Lifecycle.PER_NODE.isOf(cluster, change.object().kind())
                && change.departures().isEmpty();
    }

    private static Map<Key, Finding> worst(Stream<Finding> findings) {
        Map<Key, Finding> worst = new TreeMap<>();
        findings.filter(finding -> finding.isBlocked() || finding.status() == Status.UNKNOWN)
                .sorted(Finding.WORST_FIRST)
                .forEach(finding -> worst.putIfAbsent(finding.object(), finding));
        return worst;
    }
}
