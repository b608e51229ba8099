package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.List;

/** Plays every external provisioner that is alive: it makes, expands and deletes volumes, as objects only. */
public final class Provisioners implements Controller, Guarantor {
    /** Stands for every claim that waits for a provisioner. */
    private static final Key ALL_CLAIMS = Kinds.STORAGE_CLASS.key("", "");

    @Override
    public String name() {
        return "external-provisioner";
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return kind.equals(Kinds.CLAIM)
                || kind.equals(Kinds.VOLUME)
                || kind.equals(Kinds.STORAGE_CLASS)
                || Liveness.dependsOn(kind);
    }

    @Override
    public void start(WorkQueue queue) {
        Cluster cluster = queue.cluster();
        for (PersistentVolumeClaim claim : cluster.list(Kinds.CLAIM)) {
            String provisioner = handedTo(claim);
            if (!provisioner.isEmpty()) {
                if (!cluster.coverage().simulated() && Liveness.isAlive(provisioner, queue)) {
                    Stalls.note(claim, provisioner, queue);
                }
                queue.enqueue(claim.key());
            }
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        KubeObject object = change.latest();
        if (object instanceof PersistentVolumeClaim claim) {
            if (!handedTo(claim).isEmpty()
                    || (claim.isBound() && change.alters(Kinds.CLAIM, PersistentVolumeClaim::request))) {
                queue.enqueue(claim.key());
            }
        } else if (object instanceof PersistentVolume volume) {
            if (volume.phase().equals(Bindings.RELEASED) || volume.isTerminating()) {
                queue.enqueue(volume.key());
            }
        } else if (object instanceof StorageClass) {
            if (change.isCreation()) {
                Stalls.forget(object.name(), queue);
            }
            queue.enqueue(ALL_CLAIMS);
        } else if (Liveness.observe(change, queue)) {
            queue.enqueue(ALL_CLAIMS);
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        KubeObject object = cluster.get(key);
        if (key.equals(ALL_CLAIMS)) {
            for (StorageClass storageClass : cluster.list(Kinds.STORAGE_CLASS)) {
                cluster.keys(Index.SEEKING_BY_CLASS, storageClass.name()).forEach(api::enqueue);
            }
        } else if (object instanceof PersistentVolume volume) {
            remove(volume, api);
        } else if (object instanceof PersistentVolumeClaim claim && claim.isBound()) {
            expand(claim, api);
        } else if (object instanceof PersistentVolumeClaim claim
                && !handedTo(claim).isEmpty()) {
            StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
            if (storageClass != null
                    && cluster.get(Kinds.VOLUME, Provisioning.volumeName(claim)) == null
                    && (!storageClass.waitsForConsumer()
                            || !claim.selectedNode().isEmpty())
                    && Liveness.isAlive(handedTo(claim), api)) {
                provision(claim, storageClass, api.reportingAs(handedTo(claim)));
            }
        }
    }

    private static String handedTo(PersistentVolumeClaim claim) {
        return claim.volumeName().isEmpty() && !claim.isTerminating()
                ? claim.annotations().getOrEmpty(PersistentVolumeClaim.PROVISIONER_ANNOTATION)
                : "";
    }

    private static void provision(PersistentVolumeClaim claim, StorageClass storageClass, Api api) {
        Cluster cluster = api.cluster();
        String provisioner = handedTo(claim);
        Node node = cluster.get(Kinds.NODE, claim.selectedNode());
        // Not every provisioner gives a claim back to the scheduler when its node is gone, so none is taken to.
        if (refuses(claim, api) || (node == null && !claim.selectedNode().isEmpty())) {
            return;
        }
        if (node != null) {
            api.create(
                    Provisioning.volume(claim, storageClass, provisioner, Pinning.pinsOn(cluster, provisioner, node)));
        } else if (provisioner.equals(ProvisionerHealth.LOCAL_PATH)) {
            fail(claim, because(claim, "no node was selected"), api);
        } else {
            List<List<Requirement>> choices = Pinning.choices(cluster, provisioner, storageClass);
            int choice = cluster.coverage().simulated() ? 0 : api.random(choices.size());
            api.create(Provisioning.volume(claim, storageClass, provisioner, choices.get(choice)));
        }
    }

    /** Says why, where that is known. An access mode that it may or may not give gets no volume and no error. */
    private static boolean refuses(PersistentVolumeClaim claim, Api api) {
        Stalls.Stall stall = Stalls.covering(claim, api);
        if (stall != null) {
            if (!stall.error().isEmpty()) {
                fail(claim, stall.error(), api);
            }
            return true;
        }
        for (String mode : claim.accessModes()) {
            Answer answer = Provisioning.gives(api.cluster(), handedTo(claim), mode, claim.volumeMode());
            if (answer == Answer.NO) {
                fail(claim, because(claim, "access mode " + mode + " is not supported"), api);
            }
            if (answer != Answer.YES) {
                return true;
            }
        }
        return false;
    }

    private static String because(PersistentVolumeClaim claim, String why) {
        return "failed to provision volume with StorageClass \"" + claim.className() + "\": " + why;
    }

    private static void fail(PersistentVolumeClaim claim, String message, Api api) {
        if (api.cluster().eventsAbout(claim).stream()
                .noneMatch(event -> event.isWarning() && Signs.isFrom(event, handedTo(claim)))) {
            api.warn(claim, ClaimEvents.PROVISIONING_FAILED, message);
        }
    }

    /** An empty cluster's provisioners have no resizer, so there the claim only waits. */
    private static void expand(PersistentVolumeClaim claim, Api api) {
        Cluster cluster = api.cluster();
        PersistentVolume volume = cluster.volumeOf(claim);
        Drivers.Disk disk = volume == null ? null : Drivers.of(cluster).diskOf(volume);
        if (volume == null || disk == null || !claim.request().exceeds(volume.capacity())) {
            return;
        }
        api.reportingAs("volume_expand")
                .inform(claim, "ExternalExpanding", "waiting for an external controller to expand this PVC");
        if (!cluster.coverage().simulated() && Liveness.isAlive(disk.driver(), api)) {
            JsonObject capacity =
                    JsonObject.of(Resources.STORAGE, claim.request().toString());
            api.edit(volume.key(), json -> json.withIn("spec", "capacity", capacity));
            api.editStatus(claim.key(), status -> status.with("capacity", capacity));
        }
    }

    private static void remove(PersistentVolume volume, Api api) {
        boolean isDue = volume.phase().equals(Bindings.RELEASED)
                && Reclaim.of(api.cluster(), volume) instanceof Reclaim.Deleted deleted
                && !deleted.provisioner().isEmpty()
                && Liveness.isAlive(deleted.provisioner(), api);
        if (isDue && !volume.isTerminating()) {
            api.delete(volume.key());
        } else if (volume.isTerminating()
                && !volume.phase().equals(Bindings.BOUND)
                && (isDue || isServed(volume, api))) {
            api.edit(volume.key(), Metadata.withoutFinalizers(Provisioners::isDriverFinalizer));
        }
    }

    private static boolean isServed(PersistentVolume volume, Api api) {
        Drivers.Disk disk = Drivers.of(api.cluster()).diskOf(volume);
        return disk == null || Liveness.isAlive(disk.driver(), api);
    }

    private static boolean isDriverFinalizer(String finalizer) {
        return finalizer.startsWith("external-provisioner.")
                || finalizer.startsWith("external-attacher/")
                || finalizer.equals("kubernetes.io/pv-controller");
    }
}
