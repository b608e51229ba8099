package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.remedy.ManualRefusal;
import dev.berth.engine.framework.simulation.Guarantor;

/** What Kueue's admission webhooks do: a new Job that names a queue is suspended, and a new pod is gated. */
public final class KueueWebhook implements AdmissionPlugin, Guarantor {
    @Override
    public void mutate(AdmissionRequest request) {
        Kind<?> kind = request.kind();
        if (kind.equals(Kinds.POD)) {
            Pod pod = request.newPod();
            if (pod != null
                    && !Kueue.queueName(pod).isEmpty()
                    && request.read(Kueue::isPlayed)
                    && Kueue.standsAlone(request.object())
                    && !pod.hasNode()
                    && !Kueue.isStopped(pod)) {
                request.replaceSpec(pod.specJson().appending("schedulingGates", JsonObject.of("name", Kueue.GATE)));
            }
        } else if (kind.equals(Kinds.JOB) && request.oldObject() == null && request.read(Kueue::isPlayed)) {
            suspend(request, request.object());
        } else if (kind.equals(Kinds.DEPLOYMENT) && request.read(Kueue::isPlayed) && namesQueueAnew(request)) {
            KubeObject deployment = request.object();
            request.replaceSpec(deployment
                    .specJson()
                    .edit("template", template -> labelled(template, Kueue.queueName(deployment))));
        }
    }

    @Override
    public void validate(AdmissionRequest request) {
        if (request.kind().equals(Kinds.JOB)
                && request.oldObject() instanceof Workload before
                && request.object() instanceof Workload job
                && !job.isSuspended()
                && !Kueue.queueName(job).equals(Kueue.queueName(before))
                && Kueue.workloadOf(request.cluster(), before) != null) {
            request.refuse(ManualRefusal.forbidden(
                    "Kueue does not let the label " + Kueue.QUEUE_LABEL + " change while the Job runs",
                    "delete the Job and create it again"));
        }
    }

    private static void suspend(AdmissionRequest request, KubeObject job) {
        String queue = Kueue.queueName(job);
        if (queue.isEmpty() && request.cluster().get(LocalQueue.KIND, job.namespace(), Kueue.DEFAULT_QUEUE) != null) {
            queue = Kueue.DEFAULT_QUEUE;
        }
        if (!queue.isEmpty() && Kueue.standsAlone(job)) {
            request.replace(Kinds.JOB.view(labelled(job.json(), queue).withIn("spec", "suspend", true)));
        }
    }

    private static JsonObject labelled(JsonObject object, String queue) {
        return object.editIn("metadata", "labels", labels -> labels.with(Kueue.QUEUE_LABEL, queue));
    }

    private static boolean namesQueueAnew(AdmissionRequest request) {
        String queue = Kueue.queueName(request.object());
        KubeObject before = request.oldObject();
        return !queue.isEmpty() && (before == null || !Kueue.queueName(before).equals(queue));
    }
}
