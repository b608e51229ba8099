package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Updates;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Demand;
import java.util.List;

/** A Deployment whose next step is to resize a ReplicaSet, which admission refuses. Its controller leaves no trace of that. */
public final class RefusedResizes implements SubjectExaminer {
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        if (!(subject.object() instanceof Deployment deployment) || !Demand.isKnown(cluster, deployment)) {
            return;
        }
        for (Rollout.Resize resize : new Rollout(cluster, deployment).resizes()) {
            ReplicaSet set = resize.replicaSet();
            ReplicaSet resized = Kinds.REPLICA_SET.view(set.json().withIn("spec", "replicas", resize.replicas()));
            List<Refusal> refusals = Updates.review(cluster, set, resized).refusals();
            if (!refusals.isEmpty()) {
                Explanation found = Explanation.blocked(
                        refusals.get(0).code(),
                        "its ReplicaSet may not go from " + set.replicas() + " to "
                                + Words.count(resize.replicas(), "replica") + ": "
                                + refusals.get(0).message());
                refusals.forEach(refusal -> Refusals.tell(found, set.key(), "spec.template.spec", refusal));
                ledger.add(
                        found, WorkloadDiagnosis.ROLLOUT_STUCK, Math.max(0, resize.replicas() - set.replicas()), null);
                return;
            }
        }
    }
}
