package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.PodShape;
import dev.berth.engine.framework.scheduler.Preemption;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.Verdict;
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
import java.util.stream.Collectors;

/**
 * Spares an audit the trial of a node whose pods have all been seen to come back. A pod counts as seen if its twin left
 * another node in a simulation that harmed nothing, so controllers and admission have had their say. Where its
 * replacement goes may differ, so every filter must vouch that it finds a node whichever one is lost.
 */
final class Lookalikes {
    private final List<Node> nodes;

    /** Lacks the nodes that have a pod for which nobody vouches. */
    private final Map<String, Set<List<?>>> traitsByNode = new HashMap<>();

    /** @param isHarmless whether it would let the trial of lookalikes be left out */
    record Trial<R>(R result, boolean isHarmless) {}

    Lookalikes(Cluster cluster, List<Node> nodes, LiveGains gains) {
        this.nodes = nodes;
        Map<String, Map<Twins, List<Pod>>> byNode = new HashMap<>();
        Map<Twins, Arrival> leaving = new LinkedHashMap<>();
        for (Node node : nodes) {
            Map<Twins, List<Pod>> here = cluster.podsOn(node.name()).stream()
                    .collect(Collectors.groupingBy(Twins::of, LinkedHashMap::new, Collectors.toList()));
            byNode.put(node.name(), here);
            here.forEach((twins, pods) -> leaving.merge(
                    twins,
                    new Arrival(pods.get(0), pods.size()),
                    (one, other) -> one.count() < other.count() ? other : one));
        }
        Set<Twins> vouched = vouched(cluster, leaving, gains);
        for (Node node : nodes) {
            Map<Twins, List<Pod>> here = Objects.requireNonNull(byNode.get(node.name()));
            if (vouched.containsAll(here.keySet())) {
                // Whether Kubernetes evicts from a dead node depends on the others of its zone.
                Set<List<?>> traits = new HashSet<>(Set.of(List.of(node.labels().getOrEmpty(Labels.ZONE))));
                here.forEach((twins, pods) -> traits.add(List.of(twins, pods.size())));
                traitsByNode.put(node.name(), traits);
            }
        }
    }

    /** What decides how a pod leaves, and what admission has charged for it. */
    private record Twins(String owner, Labels labels, List<?> state, List<?> spec) {
        static Twins of(Pod pod) {
            OwnerReference owner = pod.controller();
            return new Twins(
                    owner == null ? pod.key().toString() : owner.uid(),
                    pod.labels(),
                    List.of(pod.phase(), pod.isReady(), pod.isTerminating(), pod.finalizers()),
                    List.of(pod.spec().tolerations(), pod.claimNames(), resourcesOf(pod)));
        }
    }

    private static List<?> resourcesOf(Pod pod) {
        return pod.spec().allContainers().stream()
                .map(each -> List.of(each.requests(), each.limits()))
                .toList();
    }

    /** The replacements of the most twins that any node has are taken to arrive together, which covers each node. */
    private static Set<Twins> vouched(Cluster cluster, Map<Twins, Arrival> leaving, LiveGains gains) {
        Set<Twins> vouched = new HashSet<>();
        Map<Twins, Pod> replacements = new LinkedHashMap<>();
        List<Arrival> arrivals = new ArrayList<>();
        leaving.forEach((twins, most) -> {
            Pod pod = most.pod();
            KubeObject owner = cluster.controllerOf(pod);
            Pod next = TemplatePods.replacement(cluster, pod);
            if (pod.isMirror()
                    || pod.isFinished()
                    || (owner != null && Lifecycle.PER_NODE.isOf(cluster, owner.kind()))) {
                vouched.add(twins);
            } else if (next != null) {
                Review review = Admission.review(cluster, gains.applyTo(next));
                Pod admitted = Kinds.POD.cast(review.object());
                arrivals.add(new Arrival(admitted, most.count()));
                if (review.holdsForReplicas() && resourcesOf(admitted).equals(resourcesOf(pod))) {
                    replacements.put(twins, admitted);
                }
            }
        });
        arrivals.addAll(rivals(cluster));
        Arrivals all = new Arrivals(arrivals);
        replacements.forEach((twins, pod) -> {
            if (Scheduler.surelyStartsWithoutANode(cluster, pod, all)) {
                vouched.add(twins);
            }
        });
        return vouched;
    }

    /** The Pending pods that only their neighbours keep out, and that may so be let in when those move. */
    private static List<Arrival> rivals(Cluster cluster) {
        Map<PodShape, List<Pod>> byShape = cluster.podsWithoutNode().stream()
                .filter(Pod::isActive)
                .collect(Collectors.groupingBy(
                        pod -> PodShape.of(cluster, pod), LinkedHashMap::new, Collectors.toList()));
        return byShape.values().stream()
                .filter(pods -> {
                    JsonObject alone = pods.get(0)
                            .json()
                            .edit("metadata", metadata -> metadata.without("labels"))
                            .edit("spec", spec -> spec.without("affinity").without("topologySpreadConstraints"));
                    Verdict verdict = Scheduler.explain(cluster, Kinds.POD.view(alone));
                    return verdict.fits() || verdict.preemption() instanceof Preemption.Evicts;
                })
                .map(pods -> new Arrival(pods.get(0), pods.size()))
                .toList();
    }

    /** Tries nodes that between them show every trait, and then those with a trait that did not prove harmless. */
    <R> List<R> tryEach(Trials trials, Function<Node, Trial<R>> trial) {
        Set<List<?>> shown = new HashSet<>();
        List<Node> first = new ArrayList<>();
        List<Node> others = new ArrayList<>();
        for (Node node : nodes) {
            Set<List<?>> traits = traitsByNode.get(node.name());
            (traits == null || shown.addAll(traits) ? first : others).add(node);
        }
        List<Trial<R>> results = new ArrayList<>(trials.ofEach(first, trial));
        Set<List<?>> harmless = new HashSet<>();
        for (int i = 0; i < first.size(); i++) {
            if (results.get(i).isHarmless()) {
                harmless.addAll(traitsByNode.getOrDefault(first.get(i).name(), Set.of()));
            }
        }
        others.removeIf(node -> harmless.containsAll(Objects.requireNonNull(traitsByNode.get(node.name()))));
        results.addAll(trials.ofEach(others, trial));
        return results.stream().map(Trial::result).toList();
    }
}
