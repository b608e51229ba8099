package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.BudgetHold;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;

/**
 * Why the budgets of a pod refuse its eviction.
 *
 * @param lacksNodes whether a pod that left earlier has a successor without a node
 */
record BudgetRefusal(Cluster cluster, Pod pod, boolean lacksNodes) {
    Finding finding(Key subject, String consequence) {
        BudgetHold hold = BudgetHold.of(cluster, pod);
        Explanation found =
                hold.tell(cluster, Explanation.of(subject, Code.DRAIN_BLOCKED, Status.BLOCKED, consequence));
        if (!lacksNodes || hold.isLasting()) {
            return found.finding();
        }
        found.why("budget " + hold.budgets().get(0).name()
                        + " runs out, since a pod that it lets go finds no other node")
                .adviseInstead(
                        "Make room for its pods on other nodes, so that the budget recovers after each eviction.");
        return Elasticity.weigh(
                cluster,
                found.finding(),
                Replicas.pods(cluster, subject).stream()
                        .filter(other -> other.isActive() && !other.hasNode())
                        .toList());
    }
}
