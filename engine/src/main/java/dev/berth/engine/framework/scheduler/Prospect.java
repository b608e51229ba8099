package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What the filters that read only their signature leave open to a pod, and so to all that have its {@linkplain PodShape#needs needs}. */
enum Prospect {
    /** Some node may take it, at once or after evictions. */
    OPEN,
    /** It waits for other pods to leave. */
    FULL,
    /** No pod's leaving would help it. */
    HOPELESS;

    static Prospect of(Cluster cluster, Pod pod) {
        CycleState state = new CycleState(cluster, pod, List.of());
        NodeTable nodes = state.nodes();
        List<Check> checks = new ArrayList<>();
        BitSet open = nodes.all();
        BitSet hopeful = nodes.all();
        for (FilterPlugin plugin : state.profile().filters()) {
            for (Check check : plugin.readsOnlyItsSignature() ? plugin.prepare(state) : List.<Check>of()) {
                checks.add(check);
                BitSet failing = Filters.failing(check, hopeful, nodes);
                if (!failing.isEmpty()) {
                    open.andNot(failing);
                    hopeful.andNot(check.beyondEviction(failing));
                }
            }
        }
        if (hopeful.isEmpty()) {
            return HOPELESS;
        }
        if (nodes.mayHoldPodsBelow(pod.spec().priority())) {
            return OPEN;
        }
        new Nominees(state).narrow(open, checks);
        return open.isEmpty() ? FULL : OPEN;
    }
}
