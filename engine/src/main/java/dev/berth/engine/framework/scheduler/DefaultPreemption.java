package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Resident;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the node on which the least harmful evictions make room. */
public final class DefaultPreemption {
    public static final String CONDITION = "DisruptionTarget";
    public static final String REASON = "PreemptionByScheduler";

    static final int FEWEST_CANDIDATES = 100;
    static final int CANDIDATE_PERCENT = 10;

    private final CycleState state;
    private final Filters filters;
    private final NodeTable nodes;
    private final Victims victims;

    public DefaultPreemption(CycleState state, Filters filters) {
        this.state = state;
        this.filters = filters;
        this.nodes = state.nodes();
        this.victims = new Victims(state, filters);
    }

    /**
     * Like upstream, it stops looking once it has enough candidates.
     *
     * @param hopeful the nodes whose rejection may yield to eviction
     * @param firstOf picks where among that many nodes the search starts
     */
    public Preemption plan(BitSet hopeful, IntUnaryOperator firstOf) {
        // A scheduler that had every node to choose from might evict others, or none.
        if (!state.profile().preempts()
                || !state.cluster().coverage().witnesses().isEmpty()) {
            return new Preemption.Disabled();
        }
        if (!state.spec().mayPreempt()) {
            return new Preemption.Never();
        }
        int nominated = nodes.indexOf(state.pod().nominatedNodeName());
        if (nominated >= 0
                && hopeful.get(nominated)
                && nodes.load(nominated).residents().stream().anyMatch(this::isLeavingVictim)) {
            return new Preemption.AwaitsVictims(state.pod().nominatedNodeName());
        }
        int[] withVictims = withVictims(hopeful);
        int enough = Math.max(FEWEST_CANDIDATES, hopeful.cardinality() * CANDIDATE_PERCENT / 100);
        Preemption.Evicts best =
                withVictims.length == 0 ? null : search(withVictims, firstOf.applyAsInt(withVictims.length), enough);
        if (best != null) {
            state.knows(Kinds.DISRUPTION_BUDGET);
            return best;
        }
        Histogram complaints = new Histogram();
        for (int node : withVictims) {
            filters.countRejection(node, victims.withoutAll(node), complaints);
        }
        int notHelpful = nodes.size() - hopeful.cardinality();
        int noVictims = hopeful.cardinality() - withVictims.length;
        complaints.add("Preemption is not helpful for scheduling", notHelpful);
        complaints.add("No preemption victims found for incoming pod", noVictims);
        return new Preemption.Useless(notHelpful, noVictims, withVictims.length, complaints.sentence(nodes.size()));
    }

    private int[] withVictims(BitSet hopeful) {
        int priority = state.spec().priority();
        int[] found = new int[nodes.mayHoldPodsBelow(priority) ? hopeful.cardinality() : 0];
        int count = 0;
        for (int node = hopeful.nextSetBit(0); node >= 0 && found.length > 0; node = hopeful.nextSetBit(node + 1)) {
            if (nodes.load(node).lowestPriority() < priority) {
                found[count++] = node;
            }
        }
        return Arrays.copyOf(found, count);
    }

    private Preemption.@Nullable Evicts search(int[] among, int first, int enough) {
        Victims.Candidate best = null;
        int found = 0;
        for (int i = 0; i < among.length && (best == null || best.budgetViolations() > 0 || found < enough); i++) {
            int node = among[(first + i) % among.length];
            NodeLoad cleared = victims.withoutAll(node);
            if (filters.admits(node, cleared)) {
                Victims.Candidate candidate = victims.fewestOn(node, cleared);
                found++;
                best = best == null || candidate.harmsLessThan(best) ? candidate : best;
            }
        }
        return best == null
                ? null
                : new Preemption.Evicts(
                        nodes.name(best.node()),
                        best.victims().stream().map(Resident::pod).toList(),
                        best.budgetViolations());
    }

    private boolean isLeavingVictim(Resident resident) {
        Condition disruption = resident.pod().condition(CONDITION);
        return resident.priority() < state.spec().priority()
                && resident.pod().isTerminating()
                && disruption != null
                && disruption.isTrue()
                && disruption.reason().equals(REASON);
    }
}
