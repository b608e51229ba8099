package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Cordons;
import dev.berth.engine.framework.diagnosis.StalePod;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.simulation.Drain;
import dev.berth.engine.plugins.resources.RoomReason;
import dev.berth.engine.plugins.taints.KnownTaint;
import dev.berth.engine.plugins.taints.TaintReason;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What only a person can do for a pod that no node takes: mend a node, make room on one, or add some. */
public final class NodeSupply {
    public static final Remedy REMEDY = (situation, finding) -> finding.status() != Status.BLOCKED
            ? List.of()
            : Remedy.forObstacles(
                    finding, Obstacle.Unplaceable.class, obstacle -> Remedy.each(of(situation, obstacle, finding)));

    private static final int LONGEST_NEEDS = 400;

    private final Situation situation;
    private final Pod pod;
    private final List<NodeGroup> groups;
    private final long pods;

    private NodeSupply(Situation situation, Obstacle.Unplaceable obstacle, long missing) {
        this.situation = situation;
        this.pod = obstacle.pod();
        this.groups = obstacle.nodes();
        this.pods = Math.max(1, missing);
    }

    private static List<Move> of(Situation situation, Obstacle.Unplaceable obstacle, Finding finding) {
        NodeSupply supply = new NodeSupply(situation, obstacle, finding.missing());
        List<Move> mending = supply.mending();
        return !mending.isEmpty() || !finding.code().isWantOfNodes() ? mending : supply.adding();
    }

    /** A taint that stands for a node's state is not to be tolerated or removed: something else should clear it. */
    private List<Move> mending() {
        for (NodeGroup group : groups) {
            List<KnownTaint> states = group.reasons().stream()
                    .map(reason -> reason instanceof TaintReason.Untolerated taint
                            ? KnownTaint.of(situation.cluster(), taint.taint())
                            : null)
                    .filter(known -> known != null && !known.clearedBy().isEmpty())
                    .toList();
            if (!states.isEmpty() && states.size() == group.reasons().size()) {
                String nodes = Words.some(group.nodes());
                return List.of(Move.byHand(
                        "get " + nodes + " fit for pods",
                        "Find out why " + group.nodes().get(0) + " "
                                + group.reasons().get(0).describe() + ". It is cleared by "
                                + states.get(0).clearedBy() + "."));
            }
        }
        return List.of();
    }

    private List<Move> adding() {
        String room = "room for " + Words.count(pods, "pod")
                + (pod.requests().isEmpty() ? "" : " of " + Words.amounts(pod.requests()));
        if (isLostOnNewNodes()
                || !StalePod.leftovers(situation.cluster(), situation.baseline().gains(), pod)
                        .isEmpty()) {
            return List.of();
        }
        List<String> needs = needs();
        boolean isPinned = pod.spec().nodeSelector().has(Labels.HOSTNAME)
                || namesNodes(pod.spec().affinity().requiredNodes())
                || volumes().stream().anyMatch(volume -> namesNodes(volume.nodeAffinity()));
        if (isPinned) {
            return groups.stream()
                    .filter(NodeSupply::isOnlyFull)
                    .limit(1)
                    .map(group -> Words.some(group.nodes()))
                    .map(nodes -> Move.byHand(
                            "make room on " + nodes,
                            "It can run only on " + nodes + ". Stop other work there, or enlarge it, until it has "
                                    + room + "."))
                    .toList();
        }
        return List.of(Move.byHand(
                "add " + howMany(),
                "Add nodes with " + room
                        + (needs.isEmpty() ? "" : ", which meet " + Words.shortened(Words.all(needs), LONGEST_NEEDS))
                        + "."
                        + (situation.baseline().hasAutoscaler()
                                ? " The autoscaler does that if it has such a node group, and that may grow."
                                : "")));
    }

    /** A new node would stand in the zone that is barred to the pod, or be set up like those that are unfit for it. */
    private boolean isLostOnNewNodes() {
        Cordons cordons = new Cordons(situation.cluster(), groups);
        boolean barsItsZone = !volumes().isEmpty()
                && !cordons.inService().isEmpty()
                && cordons.inService().stream()
                        .allMatch(group -> group.reasons().stream().anyMatch(NodeReason::holdsForDomain));
        return barsItsZone
                || groups.stream()
                        .filter(group -> group.reasons().stream().anyMatch(TaintReason.Cordoned.class::isInstance))
                        .flatMap(group -> group.nodes().stream())
                        .anyMatch(node -> cordons.purpose(node) == Cordons.Purpose.REPLACED);
    }

    private static boolean isOnlyFull(NodeGroup group) {
        return group.reasons().stream().allMatch(reason -> reason instanceof RoomReason);
    }

    /** Counted in nodes like the nearest that is only full. A new one would run the same DaemonSets. */
    private String howMany() {
        Cluster cluster = situation.cluster();
        Resources each = pod.requests().with(Resources.PODS, Quantity.of(1));
        for (NodeGroup group : groups) {
            Node node = situation.node(group.nodes().get(0));
            List<Pod> movable = Drain.podsToEvict(cluster, node.name());
            Resources room = cluster.podsOn(node.name()).stream()
                    .filter(resident -> !resident.isFinished() && !movable.contains(resident))
                    .map(resident -> resident.requests().with(Resources.PODS, Quantity.of(1)))
                    .reduce(node.allocatable(), Resources::minus);
            long fit = each.names().stream()
                    .mapToLong(resource -> room.get(resource).fits(each.get(resource)))
                    .min()
                    .orElseThrow();
            if (fit > 0 && isOnlyFull(group)) {
                return Words.count((pods + fit - 1) / fit, "node") + " like " + node.name();
            }
        }
        return pods == 1 ? "a node that suits it" : "nodes that suit it";
    }

    private List<String> needs() {
        List<String> needs = new ArrayList<>();
        pod.spec().nodeSelector().forEach((key, value) -> needs.add(key + "=" + value));
        NodeSelector required = pod.spec().affinity().requiredNodes();
        if (required != null) {
            needs.add(required.toString());
        }
        volumes().forEach(volume -> needs.add(volume.nodeAffinity() + " (for volume " + volume.name() + ")"));
        return needs;
    }

    /** Those of its volumes that only some nodes can reach. */
    private List<PersistentVolume> volumes() {
        Cluster cluster = situation.cluster();
        return cluster.claimsOf(pod).stream()
                .flatMap(claim -> Stream.ofNullable(cluster.volumeOf(claim)))
                .filter(volume -> volume.nodeAffinity() != null)
                .toList();
    }

    private static boolean namesNodes(@Nullable NodeSelector selector) {
        return selector != null
                && selector.terms().stream()
                        .anyMatch(term -> !term.onFields().isEmpty()
                                || term.onLabels().stream()
                                        .anyMatch(each -> each.key().equals(Labels.HOSTNAME)));
    }
}
