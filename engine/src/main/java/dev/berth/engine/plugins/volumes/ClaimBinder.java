package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.finding.VolumeMismatch;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds each claim a volume, or hands it to a provisioner, and marks a claim Lost when its volume goes. */
public final class ClaimBinder extends NamedController implements Guarantor {
    private static final String LEGACY_PROVISIONER_ANNOTATION = "volume.beta.kubernetes.io/storage-provisioner";

    public ClaimBinder() {
        super(Bindings.COMPONENT, Kinds.CLAIM, Kinds.VOLUME, Kinds.STORAGE_CLASS, Kinds.POD);
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(queue.cluster().list(Kinds.CLAIM), claim -> !claim.isBound());
    }

    /** The key of a class stands for all the claims that seek a volume of it. */
    @Override
    public void observe(Change change, WorkQueue queue) {
        KubeObject object = change.latest();
        if (object instanceof Pod pod) {
            if (change.alters(Kinds.POD, Pod::hasNode)) {
                pod.claimKeys().forEach(queue::enqueue);
            }
        } else if (object instanceof PersistentVolume volume) {
            ClaimReference holder = volume.claimRef();
            queue.cluster().keys(Index.CLAIMS_BY_VOLUME, volume.name()).forEach(queue::enqueue);
            queue.enqueue(holder != null ? holder.key() : Kinds.STORAGE_CLASS.key("", volume.className()));
        } else {
            queue.enqueue(object.key());
            if (object instanceof StorageClass) {
                queue.enqueue(Kinds.STORAGE_CLASS.key("", ""));
            }
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        if (key.kind().equals(Kinds.STORAGE_CLASS)) {
            cluster.keys(Index.SEEKING_BY_CLASS, key.name()).forEach(api::enqueue);
        } else if (cluster.get(key) instanceof PersistentVolumeClaim claim) {
            PersistentVolume named = cluster.volumeOf(claim);
            if (claim.volumeName().isEmpty()) {
                seek(claim, api);
            } else if (claim.isBound()) {
                keepBound(claim, named, api);
            } else if (named != null) {
                bindToNamed(claim, named, api);
            }
        }
    }

    private static void seek(PersistentVolumeClaim claim, Api api) {
        Cluster cluster = api.cluster();
        PersistentVolume best = VolumeMatcher.of(cluster, claim).bestForBinder();
        if (best != null) {
            Bindings.bind(best, claim, api);
            return;
        }
        StorageClass byDefault = claim.statedClassName() == null ? DefaultStorageClass.of(cluster) : null;
        StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
        if (byDefault != null) {
            api.edit(claim.key(), json -> json.withIn("spec", "storageClassName", byDefault.name()));
        } else if (storageClass == null) {
            ClaimEvents.withoutClass(claim, api);
        } else if (storageClass.waitsForConsumer()
                && !claim.annotations().has(PersistentVolumeClaim.SELECTED_NODE_ANNOTATION)) {
            ClaimEvents.awaitingConsumer(claim, api);
        } else {
            handOver(claim, Drivers.of(cluster).serving(storageClass.provisioner()), api);
        }
    }

    private static void handOver(PersistentVolumeClaim claim, String provisioner, Api api) {
        if (Drivers.isBuiltIn(provisioner)) {
            ClaimEvents.withoutPlugin(claim, provisioner, api);
            return;
        }
        if (!provisioner.equals(claim.annotations().get(PersistentVolumeClaim.PROVISIONER_ANNOTATION))) {
            api.edit(
                    claim.key(),
                    json -> Bindings.annotated(
                            Bindings.annotated(json, LEGACY_PROVISIONER_ANNOTATION, provisioner),
                            PersistentVolumeClaim.PROVISIONER_ANNOTATION,
                            provisioner));
        }
        ClaimEvents.handedTo(claim, provisioner, api);
    }

    private static void bindToNamed(PersistentVolumeClaim claim, PersistentVolume volume, Api api) {
        List<VolumeMismatch> mismatches = VolumeMatcher.of(api.cluster(), claim).mismatches(volume);
        if (mismatches.isEmpty()) {
            Bindings.bind(volume, claim, api);
        } else {
            ClaimEvents.refusedBy(claim, volume, mismatches, api);
        }
    }

    private static void keepBound(PersistentVolumeClaim claim, @Nullable PersistentVolume volume, Api api) {
        if (volume == null) {
            if (api.cluster().coverage().knows(Kinds.VOLUME)) {
                lose(claim, "ClaimLost", "Bound claim has lost its PersistentVolume. Data on the volume is lost!", api);
            }
            return;
        }
        ClaimReference holder = volume.claimRef();
        if (holder != null && !holder.uid().equals(claim.uid())) {
            lose(claim, "ClaimMisbound", "Two claims are bound to the same volume, this one is bound incorrectly", api);
        } else if (holder == null
                || !claim.phase().equals(Bindings.BOUND)
                || !volume.phase().equals(Bindings.BOUND)) {
            Bindings.bind(volume, claim, api);
        }
    }

    private static void lose(PersistentVolumeClaim claim, String reason, String message, Api api) {
        if (!claim.phase().equals("Lost")) {
            api.editStatus(
                    claim.key(),
                    status -> status.without("accessModes").without("capacity").with("phase", "Lost"));
            api.warn(claim, reason, message);
        }
    }
}
