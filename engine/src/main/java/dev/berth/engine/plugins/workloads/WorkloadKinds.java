package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.ControllerRevision;
import dev.berth.engine.core.model.CronJob;
import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;

/** The kinds that make pods, and their revisions. */
public final class WorkloadKinds {
    public static final KindSpec<Deployment> DEPLOYMENT = KindSpec.of(Kinds.DEPLOYMENT, Absence.TRACED)
            .specDefaults(WorkloadDefaults::deployment)
            .firstStatus(JsonObject.EMPTY)
            .specValidation(WorkloadRules::deployment)
            .specUpdateValidation(WorkloadRules::keepsSelector);

    public static final KindSpec<ReplicaSet> REPLICA_SET = KindSpec.of(Kinds.REPLICA_SET, Absence.TRACED)
            .specDefaults(WorkloadDefaults::replicaSet)
            .firstStatus(KindSpec.zeros("replicas"))
            .specValidation(WorkloadRules::replicaSet)
            .specUpdateValidation(WorkloadRules::keepsSelector);

    public static final KindSpec<StatefulSet> STATEFUL_SET = KindSpec.of(Kinds.STATEFUL_SET, Absence.TRACED)
            .specDefaults(WorkloadDefaults::statefulSet)
            .firstStatus(KindSpec.zeros("replicas", "availableReplicas"))
            .specValidation(WorkloadRules::statefulSet)
            .specUpdateValidation(WorkloadRules::statefulSetUpdate);

    public static final KindSpec<DaemonSet> DAEMON_SET = KindSpec.of(Kinds.DAEMON_SET, Absence.TRACED)
            .specDefaults(WorkloadDefaults::daemonSet)
            .onCreate((cluster, set) -> newDaemonSet(set.json()))
            .specValidation(WorkloadRules::daemonSet)
            .specUpdateValidation(WorkloadRules::keepsSelector);

    public static final KindSpec<Job> JOB = KindSpec.of(Kinds.JOB, Absence.TRACED)
            .defaults(WorkloadDefaults::job)
            .onCreate((cluster, job) ->
                    job.json().with("status", JsonObject.EMPTY).edit("spec", spec -> withSelector(spec, job)))
            .validation(JobRules::job)
            .updateValidation((root, before) -> JobRules.update(root.get("spec"), before));

    public static final KindSpec<CronJob> CRON_JOB = KindSpec.of(Kinds.CRON_JOB, Absence.TRACED)
            .specDefaults(WorkloadDefaults::cronJob)
            .firstStatus(JsonObject.EMPTY)
            .validation(JobRules::cronJob);

    public static final KindSpec<ControllerRevision> CONTROLLER_REVISION = KindSpec.of(
                    Kinds.CONTROLLER_REVISION, Absence.TRACED)
            .updateValidation(
                    (root, before) -> root.get("data").immutable(before.json().get("data")));

    private WorkloadKinds() {}

    private static JsonObject newDaemonSet(JsonObject json) {
        return json.with(
                        "status",
                        KindSpec.zeros(
                                "currentNumberScheduled",
                                "desiredNumberScheduled",
                                "numberMisscheduled",
                                "numberReady"))
                .editIn("metadata", "annotations", notes -> notes.withDefault(DaemonSet.TEMPLATE_GENERATION, "1"));
    }

    private static JsonObject withSelector(JsonObject spec, KubeObject job) {
        if (spec.bool("manualSelector")) {
            return spec;
        }
        JsonObject selected = JsonObject.of("batch.kubernetes.io/controller-uid", job.uid());
        JsonObject generated = selected.with("controller-uid", job.uid())
                .with("batch.kubernetes.io/job-name", job.name())
                .with("job-name", job.name());
        return spec.editIn("selector", "matchLabels", selected::withAll)
                .edit("template", template -> template.editIn("metadata", "labels", generated::withAll));
    }
}
