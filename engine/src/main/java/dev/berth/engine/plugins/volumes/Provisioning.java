package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import java.util.List;

/** What a provisioner makes of a claim: whether it can, and the volume. No real storage is touched. */
final class Provisioning {
    private Provisioning() {}

    static Answer gives(Cluster cluster, String provisioner, String accessMode, String volumeMode) {
        Driver driver = Drivers.of(cluster).get(provisioner);
        Answer listed = driver == null ? Answer.UNKNOWN : driver.gives(accessMode, volumeMode);
        if (cluster.coverage().simulated()) {
            boolean isGiven = !accessMode.equals(PersistentVolumeClaim.READ_WRITE_MANY)
                    || soundsShared(provisioner)
                    || listed == Answer.YES;
            return isGiven ? Answer.YES : Answer.NO;
        }
        if (listed == Answer.YES
                || (listed == Answer.UNKNOWN && accessMode.equals(PersistentVolumeClaim.READ_WRITE_ONCE))) {
            return Answer.YES;
        }
        for (Key key : cluster.keys(Index.VOLUMES_BY_SUPPLY, new Index.Supply(provisioner, accessMode))) {
            if (cluster.get(key) instanceof PersistentVolume volume
                    && (driver == null || volume.volumeMode().equals(volumeMode))) {
                return Answer.YES;
            }
        }
        return listed;
    }

    /** All that an empty cluster knows of an unlisted driver is its name. */
    static boolean soundsShared(String provisioner) {
        return provisioner.contains("nfs") || provisioner.contains("efs") || provisioner.contains("file");
    }

    static String volumeName(PersistentVolumeClaim claim) {
        return "pvc-" + claim.uid();
    }

    /** @param pins the labels that a node must have to reach the volume */
    static PersistentVolume volume(
            PersistentVolumeClaim claim, StorageClass storageClass, String provisioner, List<Requirement> pins) {
        String name = volumeName(claim);
        JsonObject spec = JsonObject.of("accessModes", claim.accessModes(), "volumeMode", claim.volumeMode())
                .with(
                        "capacity",
                        JsonObject.of(Resources.STORAGE, claim.request().toString()))
                .with("claimRef", claim.reference())
                .with("persistentVolumeReclaimPolicy", storageClass.reclaimPolicy())
                .with("storageClassName", storageClass.name())
                .with("volumeAttributesClassName", claim.specJson().get("volumeAttributesClassName"));
        spec = provisioner.equals(ProvisionerHealth.LOCAL_PATH)
                ? spec.with("hostPath", JsonObject.of("path", "/opt/local-path-provisioner/" + name))
                : spec.with("csi", JsonObject.of("driver", provisioner, "volumeHandle", name));
        if (!pins.isEmpty()) {
            JsonObject term = JsonObject.of(
                    "matchExpressions", pins.stream().map(Requirement::toJson).toList());
            spec = spec.with(
                    "nodeAffinity", JsonObject.of("required", JsonObject.of("nodeSelectorTerms", List.of(term))));
        }
        return Kinds.VOLUME.view(Bindings.annotated(
                Kinds.VOLUME.skeleton("", name).with("spec", spec),
                PersistentVolume.PROVISIONED_BY_ANNOTATION,
                provisioner));
    }
}
