package dev.berth.engine.plugins.disruption;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.IntOrPercent;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.BudgetHold;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.WorkloadMoves;
import dev.berth.engine.framework.workload.Owners;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Lets a budget spare a pod, and keeps it protecting the rest. */
public final class BudgetRemedy implements Remedy {
    @Override
    public List<List<Move>> candidates(Situation situation, Finding finding) {
        return Remedy.forObstacles(finding, BudgetHold.class, hold -> Remedy.each(moves(situation, hold)));
    }

    private static List<Move> moves(Situation situation, BudgetHold hold) {
        PodDisruptionBudget budget = hold.budgets().get(0);
        if (hold.budgets().size() > 1) {
            return List.of(Move.byHand(
                    "keep one budget for its pods",
                    "Narrow or delete all but one of the budgets " + Words.all(hold.budgets(), KubeObject::name)
                            + "."));
        }
        if (budget.hasFailed()) {
            return narrowings(situation.cluster(), budget, hold);
        }
        if (!budget.sparesNone()) {
            return hold.pod().isReady()
                    ? List.of()
                    : List.of(Move.of(
                                    Cost.CONCESSION,
                                    "let budget " + budget.name() + " give up pods that are not ready",
                                    new Edit.Put(
                                            budget.key(), spec("unhealthyPodEvictionPolicy"), Json.of("AlwaysAllow")))
                            .ifAgreedBy(budget.key(), "a pod may then be evicted while it starts"));
        }
        List<Move> moves = new ArrayList<>();
        IntOrPercent least = budget.minAvailable();
        // A second replica would share, or contend for, the first one's data.
        if (least != null
                && !least.isPercent()
                && hold.pod().claimNames().isEmpty()
                && situation.cluster().get(situation.subject()) instanceof ReplicatedWorkload workload
                && workload.replicas() <= least.value()
                && !WorkloadMoves.isAutoscaled(situation.cluster(), workload.key())) {
            moves.add(Move.of(
                            Cost.COMPLETION,
                            "run " + (least.value() + 1) + " replicas, so that budget " + budget.name()
                                    + " can spare one",
                            new Edit.Put(workload.key(), spec("replicas"), Json.of(least.value() + 1)))
                    .ifAgreedBy(workload.key(), "it must be able to run that many at once"));
        }
        moves.add(Move.of(
                        Cost.CONCESSION,
                        "give budget " + budget.name() + " maxUnavailable 1",
                        new Edit.Put(budget.key(), spec("maxUnavailable"), Json.of(1)),
                        new Edit.Remove(budget.key(), spec("minAvailable")))
                .ifAgreedBy(budget.key(), "one pod at a time may then be down, even if it is the only one"));
        return moves;
    }

    /** By a label of a workload's selector that all the budget's other pods have, and none of those that break it. */
    private static List<Move> narrowings(Cluster cluster, PodDisruptionBudget budget, BudgetHold hold) {
        List<Pod> kept = cluster.podsMatching(budget.namespace(), budget.selector()).stream()
                .filter(pod -> !hold.unscalable().contains(pod))
                .toList();
        if (kept.isEmpty()
                || hold.unscalable().isEmpty()
                || !(cluster.get(Owners.topOf(cluster, kept.get(0))) instanceof Workload workload)) {
            return List.of();
        }
        Labels labels = workload.template().labels();
        String left = Words.named(Owners.topOf(cluster, hold.unscalable().get(0)));
        List<Move> moves = new ArrayList<>();
        for (Requirement requirement : workload.selector().requirements()) {
            String key = requirement.key();
            Predicate<Pod> has =
                    pod -> labels.getOrEmpty(key).equals(pod.labels().get(key));
            if (labels.has(key)
                    && kept.stream().allMatch(has)
                    && hold.unscalable().stream().noneMatch(has)) {
                Edit narrow = new Edit.Put(
                        budget.key(), spec("selector").field("matchLabels", key), Json.of(labels.get(key)));
                String summary = "add " + key + "=" + labels.get(key) + " to the selector of budget " + budget.name();
                moves.add(Move.of(Cost.CORRECTION, summary, narrow)
                        .ifAgreedBy(budget.key(), "it then no longer covers " + left));
            }
        }
        return moves;
    }

    private static Place spec(String field) {
        return Place.ROOT.field("spec", field);
    }
}
