package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.simulation.Guarantor;

/** Makes the claim of each generic ephemeral volume. The pod owns it, so garbage collection removes it. */
public final class EphemeralClaims extends NamedController implements Guarantor {

    public EphemeralClaims() {
        super("ephemeral_volume", Kinds.POD, Kinds.CLAIM);
    }

    @Override
    public void start(WorkQueue queue) {
        queue.cluster().podsWithoutNode().forEach(pod -> enqueueIfEphemeral(pod, queue));
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.latest() instanceof Pod pod) {
            if (change.isCreation()) {
                enqueueIfEphemeral(pod, queue);
            }
        } else if (change.isRemoval()) {
            queue.cluster().podsUsing(change.key()).forEach(pod -> enqueueIfEphemeral(pod, queue));
        }
    }

    private static void enqueueIfEphemeral(Pod pod, WorkQueue queue) {
        if (Lists.any(pod.spec().volumes(), PodVolume::isEphemeral)) {
            queue.enqueue(pod.key());
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (!(api.cluster().get(key) instanceof Pod pod)
                || pod.isTerminating()
                || !api.cluster().coverage().knows(Kinds.CLAIM, pod.namespace())) {
            return;
        }
        for (PodVolume volume : pod.spec().volumes()) {
            if (volume.isEphemeral() && !provide(pod, volume, api)) {
                return;
            }
        }
    }

    private static boolean provide(Pod pod, PodVolume volume, Api api) {
        PersistentVolumeClaim wanted = volume.claimFor(pod);
        KubeObject existing = api.cluster().get(wanted.key());
        String prefix = "ephemeral volume " + volume.name() + ": ";
        if (existing == null) {
            try {
                api.create(wanted);
            } catch (ApiException refusal) {
                api.warn(pod, "FailedBinding", prefix + "create PVC " + wanted.name() + ": " + refusal.getMessage());
                throw refusal;
            }
        } else if (!existing.isControlledBy(pod)) {
            api.warn(
                    pod,
                    "FailedBinding",
                    prefix + "PVC " + pod.namespace() + "/" + wanted.name() + " was not created for pod "
                            + pod.namespace() + "/" + pod.name() + " (pod is not owner)");
            return false;
        }
        return true;
    }
}
