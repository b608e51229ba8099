package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds one call of {@code settle} to its budget, and finds the loop that would use it up. */
final class Spending {
    /** How many pods beyond thrice its size a workload may make before it is taken to be in a loop. */
    private static final int SPARE_PODS = 100;

    private final Budget budget;
    private final Map<Key, Long> writesBySubject = new HashMap<>();
    private final Map<Key, Long> podsByOwner = new HashMap<>();
    private long writes;
    private long newPods;
    private @Nullable Outcome verdict;

    Spending(Budget budget) {
        this.budget = budget;
    }

    /** Notes a write that was made while reconciling {@code subject}. */
    void note(Key subject, Change change, Cluster cluster) {
        if (++writes > budget.writes() / 2) {
            writesBySubject.merge(subject.name().isEmpty() ? change.key() : subject, 1L, Long::sum);
        }
        if (change.isCreation() && change.latest() instanceof Pod) {
            notePod(subject, cluster);
        } else if (change.isRemoval() && change.latest() instanceof Pod) {
            newPods--;
        }
        if (writes > budget.writes() && verdict == null) {
            Key busiest = Collections.max(
                            writesBySubject.entrySet(),
                            Map.Entry.<Key, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .getKey();
            verdict = new Outcome.Exhausted(
                    busiest, busiest + " was still changing after the budget of " + budget.writes() + " writes");
        }
    }

    /** Null while there is no reason to stop. */
    @Nullable
    Outcome verdict() {
        return verdict == null && budget.cancelled().getAsBoolean() ? new Outcome.Cancelled() : verdict;
    }

    private void notePod(Key owner, Cluster cluster) {
        long made = podsByOwner.merge(owner, 1L, Long::sum);
        if (verdict != null) {
            return;
        }
        if (++newPods > Simulation.MOST_PODS) {
            verdict = new Outcome.Exhausted(
                    owner,
                    owner + " was still creating pods after the budget of " + Simulation.MOST_PODS + " new ones");
        } else if (made > SPARE_PODS
                && cluster.get(owner) instanceof Workload workload
                && made
                        > SPARE_PODS
                                + 3L
                                        * WorkloadModel.of(cluster, workload)
                                                .size()
                                                .inAll()) {
            verdict = new Outcome.Exhausted(
                    owner,
                    owner + " made " + made + " pods, and each fails or is removed" + lastFailure(workload, cluster));
        }
    }

    private static String lastFailure(Workload workload, Cluster cluster) {
        return cluster.controlledBy(workload, Kinds.POD).stream()
                .map(Pod::message)
                .filter(message -> !message.isEmpty())
                .findFirst()
                .map(message -> ": " + message)
                .orElse("");
    }
}
