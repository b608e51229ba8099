package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.NodeGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the cordons that keep a pod waiting from those that are meant to stay, and so are not its cause. */
public final class Cordons {
    private static final List<String> CONTROL_PLANE_LABELS = List.of(
            "node-role.kubernetes.io/control-plane",
            "node-role.kubernetes.io/controlplane",
            "node-role.kubernetes.io/master");

    /** Nodes that were made together register within this time of each other. */
    private static final Duration ONE_GENERATION = Duration.ofHours(1);

    public enum Purpose {
        /** Nothing shows that the node stays out of service. */
        MAINTENANCE,
        /** The user's own plan cordons or drains it. */
        PLANNED,
        CONTROL_PLANE,
        /** A node that seems to be its successor is in service, and unfit for the pod. */
        REPLACED
    }

    private final Cluster cluster;
    private final List<NodeGroup> failing;
    private @Nullable List<NodeGroup> inService;

    /** @param failing why each node refuses the pod */
    public Cordons(Cluster cluster, List<NodeGroup> failing) {
        this.cluster = cluster;
        this.failing = failing;
    }

    /** The nodes that the pod selects, and that are open to ordinary pods. */
    public List<NodeGroup> inService() {
        if (inService == null) {
            inService = failing.stream()
                    .filter(group -> group.reasons().stream()
                            .map(reason -> Constraint.of(cluster, reason).nature())
                            .allMatch(nature -> nature == Constraint.Nature.RULE || nature == Constraint.Nature.ROOM))
                    .toList();
        }
        return inService;
    }

    public Purpose purpose(String name) {
        Node node = node(name);
        if (!node.isCordoned()) {
            return Purpose.MAINTENANCE;
        }
        if (cluster.coverage().drained().contains(name)) {
            return Purpose.PLANNED;
        }
        if (isControlPlane(node) && cluster.list(Kinds.NODE).stream().anyMatch(other -> !isControlPlane(other))) {
            return Purpose.CONTROL_PLANE;
        }
        boolean isReplaced = !inService().isEmpty()
                && inService().stream().allMatch(Cordons::isUnfit)
                && inService().stream()
                        .flatMap(group -> group.nodes().stream())
                        .anyMatch(other -> succeeds(node(other), node));
        return isReplaced ? Purpose.REPLACED : Purpose.MAINTENANCE;
    }

    private static boolean isUnfit(NodeGroup group) {
        return group.reasons().stream().anyMatch(reason -> !reason.liftedByEviction());
    }

    private static boolean isControlPlane(Node node) {
        return CONTROL_PLANE_LABELS.stream().anyMatch(node.labels()::has);
    }

    /** It is for the same work, and is either of a later generation or the same model. */
    private static boolean succeeds(Node other, Node old) {
        Instant made = other.createdAt();
        Instant oldMade = old.createdAt();
        if (made == null
                || oldMade == null
                || made.isBefore(oldMade)
                || !other.devices().equals(old.devices())) {
            return false;
        }
        return made.isAfter(oldMade.plus(ONE_GENERATION))
                || (old.taints().containsAll(other.taints())
                        && Stream.of("cpu", "memory")
                                .allMatch(resource -> other.allocatable()
                                        .get(resource)
                                        .equals(old.allocatable().get(resource))));
    }

    private Node node(String name) {
        return Objects.requireNonNull(cluster.get(Kinds.NODE, name));
    }
}
