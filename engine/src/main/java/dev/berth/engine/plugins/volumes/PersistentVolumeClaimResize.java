package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.remedy.ManualRefusal;
import dev.berth.engine.framework.simulation.Guarantor;

/** The PersistentVolumeClaimResize plugin: a claim grows only if its class allows it. */
public final class PersistentVolumeClaimResize implements AdmissionPlugin, Guarantor {
    @Override
    public void validate(AdmissionRequest request) {
        if (request.oldObject() instanceof PersistentVolumeClaim old
                && request.object() instanceof PersistentVolumeClaim claim
                && claim.request().exceeds(old.request())) {
            StorageClass storageClass = request.cluster().get(Kinds.STORAGE_CLASS, claim.className());
            boolean unknown = !claim.className().isEmpty() && !request.knows(Kinds.STORAGE_CLASS);
            if (!unknown && (storageClass == null || !storageClass.allowsExpansion())) {
                request.refuse(ManualRefusal.forbidden(
                        "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize",
                        "keep its size, or set allowVolumeExpansion in its class if the driver supports that"));
            }
        }
    }
}
