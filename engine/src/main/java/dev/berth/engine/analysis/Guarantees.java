package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Written;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spares an audit the trials that cannot find anything, because every plugin vouches for the {@link Turnover} of a
 * workload's pods. A "no" means only that the trial has to be played. Any thread may ask.
 */
final class Guarantees {
    private final Simulation resting;
    private final Cluster cluster;
    private final Set<Key> troubled;
    private final Waiting waiting;
    private final Arrivals inCluster = new Arrivals(List.of());
    private final Map<Key, Optional<Steady>> byWorkload = new ConcurrentHashMap<>();

    /** A workload that has the pods that it wants, all of them as a turnover expects.
     *
     * @param submitted the replacement of a lost pod, as its controller sends it
     * @param next the same, as admission stores it
     * @param losses the ways of losing some of its pods, and not all, for which the plugins vouch
     *
     */
    record Steady(
            RollingWorkload model,
            Workload maker,
            List<Pod> pods,
            Pod submitted,
            Pod next,
            Set<Turnover.Cause> losses) {}

    Guarantees(Simulation resting, List<Finding> today) {
        this.resting = resting;
        this.cluster = resting.cluster();
        this.troubled = today.stream().map(Finding::object).collect(Collectors.toSet());
        this.waiting = new Waiting(cluster);
    }

    Cluster cluster() {
        return cluster;
    }

    Waiting waiting() {
        return waiting;
    }

    boolean coverRestartOf(Key workload) {
        Steady steady = steady(workload);
        Pod next = steady == null || steady.model().target().fewestReady() < 1 ? null : firstAfterRestart(workload);
        return steady != null
                && next != null
                && isSureOf(new Turnover(
                        cluster,
                        Turnover.Cause.RESTART,
                        steady.model().workload(),
                        steady.maker(),
                        steady.pods(),
                        next))
                && Scheduler.surelyStarts(
                        cluster,
                        next,
                        inCluster.replacedBy(
                                List.of(new Arrival(next, steady.pods().size()))));
    }

    /**
     * The ways of losing a node that this pod's workload is sure to get over, if the filters guarantee a node for its replacement.
     */
    Set<Turnover.Cause> lossesCovered(Pod pod) {
        Steady steady = steady(Owners.topOf(cluster, pod));
        return steady != null
                        && pod.isControlledBy(steady.maker())
                        && steady.pods().stream()
                                .anyMatch(other -> !other.nodeName().equals(pod.nodeName()))
                ? steady.losses()
                : Set.of();
    }

    /** The pod as admission would store it, if that lets in any number of them and leaves their labels alone. */
    private static @Nullable Pod admitted(Cluster cluster, Pod submitted) {
        Review review = Admission.review(cluster, submitted);
        return review.admitted()
                        && review.holdsForReplicas()
                        && review.object().labels().equals(submitted.labels())
                ? Kinds.POD.cast(review.object())
                : null;
    }

    private @Nullable Pod firstAfterRestart(Key workload) {
        Written restarted;
        try {
            restarted = new Operations(resting.fork()).restart(workload);
        } catch (ApiException refused) {
            return null;
        }
        Cluster after = restarted.cluster();
        Demand first = WorkloadModel.of(after, (Workload) restarted.object()).next();
        // An earlier template may come back, and with it a ReplicaSet that exists.
        if (first.prerequisites().isEmpty()
                || !first.prerequisites().stream()
                        .map(Prerequisite::object)
                        .allMatch(object -> after.get(object.key()) == null
                                && Admission.review(after, object).admitted())) {
            return null;
        }
        return admitted(after, resting.gains().applyTo(first.pod()));
    }

    private boolean isSureOf(Turnover turnover) {
        return isPlain(turnover.next()) && Scheduler.takesUp(cluster, turnover.next()) && resting.isSureOf(turnover);
    }

    @Nullable
    Steady steady(Key top) {
        return byWorkload.computeIfAbsent(top, this::examine).orElse(null);
    }

    private Optional<Steady> examine(Key top) {
        if (troubled.contains(top)
                || !(cluster.get(top) instanceof Workload workload)
                || workload.isTerminating()
                || !workload.owners().isEmpty()
                || !Demand.isKnown(cluster, workload)
                || !(WorkloadModel.of(cluster, workload) instanceof RollingWorkload model)) {
            return Optional.empty();
        }
        List<Pod> pods = model.pods();
        if (pods.isEmpty()
                || !(cluster.controllerOf(pods.get(0)) instanceof Workload maker)
                || !waiting.stayOutWithout(maker)
                || !pods.stream().allMatch(pod -> pod.isControlledBy(maker) && isPlain(pod) && runs(pod))
                || !model.surelyReplaces(pods)) {
            return Optional.empty();
        }
        return Optional.ofNullable(TemplatePods.replacement(cluster, pods.get(0)))
                .map(resting.gains()::applyTo)
                .flatMap(submitted -> Optional.ofNullable(admitted(cluster, submitted))
                        .map(next -> new Steady(
                                model,
                                maker,
                                pods,
                                submitted,
                                next,
                                Stream.of(Turnover.Cause.DRAIN, Turnover.Cause.FAILURE)
                                        .filter(cause ->
                                                isSureOf(new Turnover(cluster, cause, workload, maker, pods, next)))
                                        .collect(Collectors.toSet()))));
    }

    private static boolean isPlain(Pod pod) {
        return pod.claimNames().isEmpty()
                && pod.spec().deviceClaims().isEmpty()
                && pod.finalizers().isEmpty();
    }

    private boolean runs(Pod pod) {
        Node node = cluster.get(Kinds.NODE, pod.nodeName());
        return pod.isActive() && pod.isReady() && node != null && !node.isDown();
    }
}
