package dev.berth.engine.analysis.guard;

import dev.berth.engine.analysis.Forecast;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.TemplatePods;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether a workload's further pods would get volumes and nodes: by the simulation, unless the scheduler vouches for them. */
final class PlacementForecast {
    private PlacementForecast() {}

    static List<Concern> concerns(Tally tally, Goal goal, Prediction prediction, BooleanSupplier isOutOfTime) {
        Workload workload = goal.workload();
        Cluster before = tally.settled(workload.namespace(), List.of());
        if (surelyStart(before, goal, prediction)) {
            return List.of();
        }
        Forecast forecast;
        try {
            forecast = Forecast.of(before, workload, isOutOfTime);
        } catch (ApiException refused) {
            return List.of(Concern.about(
                    workload.key(),
                    Code.CRONJOB_REFUSED,
                    "its next run would be refused: " + refused.getMessage(),
                    goal.more(),
                    false));
        }
        // A pod that had its node from the start has its place, ready or not.
        Set<String> placed =
                goal.kept().stream().filter(Pod::hasNode).map(Pod::uid).collect(Collectors.toSet());
        long running = Goal.of(forecast.cluster(), forecast.workload()).kept().stream()
                .filter(pod -> pod.isReady() || placed.contains(pod.uid()))
                .count();
        if (!forecast.isComplete()) {
            String text = "guard ran out of time before it could tell whether " + goal.count()
                    + " would run; berth plan plays them all";
            return List.of(Concern.about(workload.key(), Code.NOT_MODELLED, text, 0, false));
        }
        Finding blocker = forecast.blocker();
        if (blocker == null || running >= goal.wanted()) {
            return unseenMachine(before, forecast.cluster(), workload);
        }
        List<Key> absent = blocker.obstacles().stream()
                .flatMap(obstacle ->
                        obstacle instanceof Obstacle.ClaimStuck stuck ? Stream.of(stuck.claim()) : Stream.empty())
                .filter(claim -> forecast.cluster().get(claim) == null)
                .toList();
        return List.of(Concern.about(
                        workload.key(),
                        blocker.code(),
                        goal.outcome(running) + ": " + blocker.headline(),
                        goal.wanted() - running,
                        false)
                .lacking(absent));
    }

    /** One pod cannot stand for a DaemonSet's, nor for those of the old template that a growing rollout adds too. */
    private static boolean surelyStart(Cluster cluster, Goal goal, Prediction prediction) {
        boolean growsAsItRolls =
                !goal.replaced().isEmpty() && goal.more() > goal.replaced().size();
        Review each = prediction.review(TemplatePods.sample(cluster, goal.workload()));
        return !Lifecycle.PER_NODE.isOf(cluster, goal.workload().kind())
                && !growsAsItRolls
                && each.holdsForReplicas()
                && Scheduler.surelyStart(cluster, List.of(new Arrival(Kinds.POD.cast(each.object()), goal.more())));
    }

    private static List<Concern> unseenMachine(Cluster before, Cluster after, Workload workload) {
        return after.nodes().derive(AddedNode.ALL).stream()
                .filter(node -> node.annotations().has(AddedNode.DOUBT)
                        && before.get(node.key()) == null
                        && after.podsOn(node.name()).stream()
                                .anyMatch(pod -> Owners.topOf(after, pod).equals(workload.key())))
                .limit(1)
                .map(node -> Concern.about(
                        workload.key(),
                        Code.SCALE_UP_PENDING,
                        "its pods run only if " + AddedNode.poolOf(node) + " can start "
                                + node.annotations().getOrEmpty(AddedNode.DOUBT),
                        0,
                        false))
                .toList();
    }
}
