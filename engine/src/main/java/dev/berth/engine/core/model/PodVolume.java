package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entry of a pod's {@code spec.volumes}. */
public record PodVolume(JsonObject json) {
    public String name() {
        return json.string("name");
    }

    /** A generic ephemeral volume, whose claim is made for the pod and goes with it. */
    public boolean isEphemeral() {
        return json.has("ephemeral");
    }

    public boolean isEmptyDir() {
        return json.has("emptyDir");
    }

    public boolean isInMemory() {
        return json.object("emptyDir").string("medium").equals("Memory");
    }

    public boolean isHostPath() {
        return json.has("hostPath");
    }

    public JsonObject claimTemplate() {
        return json.at("ephemeral", "volumeClaimTemplate");
    }

    /** The claim that backs this volume in the named pod, if one does. */
    public @Nullable String claimName(String podName) {
        if (isEphemeral()) {
            return podName + "-" + name();
        }
        return json.object("persistentVolumeClaim").stringOrNull("claimName");
    }

    /** The claim that the pod gets for this ephemeral volume, before admission. */
    public PersistentVolumeClaim claimFor(Pod pod) {
        JsonObject stated = claimTemplate().object("metadata").only(List.of("labels", "annotations"));
        JsonObject claim = Kinds.CLAIM.controlledBy(pod, Objects.requireNonNull(claimName(pod.name())), stated);
        return Kinds.CLAIM.view(claim.with("spec", claimTemplate().object("spec")));
    }

    /** The entry that mounts a claim. */
    public static JsonObject ofClaim(String name, String claimName) {
        return JsonObject.of("name", name, "persistentVolumeClaim", JsonObject.of("claimName", claimName));
    }
}
