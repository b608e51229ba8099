package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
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
    record Candidate(int node, List<Resident> victims, int budgetViolations, long prioritySum) {
        boolean harmsLessThan(Candidate other) {
            Resident top = victims.get(0);
            Resident otherTop = other.victims.get(0);
            int order = Integer.compare(budgetViolations, other.budgetViolations);
            order = order != 0 ? order : Integer.compare(top.priority(), otherTop.priority());
            order = order != 0 ? order : Long.compare(prioritySum, other.prioritySum);
            order = order != 0 ? order : Integer.compare(victims.size(), other.victims.size());
            return order != 0 ? order < 0 : Resident.OLDEST_FIRST.compare(top.startTime(), otherTop.startTime()) > 0;
        }
    }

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

    /** Puts pods back while there is room: first those that a budget protects, and the most important first. Null if no evictions help. */
    @Nullable
    Candidate fewestOn(int node) {
        List<Check> binding = filters.bindingOn(node);
        NodeLoad cleared = withoutAll(node);
        if (!filters.passes(binding, node, cleared)) {
            return null;
        }
        NodeLoad own = state.nodes().load(node);
        NodeLoad ranked = own.mostImportant(own.size());
        BitSet guarded = protectedAmong(ranked, cleared.size());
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
        guarded.and(evicted);
        return new Candidate(node, victims, guarded.cardinality(), prioritySum);
    }

    /** The places of those whose eviction, in this order from the first on, would take a budget past what it allows. */
    private BitSet protectedAmong(NodeLoad ranked, int first) {
        Map<Key, Integer> spent = new HashMap<>();
        BitSet found = new BitSet();
        for (int i = first; hasBudgets && i < ranked.size(); i++) {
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
