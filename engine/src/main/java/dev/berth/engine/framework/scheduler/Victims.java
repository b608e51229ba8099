package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.Resident;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses whom to evict from one node, and weighs one node's victims against another's. */
final class Victims {
    /** @param victims the most important first
     * @param prioritySum each priority is made positive, so that a further victim never makes a node look better */
    record Candidate(
            String node,
            List<Resident> victims,
            int budgetViolations,
            long prioritySum,
            int topPriority,
            long topStartTime) {
        boolean harmsLessThan(Candidate other) {

            int order = Integer.compare(budgetViolations, other.budgetViolations);
            order = order != 0 ? order : Integer.compare(topPriority, other.topPriority);
            order = order != 0 ? order : Long.compare(prioritySum, other.prioritySum);
            order = order != 0 ? order : Integer.compare(victims.size(), other.victims.size());
            return order != 0 ? order < 0 : topStartTime > other.topStartTime;
        }
    }

    /** All that the victims on a node depend on, with them. The load has the node's nominees. */
    private record Found(
            Node node,
            NodeLoad load,
            int priority,
            List<Object> demands,
            BitSet guarded,
            @Nullable Candidate victims) {}

    private static final BitSet NONE = new BitSet(0);

    private final CycleState state;
    private final Filters filters;
    private final int priority;
    private final boolean hasBudgets;

    Victims(CycleState state, Filters filters) {
        this.state = state;
        this.filters = filters;
        this.priority = state.spec().priority();
        this.hasBudgets =
                !state.cluster().namespacesWith(Kinds.DISRUPTION_BUDGET).isEmpty();
    }

    NodeLoad withoutAll(int node) {
        NodeLoad load = state.nodes().load(node);
        NodeLoad ranked = load.mostImportant(load.size());
        int staying = 0;
        while (staying < ranked.size() && ranked.resident(staying).priority() >= priority) {
            staying++;
        }
        return load.mostImportant(staying);
    }

    /** Null if no evictions help. Each preemptor asks this of hundreds of nodes, and changes one, so a node's answer is kept. */
    @SuppressWarnings("ReferenceEquality") // A node that was not written is the same instance.
    @Nullable
    Candidate fewestOn(int node) {
        NodeLoad own = state.nodes().load(node);
        List<Check> binding = filters.bindingOn(node);
        BitSet guarded = protectedOn(node);
        List<Object> demands = new ArrayList<>(binding.size());
        for (int i = 0; i < binding.size(); i++) {
            Object demand = binding.get(i).demand();
            if (demand == null) {
                return search(node, binding, guarded);
            }
            demands.add(demand);
        }
        Node host = state.nodes().node(node);
        NodeLoad load = filters.withNominees(node);
        if (own.lastEviction() instanceof Found last
                && last.node == host
                && last.load == load
                && last.priority == priority
                && last.demands.equals(demands)
                && last.guarded.equals(guarded)) {
            return last.victims;
        }
        Candidate found = search(node, binding, guarded);
        own.remember(new Found(host, load, priority, demands, guarded, found));
        return found;
    }

    /** Puts pods back while there is room: first those that a budget protects, and the most important first. */
    private @Nullable Candidate search(int node, List<Check> binding, BitSet guarded) {
        NodeLoad cleared = withoutAll(node);
        if (!filters.passes(binding, node, cleared)) {
            return null;
        }
        NodeLoad own = state.nodes().load(node);
        NodeLoad ranked = own.mostImportant(own.size());
        // Most pods go back, so the longest run of them that does is sought from its end.
        int run = guarded.isEmpty() ? ranked.size() : guarded.nextClearBit(cleared.size());
        int spared = run;
        for (int i = 0; i < binding.size(); i++) {
            spared = binding.get(i).isMonotonic() ? spared : cleared.size();
        }
        while (spared > cleared.size() && !filters.passes(binding, node, own.mostImportant(spared))) {
            spared--;
        }
        NodeLoad load = own.mostImportant(spared);
        BitSet evicted = new BitSet();
        for (int round = 0; round < 2; round++) {
            for (int i = spared; i < ranked.size(); i++) {
                if (guarded.get(i) == (round == 0)) {
                    NodeLoad more = load.plus(ranked.resident(i));
                    if (filters.passes(binding, node, more)) {
                        load = more;
                    } else {
                        evicted.set(i);
                    }
                }
            }
        }
        List<Resident> victims = new ArrayList<>();
        long prioritySum = 0;
        for (int i = evicted.nextSetBit(0); i >= 0; i = evicted.nextSetBit(i + 1)) {
            victims.add(ranked.resident(i));
            prioritySum += (long) ranked.resident(i).priority() - Integer.MIN_VALUE;
        }
        evicted.and(guarded);
        return new Candidate(
                state.nodes().name(node),
                victims,
                evicted.cardinality(),
                prioritySum,
                victims.get(0).priority(),
                victims.get(0).startTime());
    }

    /** The places of those whose eviction, the most important first, would take a budget past what it allows. */
    private BitSet protectedOn(int node) {
        if (!hasBudgets) {
            return NONE;
        }
        NodeLoad own = state.nodes().load(node);
        NodeLoad ranked = own.mostImportant(own.size());
        Map<Key, Integer> spent = new HashMap<>();
        BitSet found = new BitSet();
        for (int i = withoutAll(node).size(); i < ranked.size(); i++) {
            Pod pod = ranked.resident(i).pod();
            boolean overdraws = false;
            for (PodDisruptionBudget budget :
                    state.cluster().selecting(Kinds.DISRUPTION_BUDGET, pod.namespace(), pod.labels())) {
                if (covers(budget, pod)) {
                    overdraws |= spent.merge(budget.key(), 1, Integer::sum) > budget.disruptionsAllowed();
                }
            }
            found.set(i, overdraws);
        }
        return found;
    }

    /** Unlike eviction, preemption takes an empty selector to cover no pod. */
    private static boolean covers(PodDisruptionBudget budget, Pod pod) {
        return !pod.labels().isEmpty()
                && !budget.selector().selectsEverything()
                && !budget.statusJson().object("disruptedPods").has(pod.name());
    }
}
