package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Drain;
import dev.berth.engine.framework.workload.Owners;
import java.util.List;

/** Why the budgets of a pod refuse its eviction. */
public record BudgetHold(Pod pod, List<PodDisruptionBudget> budgets, List<Pod> unscalable) implements Obstacle {
    public static BudgetHold of(Cluster cluster, Pod pod) {
        List<PodDisruptionBudget> budgets = Drain.budgetsOf(cluster, pod);
        return new BudgetHold(
                pod,
                budgets,
                budgets.size() != 1 || !budgets.get(0).hasFailed()
                        ? List.of()
                        : cluster.podsMatching(pod.namespace(), budgets.get(0).selector()).stream()
                                .filter(each -> each.controller() != null
                                        && !(cluster.controllerOf(each) instanceof ReplicatedWorkload))
                                .toList());
    }

    /** Whether waiting for pods to become ready cannot end it. */
    public boolean isLasting() {
        return budgets.size() > 1
                || budgets.get(0).hasFailed()
                || budgets.get(0).sparesNone();
    }

    /** Gives the explanation its headline, causes and advice. */
    public Explanation tell(Cluster cluster, Explanation found) {
        String names = Words.all(budgets, KubeObject::name);
        if (budgets.size() > 1) {
            budgets.forEach(budget -> found.because(budget.key(), "spec.selector", "selects pod " + pod.name()));
            return found.why("the budgets " + names + " overlap")
                    .advise("Keep one budget for each pod: Kubernetes evicts no pod that has two.");
        }
        PodDisruptionBudget budget = budgets.get(0);
        String field = budget.minAvailable() != null ? "minAvailable" : "maxUnavailable";
        String states = "has " + field + " " + budget.specJson().get(field);
        found.because(pod.key(), "runs on " + pod.nodeName() + ", and its eviction is refused");
        if (!unscalable.isEmpty()) {
            String owners = Words.some(unscalable.stream()
                    .map(each -> Words.named(Owners.topOf(cluster, each)))
                    .distinct()
                    .toList());
            return found.why("budget " + names + " selects pods of " + owners + ", and so allows no eviction")
                    .because(
                            budget.key(),
                            "spec.selector",
                            "selects pod " + unscalable.get(0).name() + ", whose controller has no scale subresource")
                    .because(
                            budget.key(),
                            "spec." + field,
                            states + ", which cannot be worked out without the scale of every pod's controller")
                    .advise("Narrow the budget's selector so that it leaves out " + owners
                            + ", or state minAvailable as a whole number.")
                    .warn("add replicas, which changes nothing.");
        }
        return found.why("budget " + names + " allows no eviction")
                .because(
                        budget.key(),
                        "spec." + field,
                        states + ", so it needs " + Words.count(budget.desiredHealthy(), "healthy pod") + ", and has "
                                + budget.currentHealthy())
                .advise(advice(budget));
    }

    private String advice(PodDisruptionBudget budget) {
        if (budget.sparesNone() && pod.isReady()) {
            return "Let the budget spare one pod: with maxUnavailable: 1, or with a replica more than minAvailable.";
        }
        return pod.isReady()
                ? "Get its other pods ready first: they have used up what the budget allows."
                : "Get its pods ready, or set the budget's unhealthyPodEvictionPolicy to AlwaysAllow, which lets pods go that are not ready anyway.";
    }
}
