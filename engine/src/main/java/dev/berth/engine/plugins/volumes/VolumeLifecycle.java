package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Reclaimer;

/** Moves a volume through its phases as its claim comes and goes, and reclaims what Kubernetes itself reclaims. */
public final class VolumeLifecycle extends NamedController implements Reclaimer, Guarantor {
    public VolumeLifecycle() {
        super(Bindings.COMPONENT, Kinds.VOLUME, Kinds.CLAIM);
    }

    /** A Bound volume is left alone: that a dump lacks its claim is no reason to reclaim it. */
    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(
                queue.cluster().list(Kinds.VOLUME),
                volume -> volume.phase().equals("Pending")
                        || (volume.claimRef() == null && !volume.phase().equals(Bindings.AVAILABLE)));
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.latest() instanceof PersistentVolume) {
            queue.enqueue(change.key());
        } else if (change.alters(Kinds.CLAIM, PersistentVolumeClaim::volumeName)) {
            queue.cluster().keys(Index.VOLUMES_BY_CLAIM, change.key()).forEach(queue::enqueue);
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (!(api.cluster().get(key) instanceof PersistentVolume volume)) {
            return;
        }
        ClaimReference holder = volume.claimRef();
        if (holder == null || holder.uid().isEmpty()) {
            Bindings.setPhase(volume, Bindings.AVAILABLE, null, api);
        } else if (api.cluster().get(holder.key()) instanceof PersistentVolumeClaim claim && holder.refersTo(claim)) {
            follow(volume, claim, api);
        } else if (api.cluster().coverage().knows(Kinds.CLAIM, holder.namespace())) {
            release(volume, api);
        }
    }

    private static void follow(PersistentVolume volume, PersistentVolumeClaim claim, Api api) {
        if (claim.volumeName().equals(volume.name())) {
            Bindings.setPhase(volume, Bindings.BOUND, null, api);
        } else if (claim.volumeName().isEmpty()) {
            return;
        } else if (!volume.provisionedBy().isEmpty() && volume.reclaimPolicy().equals(PersistentVolume.DELETE)) {
            release(volume, api);
        } else {
            Bindings.unbind(volume, api);
        }
    }

    private static void release(PersistentVolume volume, Api api) {
        boolean hasFailed = volume.phase().equals(Bindings.FAILED);
        if (!hasFailed) {
            Bindings.setPhase(volume, Bindings.RELEASED, null, api);
        }
        Reclaim reclaim = Reclaim.of(api.cluster(), volume);
        if (reclaim instanceof Reclaim.Fails failure && !hasFailed) {
            Bindings.setPhase(volume, Bindings.FAILED, failure.message(), api);
            api.warn(volume, failure.reason(), failure.message());
        } else if (reclaim instanceof Reclaim.Scrubbed) {
            api.inform(volume, "VolumeRecycled", "Volume recycled");
            Bindings.unbind(volume, api);
        } else if (reclaim instanceof Reclaim.Deleted deleted
                && deleted.provisioner().isEmpty()) {
            api.delete(volume.key());
        }
    }

    @Override
    public boolean erases(Cluster cluster, PersistentVolume volume) {
        return Reclaim.of(cluster, volume).losesData();
    }
}
