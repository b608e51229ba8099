package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.TemplatePods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spares an audit the trial of a node whose pods are all known to come back. That is known of a pod if the {@link
 * Guarantees} cover it, or if its twin left another node in a simulation that harmed nothing, so that controllers and
 * admission have had their say. Where its replacement goes may differ, so every filter must vouch that it finds a node
 * whichever one is lost.
 */
final class Lookalikes {
    private final List<Node> nodes;
    private final Workers workers;

    /** For each node, how many pods it has of each set of twins. */
    private final List<Map<Twins, Integer>> twinsByNode = new ArrayList<>();

    /** @param isHarmless whether it would let the trial of lookalikes be left out */
    record Trial<R>(R result, boolean isHarmless) {}

    /** What decides how a pod leaves, and what admission has charged for it. */
    private record Likeness(String owner, Labels labels, List<?> state, List<?> spec) {
        static Likeness of(Pod pod) {
            OwnerReference owner = pod.controller();
            return new Likeness(
                    owner == null ? pod.key().toString() : owner.uid(),
                    pod.labels(),
                    List.of(pod.phase(), pod.isReady(), pod.isTerminating(), pod.finalizers()),
                    List.of(pod.specJson().array("tolerations"), pod.claimNames(), resourcesOf(pod)));
        }
    }

    /** The pods of one likeness. */
    private static final class Twins {
        final Pod first;
        int mostOnANode;

        /** Null if nothing replaces them. */
        @Nullable
        Review replacement;

        boolean isVouchedFor;
        Set<Turnover.Cause> covered = Set.of();

        Twins(Pod first) {
            this.first = first;
        }
    }

    Lookalikes(Cluster cluster, List<Node> nodes, LiveGains gains, Guarantees guarantees, Workers workers) {
        this.workers = workers;
        this.nodes = nodes;
        Map<Likeness, Twins> all = new LinkedHashMap<>();
        for (Node node : nodes) {
            Map<Twins, Integer> here = new HashMap<>();
            for (Pod pod : cluster.podsOn(node.name())) {
                Twins twins = all.computeIfAbsent(Likeness.of(pod), unused -> new Twins(pod));
                twins.mostOnANode = Math.max(twins.mostOnANode, here.merge(twins, 1, Integer::sum));
            }
            twinsByNode.add(here);
        }
        List<Twins> replaced = workers.map(List.copyOf(all.values()), twins -> admit(twins, cluster, gains)).stream()
                .filter(twins -> twins.replacement != null)
                .toList();
        // The replacements of the most twins that any node has are taken to arrive together, which covers each node.
        Arrivals arrivals = new Arrivals(Lists.concat(
                replaced.stream()
                        .map(twins -> new Arrival(replacementOf(twins), twins.mostOnANode))
                        .toList(),
                guarantees.waiting().rivals()));
        workers.map(replaced, twins -> {
            Pod next = replacementOf(twins);
            twins.isVouchedFor = Objects.requireNonNull(twins.replacement).holdsForReplicas()
                    && resourcesOf(next).equals(resourcesOf(twins.first))
                    && Scheduler.surelyStartsWithoutANode(cluster, next, arrivals);
            if (twins.isVouchedFor) {
                twins.covered = guarantees.lossesCovered(twins.first);
            }
            return twins;
        });
    }

    private static Twins admit(Twins twins, Cluster cluster, LiveGains gains) {
        Pod pod = twins.first;
        KubeObject owner = cluster.controllerOf(pod);
        Pod next = TemplatePods.replacement(cluster, pod);
        if (pod.isMirror() || pod.isFinished() || (owner != null && Lifecycle.PER_NODE.isOf(cluster, owner.kind()))) {
            twins.isVouchedFor = true;
        } else if (next != null) {
            twins.replacement = Admission.review(cluster, gains.applyTo(next));
        }
        return twins;
    }

    private static Pod replacementOf(Twins twins) {
        return Kinds.POD.cast(Objects.requireNonNull(twins.replacement).object());
    }

    private static List<?> resourcesOf(Pod pod) {
        List<Resources> amounts = new ArrayList<>();
        for (Container container : pod.spec().allContainers()) {
            amounts.add(container.requests());
            amounts.add(container.limits());
        }
        return amounts;
    }

    /** What trials have to show of the node's pods; null if it has one for which nobody vouches. */
    private @Nullable Set<List<?>> traitsOf(int node, Turnover.Cause cause) {
        // Whether Kubernetes evicts from a dead node depends on the others of its zone.
        Set<List<?>> traits =
                new HashSet<>(Set.of(List.of(nodes.get(node).labels().getOrEmpty(Labels.ZONE))));
        for (Map.Entry<Twins, Integer> here : twinsByNode.get(node).entrySet()) {
            if (!here.getKey().isVouchedFor) {
                return null;
            }
            if (!here.getKey().covered.contains(cause)) {
                traits.add(List.of(here.getKey(), here.getValue()));
            }
        }
        return traits;
    }

    /** Tries nodes that between them show every trait, and then those with a trait that did not prove harmless. */
    <R> List<R> tryEach(Turnover.Cause cause, Function<Node, Trial<R>> trial) {
        Map<String, Set<List<?>>> traitsByNode = new HashMap<>();
        Set<List<?>> shown = new HashSet<>();
        List<Node> first = new ArrayList<>();
        List<Node> others = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            Set<List<?>> traits = traitsOf(i, cause);
            if (traits != null) {
                traitsByNode.put(nodes.get(i).name(), traits);
            }
            (traits == null || shown.addAll(traits) ? first : others).add(nodes.get(i));
        }
        List<Trial<R>> results = new ArrayList<>(workers.map(first, trial));
        Set<List<?>> harmless = new HashSet<>();
        for (int i = 0; i < first.size(); i++) {
            if (results.get(i).isHarmless()) {
                harmless.addAll(traitsByNode.getOrDefault(first.get(i).name(), Set.of()));
            }
        }
        others.removeIf(node -> harmless.containsAll(Objects.requireNonNull(traitsByNode.get(node.name()))));
        results.addAll(workers.map(others, trial));
        return results.stream().map(Trial::result).toList();
    }
}
