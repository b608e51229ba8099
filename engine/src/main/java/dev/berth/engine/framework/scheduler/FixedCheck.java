package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.NodeReason;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** A check that no pod's coming or going can change. */
public record FixedCheck(BitSet allowed, String complaint, IntFunction<NodeReason> reason, Supplier<List<BitSet>> ways)
        implements Check {
    public FixedCheck(BitSet allowed, String complaint, IntFunction<NodeReason> reason) {
        this(allowed, complaint, reason, List::of);
    }

    @Override
    public List<BitSet> distinctions() {
        return ways.get();
    }

    @Override
    public boolean admits(int node, NodeLoad load) {
        return allowed.get(node);
    }

    @Override
    public boolean isFixed() {
        return true;
    }

    @Override
    public NodeReason describe(int node, NodeLoad load) {
        return reason.apply(node);
    }

    @Override
    public BitSet beyondEviction(BitSet failing) {
        return failing;
    }

    @Override
    public void narrow(BitSet candidates, NodeTable nodes) {
        candidates.and(allowed);
    }
}
