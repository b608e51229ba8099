package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a workload's controller has not deleted the pods that it wants gone, for which a rollout or a scale-down waits. */
final class SurplusPods {
    private SurplusPods() {}

    static void explain(Inquiry inquiry, Subject subject, Workload workload, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        WorkloadModel model = WorkloadModel.of(cluster, workload);
        ReplicaCounts reported = model.reported();
        if ((reported != null && !reported.hasSurplus())
                || workload.isTerminating()
                || !Demand.isKnown(cluster, workload)) {
            return;
        }
        List<Pod> surplus = model.toDelete();
        Explanation found = Lists.firstAnswer(
                surplus,
                pod -> Refusals.ofRequest(
                        inquiry,
                        PodSource.of(cluster, subject, pod),
                        Write.deletion(pod),
                        "the deletion of pod " + pod.name()));
        if (found == null && !surplus.isEmpty()) {
            found = observed(inquiry, workload);
        }
        if (found != null) {
            boolean rollsOut = subject.object() instanceof Workload top
                    && surplus.stream().anyMatch(WorkloadModel.of(cluster, top).outdated());
            Condition failure = ObservedRefusal.condition(workload);
            ledger.add(
                    found,
                    rollsOut
                            ? WorkloadDiagnosis.ROLLOUT_STUCK
                            : "cannot get rid of " + Words.count(surplus.size(), "pod"),
                    0,
                    failure == null ? null : failure.since());
        }
    }

    private static @Nullable Explanation observed(Inquiry inquiry, Workload workload) {
        ObservedRefusal observed = ObservedRefusal.ofDeletion(inquiry, workload);
        // A deletion also fails where the pod has just gone.
        if (observed == null || !observed.message().matches("(?s).*(forbidden|webhook).*")) {
            return null;
        }
        if (observed.isStale()) {
            return observed.asBackOff();
        }
        String said = Words.quote(observed.message());
        return ObservedRefusal.refused("its controller may not delete its pods: " + said)
                .observed(workload.key(), "", "is refused: " + said)
                .advise("Ask the owner of the webhook or the policy to let controllers delete these pods.");
    }
}
