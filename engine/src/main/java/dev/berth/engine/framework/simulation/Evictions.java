package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.ApiException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Eviction API: a deletion that a disruption budget may refuse. It goes by the budget's status. */
final class Evictions {
    private Evictions() {}

    static Written evict(Cluster cluster, Pod pod, Deletion options) {
        Transaction transaction = new Transaction(cluster);
        PodDisruptionBudget budget = pod.isActive() && !pod.phase().equals("Pending") ? budgetOf(cluster, pod) : null;
        if (budget != null && (pod.isReady() || !letsUnreadyPodsGo(budget))) {
            transaction.put(budget, budget.kind(), budget.json().with("status", spent(budget, pod, cluster.now())));
        }
        KubeObject target = transaction.put(
                pod,
                Kinds.POD,
                WritePath.withCondition(
                        pod, "DisruptionTarget", "EvictionByEvictionAPI", "Eviction API: evicting", cluster.now()));
        boolean isCurrent = options.resourceVersion().equals(pod.resourceVersion());
        return Deletions.delete(
                transaction,
                target,
                isCurrent ? new Deletion(options.graceSeconds(), options.propagation(), options.uid(), "") : options,
                cluster.now());
    }

    private static @Nullable PodDisruptionBudget budgetOf(Cluster cluster, Pod pod) {
        List<PodDisruptionBudget> budgets = Drain.budgetsOf(cluster, pod);
        if (budgets.size() > 1) {
            throw new ApiException(
                    500,
                    "",
                    "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.");
        }
        return budgets.isEmpty() ? null : budgets.get(0);
    }

    private static boolean letsUnreadyPodsGo(PodDisruptionBudget budget) {
        int desired = budget.desiredHealthy();
        return budget.alwaysEvictsUnhealthyPods() || (desired > 0 && budget.currentHealthy() >= desired);
    }

    private static JsonObject spent(PodDisruptionBudget budget, Pod pod, Instant now) {
        JsonObject status = budget.statusJson();
        if (status.number("observedGeneration", 0) < budget.generation()) {
            throw refusal(budget, "is still being processed by the server.");
        }
        if (budget.disruptionsAllowed() <= 0) {
            throw refusal(
                    budget,
                    "needs " + budget.desiredHealthy() + " healthy pods and has " + budget.currentHealthy()
                            + " currently");
        }
        return status.with("disruptionsAllowed", budget.disruptionsAllowed() - 1)
                .withIn("disruptedPods", pod.name(), Times.format(now));
    }

    private static ApiException refusal(PodDisruptionBudget budget, String why) {
        return new ApiException(
                        429, "TooManyRequests", "Cannot evict pod as it would violate the pod's disruption budget.")
                .withCauses(List.of(new ApiException.Cause(
                        "DisruptionBudget", "The disruption budget " + budget.name() + " " + why, "")));
    }
}
