package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.Resident;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses whom to evict from one node, and weighs one node's victims against another's. */
final class Victims {
    static final Comparator<Preemption.Evicts> LEAST_HARM_FIRST = Comparator.comparingInt(
                    Preemption.Evicts::budgetViolations)
            .thenComparingInt(plan -> plan.victims().get(0).spec().priority())
            .thenComparingLong(Victims::prioritySum)
            .thenComparingInt(plan -> plan.victims().size())
            .thenComparing(
                    plan -> plan.victims().get(0).statusJson().string("startTime"), Resident.OLDEST_FIRST.reversed());

    private final CycleState state;
    private final Filters filters;
    private final int priority;

    Victims(CycleState state, Filters filters) {
        this.state = state;
        this.filters = filters;
        this.priority = state.spec().priority();
    }

    NodeLoad withoutAll(int node) {
        List<Resident> staying = new ArrayList<>(state.nodes().load(node).residents());
        staying.removeIf(this::mayEvict);
        return NodeLoad.of(staying);
    }

    /** Puts pods back while there is room: first those that a budget protects, and the most important first. */
    Preemption.Evicts fewestOn(int node, NodeLoad cleared) {
        List<Resident> evictable = new ArrayList<>(state.nodes().load(node).byImportance());
        evictable.removeIf(resident -> !mayEvict(resident));
        BitSet guarded = protectedAmong(evictable);
        BitSet evicted = new BitSet();
        NodeLoad load = cleared;
        for (boolean inFirstRound : new boolean[] {true, false}) {
            for (int i = 0; i < evictable.size(); i++) {
                if (guarded.get(i) == inFirstRound) {
                    NodeLoad spared = load.plus(evictable.get(i));
                    evicted.set(i, !filters.admits(node, spared));
                    load = evicted.get(i) ? load : spared;
                }
            }
        }
        List<Pod> victims =
                evicted.stream().mapToObj(i -> evictable.get(i).pod()).toList();
        guarded.and(evicted);
        return new Preemption.Evicts(state.nodes().node(node).name(), victims, guarded.cardinality());
    }

    /** Each priority is made positive, so that a further victim never makes a node look better. */
    private static long prioritySum(Preemption.Evicts plan) {
        return plan.victims().stream()
                .mapToLong(pod -> (long) pod.spec().priority() - Integer.MIN_VALUE)
                .sum();
    }

    private boolean mayEvict(Resident resident) {
        return resident.priority() < priority;
    }

    /** The places of those whose eviction, in this order, would take a budget past what it allows. */
    private BitSet protectedAmong(List<Resident> evictable) {
        Map<Key, Integer> spent = new HashMap<>();
        BitSet found = new BitSet();
        if (state.cluster().namespacesWith(Kinds.DISRUPTION_BUDGET).isEmpty()) {
            return found;
        }
        for (int i = 0; i < evictable.size(); i++) {
            Pod pod = evictable.get(i).pod();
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
