package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.admission.Names;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.plugins.workloads.Numerals;

/** The pods of a Job. */
final class JobPods {
    /** Keeps a pod until its Job has counted it. */
    static final String TRACKING_FINALIZER = "batch.kubernetes.io/job-tracking";

    private static final String INDEX = "batch.kubernetes.io/job-completion-index";
    private static final String FAILURES = "batch.kubernetes.io/job-index-failure-count";
    private static final String INDEX_VARIABLE = "JOB_COMPLETION_INDEX";
    private static final int LONGEST_PREFIX = 58;

    private JobPods() {}

    static boolean isIndexed(Job job) {
        return job.specJson().string("completionMode").equals("Indexed");
    }

    static boolean isTracked(KubeObject pod) {
        return pod.finalizers().contains(TRACKING_FINALIZER);
    }

    /** -1 for a pod that has none. */
    static int index(Pod pod) {
        return (int) Math.min(Integer.MAX_VALUE, Numerals.annotated(pod, INDEX, -1));
    }

    /** How many pods of its index had failed when it was made. */
    static int earlierFailures(Pod pod) {
        return (int) Numerals.annotated(pod, FAILURES, 0);
    }

    /** The index and its failures matter only to an indexed Job. */
    static Pod pod(Job job, int index, int failures) {
        JsonObject pod = TemplatePods.from(job, job.template())
                .json()
                .edit("metadata", meta -> meta.appending("finalizers", Json.of(TRACKING_FINALIZER)));
        return Kinds.POD.view(isIndexed(job) ? indexed(job, pod, Integer.toString(index), failures) : pod);
    }

    private static JsonObject indexed(Job job, JsonObject pod, String index, int failures) {
        String stem = Names.cut(job.name(), LONGEST_PREFIX - index.length() - 2);
        String failureCount = job.countsFailuresPerIndex() ? Integer.toString(failures) : null;
        return pod.edit(
                        "metadata",
                        meta -> meta.with("generateName", stem + "-" + index + "-")
                                .withIn("labels", INDEX, index)
                                .edit(
                                        "annotations",
                                        notes -> notes.with(INDEX, index).with(FAILURES, failureCount)))
                .edit(
                        "spec",
                        spec -> spec.with("hostname", job.name() + "-" + index)
                                .editEach("initContainers", JobPods::withIndexVariable)
                                .editEach("containers", JobPods::withIndexVariable));
    }

    private static JsonObject withIndexVariable(JsonObject container) {
        if (container.objects("env").stream()
                .anyMatch(variable -> variable.string("name").equals(INDEX_VARIABLE))) {
            return container;
        }
        JsonObject field = JsonObject.of("apiVersion", "v1", "fieldPath", "metadata.labels['" + INDEX + "']");
        return container.appending(
                "env", JsonObject.of("name", INDEX_VARIABLE, "valueFrom", JsonObject.of("fieldRef", field)));
    }
}
