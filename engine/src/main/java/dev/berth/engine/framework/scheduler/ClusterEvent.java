package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.framework.controller.Change;
import java.util.List;
import java.util.function.Predicate;

/**
 * A sort of write that may help pods which did not fit. Events are constants, told apart by their names.
 *
 * @param isUrgent whether the waiting pods get their turn before newer ones. If not, they are judged together once the
 *     queue has drained, since any try of a pod may raise the event again
 */
public record ClusterEvent(String name, boolean isUrgent, Predicate<Change> isRaisedBy) {
    /** A node or a namespace came or changed, or room was given up. */
    public static final ClusterEvent ROOM = new ClusterEvent("room", true, ClusterEvent::makesRoom);

    /** A pod gave up the room that preemption had reserved for it. */
    static final ClusterEvent NOMINATION = new ClusterEvent(
            "nomination", false, change -> change.before() instanceof Pod pod && !pod.hasNode() && leaves(change));

    /** A pod came to a node or began to leave it, which matters to pods that seek or count others. */
    public static final ClusterEvent NEIGHBOURS = new ClusterEvent("neighbours", false, ClusterEvent::bringsNeighbour);

    /** The key under which the scheduler queues its answer to the event. */
    Key key() {
        return Kinds.NODE.key("", "*".concat(name));
    }

    private static boolean makesRoom(Change change) {
        if (change.latest() instanceof Node) {
            return change.alters(Kinds.NODE, node -> List.of(node.labels(), node.specJson(), node.allocatable()));
        }
        if (change.latest() instanceof Namespace) {
            return change.alters(Kinds.NAMESPACE, Namespace::labels);
        }
        return change.before() instanceof Pod pod && pod.hasNode() && leaves(change);
    }

    /** Whether a pod no longer holds the room that it held, or holds it as another pod would. */
    private static boolean leaves(Change change) {
        return change.before() instanceof Pod before
                && !roomOf(before).isEmpty()
                && !(change.after() instanceof Pod after
                        && roomOf(before).equals(roomOf(after))
                        && before.labels().equals(after.labels())
                        && Footprint.heldBy(before).equals(Footprint.heldBy(after)));
    }

    private static boolean bringsNeighbour(Change change) {
        if (!(change.after() instanceof Pod after) || roomOf(after).isEmpty() || leaves(change)) {
            return false;
        }
        return !(change.before() instanceof Pod before)
                || roomOf(before).isEmpty()
                || before.isTerminating() != after.isTerminating()
                || before.hasNode() != after.hasNode();
    }

    /** The node on which the pod holds room or has it reserved, or empty. */
    private static String roomOf(Pod pod) {
        if (pod.isFinished()) {
            return "";
        }
        return pod.hasNode() ? pod.nodeName() : pod.nominatedNodeName();
    }
}
