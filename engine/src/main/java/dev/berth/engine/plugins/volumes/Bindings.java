package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.framework.controller.Api;
import org.jspecify.annotations.Nullable;

/** The writes that join a volume and a claim, or part them. */
public final class Bindings {
    static final String COMPONENT = "persistentvolume-controller";
    static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";
    static final String AVAILABLE = "Available";
    static final String BOUND = "Bound";
    static final String RELEASED = "Released";
    static final String FAILED = "Failed";

    private Bindings() {}

    /** Promises the volume to the claim, as the scheduler does for a claim that waits for its consumer. */
    public static void reserve(PersistentVolume volume, PersistentVolumeClaim claim, Api api) {
        ClaimReference holder = volume.claimRef();
        if (holder == null || !holder.uid().equals(claim.uid())) {
            JsonObject reference = claim.reference().with("resourceVersion", claim.resourceVersion());
            api.edit(
                    volume.key(),
                    json -> (holder == null ? annotated(json, BOUND_BY_CONTROLLER, "yes") : json)
                            .withIn("spec", "claimRef", reference));
        }
    }

    /** Has the claim's volume provisioned for that node. */
    public static void selectNode(PersistentVolumeClaim claim, String node, Api api) {
        api.edit(claim.key(), json -> annotated(json, PersistentVolumeClaim.SELECTED_NODE_ANNOTATION, node));
    }

    /** Whichever side did not already name the other is marked as bound by the controller. */
    static void bind(PersistentVolume volume, PersistentVolumeClaim claim, Api api) {
        reserve(volume, claim, api);
        setPhase(volume, BOUND, null, api);
        api.edit(claim.key(), json -> {
            JsonObject marked = claim.volumeName().isEmpty() ? annotated(json, BOUND_BY_CONTROLLER, "yes") : json;
            return annotated(marked, PersistentVolumeClaim.BIND_COMPLETED_ANNOTATION, "yes")
                    .withIn("spec", "volumeName", volume.name());
        });
        api.editStatus(claim.key(), status -> {
            JsonObject bound = status.with("accessModes", volume.accessModes()).with("phase", BOUND);
            return claim.phase().equals(BOUND)
                    ? bound
                    : bound.with("capacity", volume.specJson().object("capacity"))
                            .with(
                                    "currentVolumeAttributesClassName",
                                    volume.specJson().get("volumeAttributesClassName"));
        });
    }

    /** A reservation that the user wrote stays, for the next claim of that name. */
    static void unbind(PersistentVolume volume, Api api) {
        boolean isUsers = !volume.annotations().has(BOUND_BY_CONTROLLER);
        api.edit(
                volume.key(),
                json -> annotated(json, BOUND_BY_CONTROLLER, null)
                        .edit(
                                "spec",
                                spec -> spec.with(
                                        "claimRef",
                                        isUsers ? spec.object("claimRef").without("uid") : null)));
        setPhase(volume, AVAILABLE, null, api);
    }

    static void setPhase(PersistentVolume volume, String phase, @Nullable String message, Api api) {
        api.editStatus(
                volume.key(),
                status -> status.string("phase").equals(phase)
                        ? status
                        : status.with(
                                        "lastPhaseTransitionTime",
                                        Times.format(api.cluster().now()))
                                .with("message", message)
                                .with("phase", phase));
    }

    /** Null removes the annotation. */
    static JsonObject annotated(JsonObject object, String key, @Nullable String value) {
        return object.edit(
                "metadata",
                metadata -> metadata.withNonEmpty(
                        "annotations", metadata.object("annotations").with(key, value)));
    }
}
