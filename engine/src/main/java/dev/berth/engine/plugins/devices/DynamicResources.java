package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.ClusterEvent;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.FixedCheck;
import dev.berth.engine.framework.scheduler.PostFilterPlugin;
import dev.berth.engine.framework.scheduler.PreEnqueuePlugin;
import dev.berth.engine.framework.scheduler.QueueingHint;
import dev.berth.engine.framework.scheduler.ReservePlugin;
import dev.berth.engine.framework.scheduler.ResourceSupplier;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Preparer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The scheduler's plugin for device claims: it holds a pod until they exist, finds devices for them, and reserves those. */
public final class DynamicResources
        implements PreEnqueuePlugin,
                FilterPlugin,
                PostFilterPlugin,
                ReservePlugin,
                ResourceSupplier,
                Guarantor,
                Preparer {
    private static final ClusterEvent DEVICES = new ClusterEvent("devices", true, DynamicResources::offersDevices);
    private static final Function<CycleState, List<PodClaim>> CLAIMS =
            state -> PodClaim.allOf(state.cluster(), state.pod());
    private static final Function<CycleState, List<String>> EXTENDED =
            state -> ExtendedResources.of(state.cluster(), state.footprint());
    private static final Function<CycleState, AllocationCheck> ALLOCATION =
            state -> new AllocationCheck(state, unallocated(state), state.derive(EXTENDED));

    private static boolean isConcerned(CycleState state) {
        return !state.spec().deviceClaims().isEmpty() || !state.derive(EXTENDED).isEmpty();
    }

    /** A pod may name one claim twice. */
    private static List<PodClaim> unallocated(CycleState state) {
        Set<Key> seen = new HashSet<>();
        return state.derive(CLAIMS).stream()
                .filter(each -> each.claim() != null
                        && !each.get().isAllocated()
                        && (!each.exists() || seen.add(each.get().key())))
                .toList();
    }

    @Override
    public boolean supplies(Cluster cluster, String resource) {
        return ExtendedResources.classOf(cluster, resource) != null;
    }

    @Override
    public List<Assumption> limits(Cluster cluster, Pod pod) {
        return DeviceAssumptions.unread(cluster, pod);
    }

    @Override
    public boolean holdsBack(Cluster cluster, Pod pod) {
        return Lists.any(
                PodClaim.allOf(cluster, pod),
                each -> !each.exists() || each.get().isTerminating());
    }

    @Override
    public List<Pod> concernedBy(Change change, Cluster cluster) {
        if (change.after() instanceof Pod pod && change.before() instanceof Pod before) {
            return !pod.hasNode()
                            && !before.statusJson()
                                    .array("resourceClaimStatuses")
                                    .equals(pod.statusJson().array("resourceClaimStatuses"))
                    ? List.of(pod)
                    : List.of();
        }
        if (change.latest() instanceof ResourceClaim claim
                && change.alters(
                        ResourceClaim.KIND,
                        each -> List.of(
                                each.isAllocated(),
                                each.isTerminating(),
                                each.consumers().size() < ResourceClaim.MOST_CONSUMERS))) {
            return ClaimController.podsUsing(cluster, claim.key()).stream()
                    .filter(pod -> !pod.hasNode())
                    .toList();
        }
        return List.of();
    }

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(pod.specJson().get("resourceClaims"));
    }

    /** Replicas are alike while their own claims are. */
    @Override
    public void sign(Cluster cluster, Pod pod, List<@Nullable Object> signature) {
        sign(pod, signature);
        for (PodClaim each : PodClaim.allOf(cluster, pod)) {
            ResourceClaim claim = each.claim();
            if (claim != null && each.isFromTemplate()) {
                signature.add(
                        claim.isAllocated() || claim.isTerminating()
                                ? claim.key()
                                : List.of(each.exists(), claim.specJson()));
            }
        }
    }

    @Override
    public List<QueueingHint> hints() {
        return List.of(new QueueingHint(
                DEVICES,
                pod -> !pod.spec().deviceClaims().isEmpty()
                        || !Footprint.askedBy(pod.spec()).others().isEmpty()));
    }

    private static boolean offersDevices(Change change) {
        KubeObject object = change.latest();
        if (change.before() instanceof ResourceClaim before) {
            return before.isAllocated()
                    && !(change.after() instanceof ResourceClaim after
                            && after.results().equals(before.results()));
        }
        return object instanceof ResourceSlice || object instanceof DeviceClass || object instanceof DeviceTaintRule;
    }

    @Override
    public int mostRefused(CycleState state, Arrivals arrivals) {
        if (!isConcerned(state)) {
            return 0;
        }
        return state.derive(EXTENDED).isEmpty()
                        && limits(state.cluster(), state.pod()).isEmpty()
                ? Exhaustion.mostNodes(state, arrivals)
                : state.nodes().size();
    }

    @Override
    public void workAhead(Cluster cluster) {
        cluster.list(DeviceClass.KIND).forEach(each -> each.selectors().forEach(Selectors::fault));
    }

    @Override
    public List<Check> prepare(CycleState state) {
        if (!isConcerned(state) || !limits(state.cluster(), state.pod()).isEmpty()) {
            return List.of();
        }
        List<Check> checks = new ArrayList<>(List.of(state.derive(ALLOCATION)));
        for (PodClaim each : state.derive(CLAIMS)) {
            refuseUnusable(each, state);
            NodeSelector reach = each.exists() ? each.get().reach() : null;
            if (reach != null) {
                checks.add(new FixedCheck(
                        state.nodes().matching(reach),
                        "resourceclaim not available on the node",
                        node -> new DeviceShortage.Elsewhere(each)));
            }
        }
        return checks;
    }

    private static void refuseUnusable(PodClaim each, CycleState state) {
        ResourceClaim claim = each.claim();
        if (claim == null) {
            state.refuse(new DeviceReason.Missing(each));
        } else if (claim.isTerminating()) {
            state.refuse(new DeviceReason.Terminating(each));
        } else if (!claim.isAllocated()) {
            List<Refusal> refusals = each.refusals(state.cluster());
            if (!refusals.isEmpty()) {
                state.refuse(new DeviceReason.Refused(each, refusals));
            }
            claim.spec().needs().stream()
                    .filter(need -> state.cluster().get(DeviceClass.KIND, need.className()) == null)
                    .forEach(need -> state.refuse(new DeviceReason.NoClass(each, need)));
        } else if (claim.consumers().size() >= ResourceClaim.MOST_CONSUMERS && !claim.isReservedFor(state.pod())) {
            state.refuse(new DeviceReason.Full(each));
        }
    }

    @Override
    public @Nullable Remark remark(CycleState state) {
        if (!state.cluster().hasGate(FeatureGates.DYNAMIC_RESOURCE_ALLOCATION)) {
            return null;
        }
        boolean isRefused = !state.podReasons().isEmpty();
        if (isRefused && !(state.podReasons().get(0) instanceof DeviceReason)) {
            // An earlier plugin stopped the pod, so upstream fails to find this one's state.
            return new Remark("not found", true);
        }
        if (isRefused || !isConcerned(state)) {
            return new Remark("no new claims to deallocate", false);
        }
        return new Remark(
                stranded(state) == null ? "still not schedulable" : "deallocation of ResourceClaim completed", false);
    }

    /** A claim that ties the pod to some nodes, and that no other pod uses. */
    private static @Nullable ResourceClaim stranded(CycleState state) {
        return state.derive(CLAIMS).stream()
                .filter(PodClaim::exists)
                .map(PodClaim::get)
                .filter(claim -> {
                    NodeSelector reach = claim.reach();
                    return reach != null
                            && claim.consumersBesides(state.pod()).isEmpty()
                            && state.nodes().matching(reach).cardinality()
                                    < state.nodes().size();
                })
                .findFirst()
                .orElse(null);
    }

    @Override
    public void postFilter(CycleState state, Api api) {
        ResourceClaim claim = state.podReasons().isEmpty() ? stranded(state) : null;
        if (claim != null) {
            api.editStatus(claim.key(), status -> JsonObject.EMPTY);
        }
    }

    @Override
    public boolean reserve(CycleState state, int node, Api api) {
        if (!isConcerned(state)) {
            return false;
        }
        Pod pod = state.pod();
        AllocationCheck check = state.derive(ALLOCATION);
        List<Outcome.Pick> picks = check.picksOn(node);
        List<String> extended = check.extendedOn(node);
        if (!extended.isEmpty()) {
            PodClaim own = ExtendedResources.claim(state.cluster(), pod, extended);
            ResourceClaim made = api.create(own.get());
            api.editStatus(
                    pod.key(),
                    status -> status.with(
                            "extendedResourceClaimStatus", ExtendedResources.status(pod, extended, made.name())));
            reserve(
                    made,
                    picks.stream().filter(pick -> !pick.ask().claim().exists()).toList(),
                    state,
                    node,
                    api);
        }
        for (ResourceClaim claim :
                state.derive(CLAIMS).stream().map(PodClaim::get).distinct().toList()) {
            List<Outcome.Pick> own = picks.stream()
                    .filter(pick -> pick.ask().claim().get().key().equals(claim.key()))
                    .toList();
            reserve(claim, own, state, node, api);
        }
        return false;
    }

    private static void reserve(ResourceClaim claim, List<Outcome.Pick> picks, CycleState state, int node, Api api) {
        if (!claim.isAllocated()) {
            JsonObject allocation =
                    Allocations.of(api.cluster(), claim, picks, state.nodes().node(node));
            api.edit(claim.key(), Metadata.withFinalizer(ResourceClaim.FINALIZER));
            api.editStatus(
                    claim.key(),
                    status -> ResourceClaim.reserving(JsonObject.of("allocation", allocation), state.pod()));
        } else if (!claim.isReservedFor(state.pod())) {
            api.editStatus(claim.key(), status -> ResourceClaim.reserving(status, state.pod()));
        }
    }

    @Override
    public Cluster released(Cluster cluster, Pod pod) {
        Cluster after = cluster;
        for (Key key : ClaimController.claimsOf(pod)) {
            if (after.get(key) instanceof ResourceClaim claim && claim.isReservedFor(pod)) {
                after = after.with(
                        new ResourceClaim(claim.json().with("status", claim.statusFor(claim.consumersBesides(pod)))));
            }
        }
        return after;
    }

    @Override
    public Progress progress(Cluster cluster, Pod pod, Node node) {
        return Progress.DONE;
    }

    @Override
    public String failure(CycleState state) {
        return "";
    }

    @Override
    public boolean mayEndFailures(Change change) {
        return false;
    }

    @Override
    public List<Pod> waitingFor(Change change, Cluster cluster) {
        return List.of();
    }
}
