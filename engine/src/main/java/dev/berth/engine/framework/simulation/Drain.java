package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Refusal;
import java.util.ArrayList;
import java.util.List;

/** What came of draining nodes: the pods that could not be got off, in the order of the nodes. */
public record Drain(List<Stay> stayed) {
    /** {@code budgets} are those that select the pod; none if it was evicted but does not go, as on a dead node. */
    public record Stay(Pod pod, List<Key> budgets, String why, List<Refusal> refusals) {}

    /** The pods that a drain evicts from the node. */
    public static List<Pod> podsToEvict(Cluster cluster, String node) {
        List<Pod> pods = cluster.podsOn(node);
        pods.removeIf(pod -> pod.isMirror() || (pod.isOfDaemonSet() && !pod.isFinished()));
        return pods;
    }

    public static List<PodDisruptionBudget> budgetsOf(Cluster cluster, Pod pod) {
        return cluster.selecting(Kinds.DISRUPTION_BUDGET, pod.namespace(), pod.labels());
    }

    /** Whether the pod's budgets would refuse its eviction now. */
    public static boolean isRefused(Cluster cluster, Pod pod) {
        try {
            Evictions.evict(cluster, pod, Deletion.DEFAULT);
            return false;
        } catch (ApiException refusal) {
            return true;
        }
    }

    static Drain of(Simulation simulation, List<String> nodes, LabelSelector selector, Budget budget) {

        List<Stay> stayed = new ArrayList<>();
        Outcome outcome = new Outcome.Rested();
        for (String node : nodes) {
            List<Pod> pods = podsToEvict(simulation.cluster(), node);
            pods.removeIf(pod -> !selector.matches(pod.labels()));
            List<Stay> refused = new ArrayList<>();
            // kubectl sends all of a node's evictions at once.
            List<Pod> left = simulation.raced(pods);
            boolean moves = true;
            while (moves && outcome.rested()) {
                refused = evict(simulation, left);
                moves = !refused.isEmpty() && (refused.size() < left.size() || left.size() == pods.size());
                long before = simulation.cluster().revision();
                outcome = simulation.settle(budget);
                moves &= simulation.cluster().revision() != before;
                left = refused.stream().map(Stay::pod).toList();
            }
            stayed.addAll(refused);
            for (Pod pod : pods) {
                if (simulation.cluster().holds(pod) && !left.contains(pod)) {
                    stayed.add(new Stay(pod, List.of(), "it was evicted, and stays Terminating", List.of()));
                }
            }
        }
        return new Drain(List.copyOf(stayed));
    }

    private static List<Stay> evict(Simulation simulation, List<Pod> pods) {
        List<Stay> refused = new ArrayList<>();
        for (Pod pod : pods) {
            try {
                if (simulation.cluster().holds(pod)) {
                    simulation.evict(pod.key());
                }
            } catch (ApiException refusal) {
                List<Key> budgets = budgetsOf(simulation.cluster(), pod).stream()
                        .map(KubeObject::key)
                        .toList();
                refused.add(new Stay(pod, budgets, refusal.getMessage(), refusal.refusals()));
            }
        }
        return refused;
    }
}
