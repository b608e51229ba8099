package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.DeviceClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A claim that a pod needs.
 *
 * @param field what asks for it, under the pod's spec
 * @param declaration the object in which the user wrote its requests: its template, itself, or the pod
 * @param claim as it is, or as it will be made; null if neither it nor its template exists
 * @param resources if the scheduler makes it, the extended resource that each of its requests stands for
 */
record PodClaim(
        String field,
        String entry,
        Key declaration,
        @Nullable ResourceClaim claim,
        List<String> resources) {
    static List<PodClaim> allOf(Cluster cluster, Pod pod) {
        List<DeviceClaimReference> references = pod.spec().deviceClaims();
        List<PodClaim> claims = new ArrayList<>(references.size());
        for (int i = 0; i < references.size(); i++) {
            DeviceClaimReference reference = references.get(i);
            String name = reference.claimIn(pod);
            if (name != null && name.isEmpty()) {
                continue;
            }
            ResourceClaim claim = name == null ? null : cluster.get(ResourceClaim.KIND, pod.namespace(), name);
            Key declaration = reference.templateName().isEmpty()
                    ? ResourceClaim.KIND.key(pod.namespace(), reference.claimName())
                    : ResourceClaimTemplate.KIND.key(pod.namespace(), reference.templateName());
            if (claim == null
                    && name != null
                    && cluster.get(pod.key()) instanceof Pod stored
                    && name.equals(reference.claimIn(stored))) {
                // The claim controller remembers what it has made, and so does not replace a claim that was deleted.
                declaration = ResourceClaim.KIND.key(pod.namespace(), name);
            } else if (claim == null && cluster.get(declaration) instanceof ResourceClaimTemplate template) {
                claim = template.claimFor(pod, reference.name());
            }
            claims.add(new PodClaim("resourceClaims[" + i + "]", reference.name(), declaration, claim, List.of()));
        }
        return claims;
    }

    boolean isExtended() {
        return !resources.isEmpty();
    }

    boolean isFromTemplate() {
        return declaration.kind().equals(ResourceClaimTemplate.KIND);
    }

    boolean exists() {
        return claim != null && !claim.name().isEmpty();
    }

    ResourceClaim get() {
        return Objects.requireNonNull(claim);
    }

    /** Whether its template has been replaced since it was made. */
    boolean isOutdated(Cluster cluster) {
        return exists()
                && isFromTemplate()
                && !(cluster.get(declaration) instanceof ResourceClaimTemplate template
                        && requestsOf(template.specJson().object("spec")).equals(requestsOf(get().specJson())));
    }

    /** A place under the claim's spec, as a place in the declaration. */
    Place at(Place inSpec) {
        Place spec = isFromTemplate() ? Place.ROOT.field("spec", "spec") : Place.ROOT.field("spec");
        return new Place(Lists.concat(spec.parts(), inSpec.parts()));
    }

    /** {@code request gpu of ResourceClaimTemplate one-gpu}. */
    String name(Need need) {
        return isExtended()
                ? "its request for " + resources.get(get().spec().needs().indexOf(need))
                : "request " + need.name() + " of " + Words.named(declaration);
    }

    private static JsonArray requestsOf(JsonObject spec) {
        return DeviceKinds.defaulted(ClaimSpec.inV1(spec)).object("devices").array("requests");
    }

    /** Why admission would not let it be made; none if it exists. */
    List<Refusal> refusals(Cluster cluster) {
        if (exists()) {
            return List.of();
        }
        JsonObject named = get().json().withIn("metadata", "name", get().generateName() + "next");
        return Admission.review(cluster, new ResourceClaim(named)).refusals();
    }
}
