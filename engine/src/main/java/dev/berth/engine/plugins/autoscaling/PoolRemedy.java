package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.remedy.Candidates;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.plugins.affinity.SelectorMoves;
import dev.berth.engine.plugins.affinity.SelectorReason;
import dev.berth.engine.plugins.taints.TaintMoves;
import dev.berth.engine.plugins.taints.TaintReason;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Changes to a pod or to a pool, after which the pool adds a node for the pod. */
public final class PoolRemedy implements Remedy {
    private static final int MOST_POOLS = 3;

    @Override
    public List<List<Move>> candidates(Situation situation, Finding finding) {
        Template template = Template.of(situation.cluster(), situation.subject());
        Pools pools = new Pools(situation.cluster());
        return template == null || pools.all().isEmpty()
                ? List.of()
                : Remedy.forObstacles(
                        finding,
                        Obstacle.Unplaceable.class,
                        stuck -> candidates(situation, template, pools, stuck.pod()));
    }

    private static List<List<Move>> candidates(Situation situation, Template template, Pools pools, Pod pod) {
        Packing packing = pools.with(pod);
        Pod left = packing == null ? null : ScaleUps.unplaced(packing, pod);
        if (packing == null || left == null) {
            return List.of();
        }
        List<List<Move>> all = new ArrayList<>();
        for (PoolRefusal refusal :
                PoolRefusal.all(packing, left).stream().limit(MOST_POOLS).toList()) {
            if (refusal instanceof PoolRefusal.AtLimit) {
                all.addAll(Candidates.combinations(raising(situation, pools, refusal.pool(), pod)));
            } else if (refusal instanceof PoolRefusal.Halted halted) {
                all.add(List.of(Move.byHand(
                        "get " + halted.pool().title() + " to add nodes",
                        halted.halt().advice())));
            } else if (refusal instanceof PoolRefusal.Unfit unfit) {
                all.addAll(Candidates.combinations(unfit.reasons().stream()
                        .map(reason -> moves(situation, template, unfit, reason))
                        .filter(moves -> !moves.isEmpty())
                        .toList()));
            }
        }
        return all;
    }

    /** As far as the waiting pods would take the pool if it had no limits. All of them compete for what is added. */
    private static List<List<Move>> raising(Situation situation, Pools pools, Pool pool, Pod pod) {
        List<Pod> waiting = Stream.concat(pools.waiting().stream(), Stream.of(pod))
                .distinct()
                .toList();
        List<Pool> others =
                pools.all().stream().filter(other -> !other.equals(pool)).toList();
        Resources needed = new Packing(situation.cluster(), pools.all(), others, waiting)
                .nodes().stream()
                        .filter(node -> node.pool.equals(pool))
                        .map(node -> Allowances.cost(node.offer()))
                        .reduce(pool.used(), Resources::plus);
        return pool.limits().names().stream()
                .filter(resource -> needed.get(resource).exceeds(pool.limits().get(resource)))
                .map(resource -> pool.raising(resource, needed.get(resource)))
                .toList();
    }

    private static List<Move> moves(
            Situation situation, Template template, PoolRefusal.Unfit unfit, NodeReason reason) {
        Pool pool = unfit.pool();
        List<Move> moves = new ArrayList<>();
        SelectorMoves selector = new SelectorMoves(situation, template, unfit.node(), false);
        if (reason instanceof TaintReason.Untolerated taint) {
            moves.addAll(TaintMoves.of(
                    situation, template, taint.taint(), new NodeGroup(List.of(pool.title()), unfit.reasons())));
        } else if (reason instanceof SelectorReason.SelectorMismatch mismatch) {
            moves.addAll(selector.forEntry(mismatch.key(), mismatch.wanted()));
        } else if (reason instanceof SelectorReason.AffinityMismatch mismatch) {
            moves.addAll(selector.forAffinity(mismatch.unmet()));
        }
        // The node is only imagined, and cannot be labelled.
        moves.removeIf(move ->
                move.edits().stream().anyMatch(edit -> edit.object().kind().equals(Kinds.NODE)));
        List<Requirement> unmet = PoolExplanation.unmet(situation.cluster(), unfit.node(), reason);
        boolean isSlip = moves.stream().anyMatch(move -> move.cost() == Cost.CORRECTION);
        if (!isSlip
                && unmet.size() == 1
                && unmet.get(0).operator() == Requirement.Operator.IN
                && !unmet.get(0).values().isEmpty()) {
            moves.addAll(pool.allowing(
                    Requirements.normalized(unmet.get(0).key()),
                    unmet.get(0).values().get(0)));
        }
        return moves;
    }
}
