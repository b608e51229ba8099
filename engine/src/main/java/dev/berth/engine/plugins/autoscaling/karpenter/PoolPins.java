package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Pin;
import dev.berth.engine.framework.diagnosis.RemovalExaminer;
import dev.berth.engine.framework.finding.Words;
import java.util.List;

/** The settings by which a NodePool keeps nodes that it no longer needs. */
public final class PoolPins implements RemovalExaminer {
    @Override
    public Pins in(Cluster cluster) {
        return (node, gone) -> {
            NodePool pool = cluster.get(NodePool.KIND, node.labels().getOrEmpty(NodePool.LABEL));
            if (pool == null) {
                return List.of();
            }
            String name = Words.named(pool.key());
            if (pool.isStatic()) {
                return List.of(new Pin(Pin.Reason.MINIMUM, pool.key(), name + " keeps a fixed number of nodes"));
            } else if (pool.neverConsolidates()) {
                return List.of(
                        new Pin(Pin.Reason.SCALE_DOWN_DISABLED, pool.key(), name + " has consolidateAfter: Never"));
            }
            return pool.sparesNoNode()
                    ? List.of(new Pin(Pin.Reason.BUDGET, pool.key(), name + " has a disruption budget of 0 nodes"))
                    : List.of();
        };
    }
}
