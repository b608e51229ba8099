package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.simulation.Guarantor;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The DefaultStorageClass plugin. */
public final class DefaultStorageClass implements AdmissionPlugin, Guarantor {

    /** Of several defaults, the one created last, and then the first by name. */
    public static @Nullable StorageClass of(Cluster cluster) {
        StorageClass newest = null;
        for (StorageClass candidate : cluster.list(Kinds.STORAGE_CLASS)) {
            if (candidate.isDefault() && (newest == null || createdAt(candidate).isAfter(createdAt(newest)))) {
                newest = candidate;
            }
        }
        return newest;
    }

    @Override
    public void mutate(AdmissionRequest request) {
        if (request.kind().equals(Kinds.CLAIM) && request.operation() == AdmissionRequest.Operation.CREATE) {
            PersistentVolumeClaim claim = Kinds.CLAIM.cast(request.object());
            StorageClass fallback = claim.statedClassName() == null ? of(request.cluster()) : null;
            if (fallback != null) {
                request.replaceSpec(claim.specJson().with("storageClassName", fallback.name()));
            }
        }
    }

    private static Instant createdAt(StorageClass storageClass) {
        return Objects.requireNonNullElse(storageClass.createdAt(), Instant.EPOCH);
    }
}
