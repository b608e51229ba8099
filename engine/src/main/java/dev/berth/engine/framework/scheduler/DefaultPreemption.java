package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Resident;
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
        boolean mayFindVictims =
                !hopeful.isEmpty() && nodes.mayHoldPodsBelow(state.spec().priority());
        Victims.Candidate best = mayFindVictims ? search(hopeful, firstOf.applyAsInt(hopeful.cardinality())) : null;
        if (best != null) {
            state.knows(Kinds.DISRUPTION_BUDGET);
            return new Preemption.Evicts(
                    best.node(), best.victims().stream().map(Resident::pod).toList(), best.budgetViolations());
        }
        Histogram complaints = new Histogram();
        int[] withVictims =
                mayFindVictims ? hopeful.stream().filter(this::hasVictims).toArray() : new int[0];
        for (int node : withVictims) {
            filters.countRejection(node, victims.withoutAll(node), complaints);
        }
        int notHelpful = nodes.size() - hopeful.cardinality();
        int noVictims = hopeful.cardinality() - withVictims.length;
        complaints.add("Preemption is not helpful for scheduling", notHelpful);
        complaints.add("No preemption victims found for incoming pod", noVictims);
        return new Preemption.Useless(notHelpful, noVictims, withVictims.length, complaints.sentence(nodes.size()));
    }

    /** Goes round the nodes once, after passing over so many. */
    private Victims.@Nullable Candidate search(BitSet among, int skipped) {
        int count = among.cardinality();
        int enough = Math.max(FEWEST_CANDIDATES, count * CANDIDATE_PERCENT / 100);
        int node = lastOfFirst(skipped, among);
        Victims.Candidate best = null;
        int found = 0;
        for (int i = 0; i < count && (best == null || best.budgetViolations() > 0 || found < enough); i++) {
            node = among.nextSetBit(node + 1 < among.length() ? node + 1 : 0);
            Victims.Candidate candidate = hasVictims(node) ? victims.fewestOn(node) : null;
            if (candidate != null) {
                found++;
                best = best == null || candidate.harmsLessThan(best) ? candidate : best;
            }
        }
        return best;
    }

    /** The last of the first so many nodes; -1 for none. */
    private static int lastOfFirst(int count, BitSet among) {
        int node = -1;
        int left = count;
        for (long word : among.toLongArray()) {
            if (Long.bitCount(word) >= left) {
                break;
            }
            left -= Long.bitCount(word);
            node += Long.SIZE;
        }
        for (; left > 0; left--) {
            node = among.nextSetBit(node + 1);
        }
        return node;
    }

    private boolean hasVictims(int node) {
        return nodes.load(node).lowestPriority() < state.spec().priority();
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
