package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.CsiDriver;
import dev.berth.engine.core.model.CsiNode;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.StorageCapacity;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.VolumeAttachment;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.admission.StorageDefaults;
import dev.berth.engine.framework.admission.validation.ClaimRules;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.controller.Metadata;
import java.util.List;

/** The kinds of storage. */
public final class VolumeKinds {
    private static final JsonObject PENDING = JsonObject.of("phase", "Pending");

    public static final KindSpec<StorageClass> STORAGE_CLASS = KindSpec.of(Kinds.STORAGE_CLASS, Absence.TRACELESS)
            .defaults(json -> json.withDefault("reclaimPolicy", PersistentVolume.DELETE)
                    .withDefault("volumeBindingMode", "Immediate"))
            .validation(StorageRules::storageClass)
            .updateValidation((root, before) -> StorageRules.storageClassUpdate(root, before.json()));

    public static final KindSpec<CsiDriver> CSI_DRIVER = KindSpec.of(Kinds.CSI_DRIVER, Absence.TRACELESS)
            .specDefaults(StorageDefaults::driverSpec)
            .specValidation(StorageRules::driver)
            .specUpdateValidation(StorageRules::driverUpdate);

    public static final KindSpec<CsiNode> CSI_NODE = KindSpec.of(Kinds.CSI_NODE, Absence.TRACELESS)
            .specDefaults(StorageDefaults::csiNodeSpec)
            .specValidation(StorageRules::csiNode);

    /** It is published in its driver's namespace, and concerns all. */
    public static final KindSpec<StorageCapacity> STORAGE_CAPACITY = KindSpec.of(
                    Kinds.STORAGE_CAPACITY, Absence.TRACELESS)
            .reading(Read.SHARED)
            .validation(StorageRules::capacity)
            .updateValidation((root, before) -> StorageRules.capacityUpdate(root, before.json()));

    public static final KindSpec<VolumeAttachment> VOLUME_ATTACHMENT = KindSpec.of(
                    Kinds.VOLUME_ATTACHMENT, Absence.TRACED)
            .firstStatus(JsonObject.of("attached", false))
            .specValidation(StorageRules::attachment)
            .specUpdateValidation(Field::immutable);

    public static final KindSpec<PersistentVolume> VOLUME = KindSpec.of(Kinds.VOLUME, Absence.TRACELESS)
            .specDefaults(StorageDefaults::volumeSpec)
            .onCreate((cluster, volume) -> protectedBy(volume.json(), PersistentVolume.PROTECTION_FINALIZER)
                    .with("status", PENDING.with("lastPhaseTransitionTime", Times.format(cluster.now()))))
            .specValidation(VolumeRules::check)
            .specUpdateValidation(VolumeRules::checkUpdate);

    public static final KindSpec<PersistentVolumeClaim> CLAIM = KindSpec.of(Kinds.CLAIM, Absence.TRACELESS)
            .specDefaults(spec -> withSources(StorageDefaults.claimSpec(spec)))
            .onCreate((cluster, claim) -> protectedBy(claim.json(), PersistentVolumeClaim.PROTECTION_FINALIZER)
                    .with("status", PENDING))
            .specValidation(ClaimRules::check)
            .updateValidation((root, before) -> ClaimRules.checkUpdate(root.get("spec"), before));

    private VolumeKinds() {}

    /** The StorageObjectInUseProtection plugin. */
    private static JsonObject protectedBy(JsonObject json, String finalizer) {
        return Metadata.withFinalizer(finalizer).apply(json);
    }

    /** Each of a claim's two fields for its source fills in the other. The older alone may name only a claim or a snapshot. */
    private static JsonObject withSources(JsonObject spec) {
        JsonObject source = spec.object("dataSource");
        if (spec.has("dataSourceRef")) {
            return spec.object("dataSourceRef").has("namespace")
                    ? spec
                    : spec.withDefault("dataSource", spec.object("dataSourceRef"));
        }
        boolean isKnown = List.of("/PersistentVolumeClaim", "snapshot.storage.k8s.io/VolumeSnapshot")
                .contains(source.string("apiGroup") + "/" + source.string("kind"));
        return isKnown ? spec.with("dataSourceRef", source) : spec.without("dataSource");
    }
}
