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
        JsonObject stated = claimTemplate().object("metadata");
        JsonObject named = Kinds.CLAIM.skeleton(pod.namespace(), Objects.requireNonNull(claimName(pod.name())));
        return Kinds.CLAIM.view(named.edit(
                        "metadata",
                        metadata -> metadata.with("labels", stated.get("labels"))
                                .with("annotations", stated.get("annotations"))
                                .with(
                                        "ownerReferences",
                                        List.of(OwnerReference.controlledBy(pod).toJson())))
                .with("spec", claimTemplate().object("spec")));
    }
}
