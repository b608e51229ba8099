package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.framework.controller.Api;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Kueue stops and starts. As in Kueue, each kind has an integration of its own. */
sealed interface Queueable {
    /** Null for a kind that berth has no integration for. */
    static @Nullable Queueable of(@Nullable KubeObject object) {
        if (object instanceof Pod pod) {
            return new OfPod(pod);
        }
        return object != null && object.kind().equals(Kinds.JOB) ? new OfJob(Kinds.JOB.cast(object)) : null;
    }

    KubeObject object();

    boolean isStopped();

    boolean isFinished();

    /** Whether it gets a Workload of its own, as opposed to being part of a JobSet's, a group's or the like. */
    boolean standsAlone();

    PodSpec podSpec();

    int podCount();

    /** How many pods it can start with, where it allows fewer than all. */
    default @Nullable Integer fewestPods() {
        return null;
    }

    /** Whether Kueue would make its Workload anew. */
    default boolean hasOutgrown(QueuedWorkload workload) {
        return false;
    }

    /** How many of its pods have yet to succeed. */
    int podsToGo();

    /** {@code podSpec} has what its flavors add. */
    void start(QueuedWorkload workload, JsonObject podSpec, Api api);

    void stop(QueuedWorkload workload, Api api);

    record OfPod(Pod object) implements Queueable {
        @Override
        public boolean isStopped() {
            return object.spec().schedulingGates().contains(Kueue.GATE);
        }

        @Override
        public boolean isFinished() {
            return object.isFinished();
        }

        @Override
        public boolean standsAlone() {
            OwnerReference owner = object.controller();
            return !object.labels().has(Kueue.GROUP_LABEL)
                    && (owner == null || owner.kind().equals(Kinds.REPLICA_SET.name()));
        }

        @Override
        public PodSpec podSpec() {
            return object.spec();
        }

        @Override
        public int podCount() {
            return 1;
        }

        @Override
        public int podsToGo() {
            return 1;
        }

        @Override
        public void start(QueuedWorkload workload, JsonObject podSpec, Api api) {
            JsonObject ungated = podSpec.removing(
                    "schedulingGates", gate -> gate.string("name").equals(Kueue.GATE));
            api.edit(object.key(), json -> json.with("spec", ungated));
        }

        /** A pod cannot be gated again. */
        @Override
        public void stop(QueuedWorkload workload, Api api) {
            api.delete(object.key());
        }
    }

    record OfJob(Job object) implements Queueable {
        private static final List<String> PLACEMENT = List.of("nodeSelector", "tolerations", "affinity");

        @Override
        public boolean isStopped() {
            return object.isSuspended() && !object.isFinished();
        }

        @Override
        public boolean isFinished() {
            return object.isFinished();
        }

        @Override
        public boolean standsAlone() {
            OwnerReference owner = object.controller();
            return owner == null || owner.kind().equals(Kinds.CRON_JOB.name());
        }

        @Override
        public PodSpec podSpec() {
            return object.template().spec();
        }

        @Override
        public int podCount() {
            return Math.min(object.parallelism(), object.completions());
        }

        @Override
        public @Nullable Integer fewestPods() {
            String fewest = object.annotations().getOrEmpty("kueue.x-k8s.io/job-min-parallelism");
            return fewest.matches("[1-9][0-9]{0,8}") ? Integer.valueOf(fewest) : null;
        }

        @Override
        public boolean hasOutgrown(QueuedWorkload workload) {
            QueuedWorkload.PodSet set = workload.podSets().get(0);
            return (podCount() != set.count()
                            && workload.assignments().stream().noneMatch(given -> given.count() == podCount()))
                    || (!workload.holdsQuota()
                            && isStopped()
                            && !Kueue.queueName(object).isEmpty()
                            && !podSpec()
                                    .json()
                                    .only(PLACEMENT)
                                    .equals(set.template().spec().json().only(PLACEMENT)));
        }

        @Override
        public int podsToGo() {
            return object.completions() - object.reported("succeeded");
        }

        @Override
        public void start(QueuedWorkload workload, JsonObject podSpec, Api api) {
            int admitted = workload.assignments().stream()
                    .mapToInt(QueuedWorkload.Assignment::count)
                    .sum();
            QueuedWorkload.PodSet set = workload.podSets().get(0);
            editSuspended(podSpec, set.fewest() < set.count() ? admitted : object.parallelism(), false, api);
        }

        /** It gets back what it was before its flavors were added. */
        @Override
        public void stop(QueuedWorkload workload, Api api) {
            api.edit(object.key(), json -> json.withIn("spec", "suspend", true));
            List<String> added = List.of("nodeSelector", "tolerations");
            JsonObject original =
                    workload.podSets().get(0).template().spec().json().only(added);
            editSuspended(podSpec().json().withoutAll(added).withAll(original), object.parallelism(), true, api);
        }

        /** The API server lets a template change only in a suspended Job that has no start time. */
        private void editSuspended(JsonObject podSpec, int parallelism, boolean stays, Api api) {
            api.editStatus(object.key(), status -> status.without("startTime"));
            api.edit(
                    object.key(),
                    json -> json.edit(
                            "spec",
                            spec -> spec.withIn("template", "spec", podSpec)
                                    .with("parallelism", parallelism)
                                    .with("suspend", stays)));
        }
    }
}
