package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

public final class Pod extends KubeObject {
    public static final String RESIZE_PENDING = "PodResizePending";

    private static final String MIRROR_ANNOTATION = "kubernetes.io/config.mirror";

    private final PodSpec spec;
    private final String nodeName;
    private final boolean hasNode;
    private final String phase;

    private final boolean isReady;
    private final boolean awaitsResize;

    // Made on first use. A race only repeats the work.
    private @Nullable List<String> claimNames;

    Pod(JsonObject json) {
        super(Kinds.POD, json);
        this.spec = new PodSpec(specJson());
        // Every index asks for these, and each walk down a large cluster's trees misses the processor's cache.
        this.nodeName = spec.nodeName();
        this.hasNode = !nodeName.isEmpty();
        this.phase = statusJson().string("phase", "Pending");
        this.isReady = is("Ready");
        this.awaitsResize = condition(RESIZE_PENDING) != null;
    }

    public PodSpec spec() {
        return spec;
    }

    public String nodeName() {
        return nodeName;
    }

    public boolean hasNode() {
        return hasNode;
    }

    /** The node on which preemption has reserved room for it, or empty. */
    public String nominatedNodeName() {
        return statusJson().string("nominatedNodeName");
    }

    public String phase() {
        return phase;
    }

    /** A finished pod holds no room on its node and no compute quota. */
    public boolean isFinished() {
        String phase = phase();
        return phase.equals("Succeeded") || phase.equals("Failed");
    }

    /** Whether it has succeeded, and no finalizer says that anyone has yet to take note. */
    public boolean isSpent() {
        return phase.equals("Succeeded") && metadata().array("finalizers").isEmpty();
    }

    /** Whether its controller counts it as a replica. */
    public boolean isActive() {
        return !isFinished() && !isTerminating();
    }

    public boolean isReady() {
        return isReady;
    }

    /** Whether its kubelet has yet to grant a resize. */
    public boolean awaitsResize() {
        return awaitsResize;
    }

    /** The API server's copy of a static pod, which a kubelet runs from a file. */
    public boolean isMirror() {
        return annotations().has(MIRROR_ANNOTATION);
    }

    public @Nullable Instant startedAt() {
        return Times.parse(statusJson().string("startTime"));
    }

    public List<ContainerStatus> containerStatuses() {
        return statusJson().array("containerStatuses").map(ContainerStatus::new);
    }

    public List<ContainerStatus> initContainerStatuses() {
        return statusJson().array("initContainerStatuses").map(ContainerStatus::new);
    }

    /** Those of the init containers first. */
    public List<ContainerStatus> allContainerStatuses() {
        return Lists.concat(initContainerStatuses(), containerStatuses());
    }

    /** Why it is in its phase, such as Evicted; mostly empty. */
    public String reason() {
        return statusJson().string("reason");
    }

    public String message() {
        return statusJson().string("message");
    }

    /** The claims that it mounts, generic ephemeral ones included. */
    public List<String> claimNames() {
        List<String> known = claimNames;
        if (known == null) {
            List<String> names = new ArrayList<>(0);
            JsonArray volumes = specJson().array("volumes");
            for (int i = 0; i < volumes.size(); i++) {
                String claim =
                        volumes.get(i) instanceof JsonObject volume ? new PodVolume(volume).claimName(name()) : null;
                if (claim != null) {
                    names.add(claim);
                }
            }
            known = List.copyOf(names);
            claimNames = known;
        }
        return known;
    }

    /** The same pod, before it had a node. */
    public Pod withoutNode() {
        return Kinds.POD.view(json().withIn("spec", "nodeName", null));
    }

    /** What it holds on a node and in a quota. */
    public Resources requests() {
        return spec.requests(this::heldBy);
    }

    /** The same for limits, as a quota counts them. */
    public Resources limits() {
        return spec.limits(container -> duringResize(container, container.limits(), ContainerStatus::appliedLimits));
    }

    public Resources heldBy(Container container) {
        return duringResize(container, container.requests(), ContainerStatus::granted);
    }

    /** Whether {@link #heldBy} is what the container's spec requests, as it is outside a resize. */
    public boolean holdsAsAsked(Container container) {
        return reported(container, ContainerStatus::granted) == null
                || heldBy(container).equals(container.requests());
    }

    /** Until a resize is over, a container holds the larger of what it asks for and what it has. */
    private Resources duringResize(
            Container container, Resources asked, Function<ContainerStatus, @Nullable Resources> actual) {
        Resources held = reported(container, actual);
        if (held == null) {
            return asked;
        }
        Condition resize = condition(RESIZE_PENDING);
        return resize != null && resize.reason().equals("Infeasible") ? held : asked.max(held);
    }

    /** Null if its status says nothing of that, or if it cannot be resized. */
    private @Nullable Resources reported(Container container, Function<ContainerStatus, @Nullable Resources> actual) {
        if (container.isInit() && !container.isSidecar()) {
            return null;
        }
        JsonArray statuses = statusJson().array(container.isInit() ? "initContainerStatuses" : "containerStatuses");
        for (int i = 0; i < statuses.size(); i++) {
            if (statuses.get(i) instanceof JsonObject json) {
                ContainerStatus status = new ContainerStatus(json);
                Resources held = actual.apply(status);
                if (held != null && status.name().equals(container.name())) {
                    return held;
                }
            }
        }
        return null;
    }

    /** The node that it is on, or is pinned to as a DaemonSet's pods are; empty if it names none. */
    public String intendedNode() {
        NodeSelector required = hasNode() ? null : spec().affinity().requiredNodes();
        if (required != null) {
            for (NodeSelector.Term term : required.terms()) {
                for (Requirement field : term.onFields()) {
                    if (field.operator() == Requirement.Operator.IN
                            && field.values().size() == 1) {
                        return field.values().get(0);
                    }
                }
            }
        }
        return nodeName();
    }

    /** Its IP address; empty until it has one. */
    public String address() {
        return statusJson().string("podIP");
    }

    public String restartPolicy() {
        return specJson().string("restartPolicy", "Always");
    }

    public List<Key> claimKeys() {
        List<String> names = claimNames();
        return names.isEmpty()
                ? List.of()
                : names.stream().map(name -> Kinds.CLAIM.key(namespace(), name)).toList();
    }

    public @Nullable ContainerStatus statusOf(Container container) {
        return Lists.find(
                (container.isInit() ? initContainerStatuses() : containerStatuses()),
                status -> status.name().equals(container.name()));
    }

    /** Whether its kubelet ended it for want of a resource. An eviction through the API deletes the pod instead. */
    public boolean isEvicted() {
        return phase.equals("Failed") && statusJson().string("reason").equals("Evicted");
    }

    /** As kubectl tells it, by the kind that its controller reference names. */
    public boolean isOfDaemonSet() {
        OwnerReference owner = controller();
        return owner != null && owner.key(namespace()).kind().equals(Kinds.DAEMON_SET);
    }
}
