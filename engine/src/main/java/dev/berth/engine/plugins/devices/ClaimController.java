package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.DeviceClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Makes each pod's claims from their templates, and frees a claim's devices when its last pod has ended. */
public final class ClaimController extends NamedController implements Guarantor {

    private static final String MADE = "resourceClaimStatuses";

    public ClaimController() {
        super("resource_claim", Kinds.POD, ResourceClaim.KIND, ResourceClaimTemplate.KIND);
    }

    static List<Pod> podsUsing(Cluster cluster, Key claim) {
        return cluster.find(Kinds.POD, Index.PODS_BY_DEVICE_CLAIM, List.of(claim.namespace(), claim.name()));
    }

    /** With the one that the scheduler made for its extended resources. */
    static List<Key> claimsOf(Pod pod) {
        List<Key> keys = new ArrayList<>(0);
        for (DeviceClaimReference reference : pod.spec().deviceClaims()) {
            keys.add(ResourceClaim.KIND.key(pod.namespace(), Objects.requireNonNullElse(reference.claimIn(pod), "")));
        }
        JsonObject extended = pod.statusJson().objectOrNull("extendedResourceClaimStatus");
        if (extended != null) {
            keys.add(ResourceClaim.KIND.key(pod.namespace(), extended.string("resourceClaimName")));
        }
        return keys;
    }

    @Override
    public void start(WorkQueue queue) {
        Cluster cluster = queue.cluster();
        if (!cluster.namespacesWith(ResourceClaimTemplate.KIND).isEmpty()) {
            queue.enqueueAll(
                    cluster.podsWithoutNode(), pod -> !pod.spec().deviceClaims().isEmpty());
        }
        for (ResourceClaim claim : cluster.list(ResourceClaim.KIND)) {
            if (claim.isTerminating()
                    || remaining(cluster, claim).size() < claim.consumers().size()) {
                queue.enqueue(claim.key());
            } else if (claim.isAllocated() && claim.consumers().isEmpty()) {
                queue.enqueueAll(podsUsing(cluster, claim.key()));
            }
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.latest() instanceof Pod pod) {
            if (change.isRemoval() || isDone(pod)) {
                claimsOf(pod).forEach(queue::enqueue);
            } else if (change.isCreation() && !pod.spec().deviceClaims().isEmpty()) {
                queue.enqueue(pod.key());
            }
        } else if (change.latest() instanceof ResourceClaim claim) {
            if (claim.isAllocated() && claim.consumers().isEmpty()) {
                queue.enqueueAll(podsUsing(queue.cluster(), claim.key()));
            }
            if (claim.isTerminating()) {
                queue.enqueue(claim.key());
            }
        } else if (change.isCreation()) {
            // The pods that lack a claim are filed under no name.
            queue.enqueueAll(podsUsing(
                    queue.cluster(), ResourceClaim.KIND.key(change.key().namespace(), "")));
        }
    }

    private static boolean isDone(Pod pod) {
        return pod.isFinished() || (pod.isTerminating() && !pod.hasNode());
    }

    @Override
    public void reconcile(Key key, Api api) {
        KubeObject object = api.cluster().get(key);
        if (object instanceof ResourceClaim claim) {
            release(claim, api);
        } else if (object instanceof Pod pod
                && pod.isActive()
                && DeviceAssumptions.unread(api.cluster(), pod).isEmpty()) {
            PodClaim.allOf(api.cluster(), pod).forEach(each -> provide(pod, each, api));
        }
    }

    private static void provide(Pod pod, PodClaim each, Api api) {
        if (each.exists()) {
            if (pod.hasNode() && each.get().isAllocated() && !each.get().isReservedFor(pod)) {
                api.editStatus(each.get().key(), status -> ResourceClaim.reserving(status, pod));
            }
        } else if (each.isFromTemplate()) {
            try {
                String made = create(pod, each, api).name();
                JsonObject note = JsonObject.of("name", each.entry(), "resourceClaimName", made);
                api.editStatus(
                        pod.key(),
                        status -> status.removing(
                                        MADE, other -> other.string("name").equals(each.entry()))
                                .appending(MADE, note));
            } catch (ApiException refusal) {
                String step = each.claim() == null
                        ? "resource claim template \"" + each.declaration().name() + '"'
                        : "create ResourceClaim ";
                api.warn(
                        pod,
                        "FailedResourceClaimCreation",
                        "PodResourceClaim " + each.entry() + ": " + step + ": " + refusal.getMessage());
                throw refusal;
            }
        }
    }

    /** A dump may have been taken between the making of a claim and the note of it in the pod's status. */
    private static ResourceClaim create(Pod pod, PodClaim each, Api api) {
        for (ResourceClaim made : api.cluster().controlledBy(pod, ResourceClaim.KIND)) {
            if (each.entry().equals(made.annotations().get(ResourceClaimTemplate.ENTRY))) {
                return made;
            }
        }
        if (each.claim() == null) {
            throw new ApiException(
                    404,
                    "NotFound",
                    "resourceclaimtemplate.resource.k8s.io \""
                            + each.declaration().name() + "\" not found");
        }
        return api.create(each.get());
    }

    private static List<JsonObject> remaining(Cluster cluster, ResourceClaim claim) {
        return claim.consumers().stream()
                .filter(consumer -> {
                    Key key = claim.podOf(consumer);
                    return key == null
                            || !cluster.coverage().knows(Kinds.POD, key.namespace())
                            || (cluster.get(key) instanceof Pod pod && ResourceClaim.is(consumer, pod) && !isDone(pod));
                })
                .toList();
    }

    private static void release(ResourceClaim claim, Api api) {
        List<JsonObject> remaining = remaining(api.cluster(), claim);
        if (remaining.size() < claim.consumers().size() || (remaining.isEmpty() && claim.isTerminating())) {
            api.editStatus(claim.key(), status -> claim.statusFor(remaining));
            if (remaining.isEmpty()) {
                api.edit(claim.key(), Metadata.withoutFinalizer(ResourceClaim.FINALIZER));
            }
        }
        if (remaining.isEmpty() && api.cluster().controllerOf(claim) instanceof Pod owner && isDone(owner)) {
            api.delete(claim.key());
        }
    }
}
