package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.model.ControllerRevision;
import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.MissingPodsExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.TemplatePods;
import org.jspecify.annotations.Nullable;

/** A StatefulSet or DaemonSet whose template admission does not let it record. Its controller stops, and leaves no trace. */
public final class RefusedRevisions implements MissingPodsExaminer, SubjectExaminer {
    @Override
    public @Nullable Explanation notCreated(Inquiry inquiry, Demand demand) {
        return refusal(inquiry, demand.creator());
    }

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        if (subject.object() instanceof Workload workload) {
            Explanation found = refusal(inquiry, workload);
            if (found != null) {
                ledger.add(found, WorkloadDiagnosis.ROLLOUT_STUCK, 0, null);
            }
        }
    }

    private static @Nullable Explanation refusal(Inquiry inquiry, Workload workload) {
        Cluster cluster = inquiry.cluster();
        ControllerRevision revision = workload instanceof StatefulSet || workload instanceof DaemonSet
                ? RevisionHistory.due(cluster, workload)
                : null;
        if (revision == null) {
            return null;
        }
        PodSource source = PodSource.of(workload, workload, TemplatePods.sample(cluster, workload));
        return Refusals.explain(inquiry, source, workload, revision, 1).stream()
                .findFirst()
                .map(found -> found.beneath(new Cause(
                        workload.key(),
                        "spec.template",
                        "does nothing until a ControllerRevision records its template")))
                .orElse(null);
    }
}
