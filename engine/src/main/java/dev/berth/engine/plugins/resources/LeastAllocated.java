package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Total;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.ScorePlugin;

/** Prefers the node with the largest share of its cpu and memory left once the pod is there. */
public final class LeastAllocated {

    private LeastAllocated() {}

    static long[] of(CycleState state, int[] nodes) {
        NodeTable table = state.nodes();
        long[] cpu = table.allocatable(Resources.CPU);
        long[] memory = table.allocatable(Resources.MEMORY);
        Footprint wanted = state.footprint();
        long[] usedCpu = state.scored(Total.SCORED_CPU, nodes);
        long[] usedMemory = state.scored(Total.SCORED_MEMORY, nodes);
        long[] scores = new long[nodes.length];
        for (int i = 0; i < nodes.length; i++) {
            int node = nodes[i];
            long sum = shareLeft(cpu[node], usedCpu[i] + wanted.scoredCpu())
                    + shareLeft(memory[node], usedMemory[i] + wanted.scoredMemory());
            scores[i] = cpu[node] != 0 && memory[node] != 0 ? sum >> 1 : sum;
        }
        return scores;
    }

    static long shareLeft(long allocatable, long requested) {
        return requested >= allocatable ? 0 : ScorePlugin.MAX * (allocatable - requested) / allocatable;
    }
}
