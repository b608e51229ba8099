package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.remedy.EditRules;
import dev.berth.engine.framework.remedy.Health;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.List;
import org.jspecify.annotations.Nullable;

record JobModel(Cluster cluster, Job workload) implements WorkloadModel, WorkloadDiagnosis.Source, EditRules {

    @Override
    public int wanted() {
        return new JobPlan(cluster, workload).wanted();
    }

    @Override
    public Size size() {
        return new Size("parallelism", workload.parallelism(), workload.completions());
    }

    @Override
    public Pod sample() {
        return JobPods.pod(workload, 0, 0);
    }

    @Override
    public @Nullable Pod replacement(Pod pod) {
        return workload.isFinished() || workload.isSuspended()
                ? null
                : JobPods.pod(workload, Math.max(0, JobPods.index(pod)), 0);
    }

    @Override
    public List<Pod> toDelete() {
        if (workload.isFinished() || JobPlan.isManagedElsewhere(workload)) {
            return List.of();
        }
        JobPlan plan = new JobPlan(cluster, workload);
        return plan.ending() == null ? plan.surplus() : plan.active();
    }

    @Override
    public List<Demand> demand() {
        JobPlan plan = new JobPlan(cluster, workload);
        return Demand.some(workload, plan.missing(), () -> plan.nextPods(1).get(0));
    }

    @Override
    public WorkloadDiagnosis diagnosis(Inquiry inquiry) {
        return new WorkloadDiagnosis() {
            @Override
            public boolean delaysPods() {
                return workload.reported("failed") > 0;
            }
        };
    }

    @Override
    public List<Edit> withNewTemplate() {
        return List.of();
    }

    @Override
    public boolean orphansPods() {
        return false;
    }

    @Override
    public boolean losesWork() {
        return workload.reported("succeeded") > 0 || Health.started(cluster, workload.key()) > 0;
    }

    @Override
    public JsonObject withoutGenerated(JsonObject manifest) {
        return workload.hasManualSelector()
                ? manifest
                : withoutUid(manifest)
                        .edit("spec", spec -> spec.without("selector").edit("template", JobModel::withoutUid));
    }

    private static JsonObject withoutUid(JsonObject object) {
        return object.editIn(
                "metadata",
                "labels",
                labels -> labels.without("controller-uid").without("batch.kubernetes.io/controller-uid"));
    }
}
