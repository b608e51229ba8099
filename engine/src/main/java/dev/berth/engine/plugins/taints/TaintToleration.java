package dev.berth.engine.plugins.taints;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Toleration;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.Histogram;
import dev.berth.engine.framework.scheduler.QueueingHint;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each NoSchedule and NoExecute taint of a node must be tolerated. */
public final class TaintToleration implements ScorePlugin, FilterPlugin {
    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(pod.specJson().get("tolerations"));
    }

    @Override
    public boolean readsOnlyItsSignature() {
        return true;
    }

    @Override
    public List<QueueingHint> hints() {
        return List.of();
    }

    @Override
    public List<Check> prepare(CycleState state) {
        NodeTable nodes = state.nodes();
        List<Toleration> tolerations = state.spec().tolerations();
        List<Check> checks = new ArrayList<>();
        for (Taint taint : nodes.taints()) {
            if (taint.forbidsScheduling() && !taint.isToleratedBy(tolerations)) {
                BitSet allowed = nodes.taintedWith(taint);
                if (taint.equals(NodeUnschedulable.CORDON)) {
                    // A cordoned node has been refused for this already; one reason is enough.
                    allowed.and(NodeUnschedulable.notCordoned(nodes));
                }
                allowed.flip(0, nodes.size());
                checks.add(new Tolerates(state, taint, allowed));
            }
        }
        return checks;
    }

    @Override
    public int mostRefused(CycleState state, Arrivals arrivals) {
        BitSet open = state.nodes().all();
        prepare(state).forEach(check -> check.narrow(open, state.nodes()));
        return state.nodes().size() - open.cardinality();
    }

    @Override
    public int weight() {
        return 3;
    }

    /** Prefers nodes with fewer PreferNoSchedule taints that the pod does not tolerate. */
    @Override
    public long[] score(CycleState state, int[] nodes) {
        List<BitSet> untolerated = new ArrayList<>(0);
        for (Taint taint : state.nodes().taints()) {
            if (taint.effect().equals(Taint.PREFER_NO_SCHEDULE)
                    && !taint.isToleratedBy(state.spec().tolerations())) {
                untolerated.add(state.nodes().taintedWith(taint));
            }
        }
        if (untolerated.isEmpty()) {
            return new long[] {MAX};
        }
        long[] scores = new long[nodes.length];
        for (BitSet tainted : untolerated) {
            for (int i = 0; i < nodes.length; i++) {
                scores[i] += tainted.get(nodes[i]) ? 1 : 0;
            }
        }
        ScorePlugin.scaled(scores);
        for (int i = 0; i < scores.length; i++) {
            scores[i] = MAX - scores[i];
        }
        return scores;
    }

    private record Tolerates(CycleState state, Taint taint, BitSet allowed) implements Check {
        @Override
        public boolean admits(int node, NodeLoad load) {
            return allowed.get(node);
        }

        @Override
        public void narrow(BitSet candidates, NodeTable nodes) {
            candidates.and(allowed);
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            return new TaintReason.Untolerated(taint);
        }

        @Override
        public BitSet beyondEviction(BitSet failing) {
            return failing;
        }

        @Override
        public boolean isFixed() {
            return true;
        }

        @Override
        public String complaint() {
            return "node(s) had untolerated taint(s)";
        }

        /** Older releases name the node's first such taint. */
        private String complaint(int node) {
            Taint first = state.nodes().node(node).taints().stream()
                    .filter(each -> each.forbidsScheduling()
                            && !each.isToleratedBy(state.spec().tolerations()))
                    .findFirst()
                    .orElse(taint);
            return "node(s) had untolerated taint {" + first.key() + ": " + first.value() + "}";
        }

        @Override
        public void count(BitSet failing, Histogram complaints) {
            if (state.cluster().release().isAtLeast(34)) {
                Check.super.count(failing, complaints);
            } else {
                failing.stream().forEach(node -> complaints.add(complaint(node), 1));
            }
        }
    }
}
