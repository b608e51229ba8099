package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import java.lang.annotation.Target;
import java.util.List;

/** Lack of room, by whether other pods could make way. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
public enum RoomConstraint implements PlacementRemedy {
    /** The node would be too small even if it were empty. */
    SIZE(Nature.RULE, List.of(RoomReason.Insufficient.class)),
    POD_COUNT(Nature.ROOM, List.of(RoomReason.TooManyPods.class), "Too many pods"),
    ROOM(Nature.ROOM, List.of(RoomReason.Insufficient.class), "Insufficient ");

    private final Scope scope;

    RoomConstraint(Nature nature, List<Class<? extends NodeReason>> reasons, String... phrases) {
        this.scope = new Scope(nature, reasons, phrases);
    }

    @Override
    public Scope scope() {
        return scope;
    }

    @Override
    public boolean covers(Cluster cluster, NodeReason reason) {
        return scope.reasons().contains(reason.getClass()) && reason.liftedByEviction() == (this != SIZE);
    }

    @Override
    public Explanation explain(Funnel funnel) {
        RoomExplanation explanation = new RoomExplanation(funnel);
        return this == POD_COUNT ? explanation.podCount() : explanation.resources(this);
    }

    @Override
    public List<Move> moves(Target target, NodeReason reason) {
        if (!(reason instanceof RoomReason.Insufficient lack)) {
            return List.of();
        }
        // The nodes that would have nothing against the pod but its size, once this group's other reasons are answered.
        List<NodeGroup> candidates = target.obstacle().nodes().stream()
                .filter(other -> other.reasons().stream()
                        .allMatch(each -> each instanceof RoomReason.Insufficient
                                || target.group().reasons().contains(each)))
                .toList();
        return new RequestMoves(
                        target.situation(), target.template(), target.obstacle().pod(), lack.resource())
                .toFit(NodeGroup.names(target.situation().cluster().nodes(), candidates));
    }
}
