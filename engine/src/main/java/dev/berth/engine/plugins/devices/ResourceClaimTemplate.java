package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import java.util.List;

/** From it, each pod that names it gets a claim of its own. */
final class ResourceClaimTemplate extends KubeObject {
    static final Kind<ResourceClaimTemplate> KIND = Kind.namespaced(
            "resource.k8s.io/v1", "ResourceClaimTemplate", ResourceClaimTemplate.class, ResourceClaimTemplate::new);

    /** On a claim, the entry of its pod's {@code resourceClaims} for which it was made. */
    static final String ENTRY = "resource.kubernetes.io/pod-claim-name";

    private static final int LONGEST_PREFIX = 57;

    ResourceClaimTemplate(JsonObject json) {
        super(KIND, json);
    }

    ResourceClaim claimFor(Pod pod, String entry) {
        JsonObject stated = specJson().object("metadata").only(List.of("labels", "annotations"));
        return ownedBy(
                pod,
                entry,
                stated.withIn("annotations", ENTRY, entry),
                ClaimSpec.inV1(specJson().object("spec")));
    }

    /** A claim that is yet to be created. Where its name would be too long, both parts are cut in proportion. */
    static ResourceClaim ownedBy(Pod pod, String purpose, JsonObject metadata, JsonObject spec) {
        String owner = pod.name().isEmpty() ? pod.generateName() + "next" : pod.name();
        String prefix = owner + "-" + purpose + "-";
        if (prefix.length() > LONGEST_PREFIX) {
            prefix = owner.substring(0, owner.length() * LONGEST_PREFIX / prefix.length()) + "-"
                    + purpose.substring(0, purpose.length() * LONGEST_PREFIX / prefix.length());
        }
        JsonObject reference = OwnerReference.controlledBy(pod).toJson().with("name", owner);
        JsonObject stated = metadata.with("generateName", prefix)
                .with("ownerReferences", pod.uid().isEmpty() ? null : List.of(reference));
        return new ResourceClaim(ResourceClaim.KIND
                .skeleton(pod.namespace(), "")
                .edit("metadata", own -> own.withAll(stated))
                .with("spec", spec));
    }
}
