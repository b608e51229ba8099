package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.List;

/** Lets a deleted claim go once no pod on a node uses it, and a deleted volume once it is not Bound. */
public final class Protection extends NamedController implements Guarantor {
    /** The pods that keep a deleted claim. One that has finished still does; one without a node does not. */
    public static List<Pod> holders(Cluster cluster, PersistentVolumeClaim claim) {
        return cluster.podsUsing(claim.key()).stream()
                .filter(pod -> pod.hasNode() && (namesDirectly(pod, claim) || ownsAndRuns(pod, claim)))
                .toList();
    }

    private static boolean namesDirectly(Pod pod, PersistentVolumeClaim claim) {
        return pod.spec().volumes().stream()
                .anyMatch(volume -> !volume.isEphemeral() && claim.name().equals(volume.claimName(pod.name())));
    }

    /** Else a pod that is deleted in the foreground and its ephemeral claim would wait for each other. */
    private static boolean ownsAndRuns(Pod pod, PersistentVolumeClaim claim) {
        return claim.isControlledBy(pod) && pod.metadata().number("deletionGracePeriodSeconds", -1) != 0;
    }

    public Protection() {
        super("protection-controller", Kinds.CLAIM, Kinds.VOLUME, Kinds.POD);
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(queue.cluster().list(Kinds.CLAIM), KubeObject::isTerminating);
        queue.enqueueAll(queue.cluster().list(Kinds.VOLUME), KubeObject::isTerminating);
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        KubeObject object = change.latest();
        if (object instanceof Pod pod) {
            if (change.isRemoval() || pod.isTerminating()) {
                pod.claimKeys().forEach(queue::enqueue);
            }
        } else if (object.isTerminating()) {
            queue.enqueue(object.key());
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        KubeObject object = cluster.get(key);
        if (object == null || !object.isTerminating()) {
            return;
        }
        if (object instanceof PersistentVolume volume && !volume.phase().equals(Bindings.BOUND)) {
            api.edit(volume.key(), Metadata.withoutFinalizers(PersistentVolume.PROTECTION_FINALIZER::equals));
        } else if (object instanceof PersistentVolumeClaim claim
                && cluster.coverage().knows(Kinds.POD, claim.namespace())
                && holders(cluster, claim).isEmpty()) {
            api.edit(claim.key(), Metadata.withoutFinalizers(PersistentVolumeClaim.PROTECTION_FINALIZER::equals));
        }
    }
}
