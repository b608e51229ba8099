package dev.berth.engine.plugins.witnesses;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.PriorityClass;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.plugins.hooks.MatchResources;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the pods of other namespaces can bear on those of {@code home}, apart from the room that they hold on a witness.
 *
 * @param cluster has the nodes, and all else that is in no namespace
 */
public record OtherNamespaces(Cluster cluster, String home) {
    /** Whether a pod with this spec may keep one of the namespace off another node than its own. */
    public boolean mayRepel(PodSpec spec) {
        return spec.affinity().pods().requiredAway().stream()
                .anyMatch(term ->
                        (term.namespaceSelector() != null || term.namespaces().contains(home))
                                && Witnesses.spansNodes(cluster, term));
    }

    /** Whether a pod that waits may evict others from a node that was not read, whose successors would then want room. */
    public static boolean mayPreemptIn(Cluster cluster) {
        int lowest = cluster.list(Kinds.PRIORITY_CLASS).stream()
                .mapToInt(PriorityClass::value)
                .reduce(0, Math::min);
        return cluster.podsWithoutNode().stream()
                .anyMatch(pod -> pod.isActive()
                        && pod.spec().mayPreempt()
                        && pod.spec().priority() > lowest
                        && !cluster.nodes().selectedBy(pod.spec()).isEmpty());
    }

    /**
     * What a proof plays of these pods. One that no node is open to takes no room, so of those only the oldest stays, which
     * shows how long the scheduler has had work.
     */
    public List<Pod> toPlay(List<Pod> pods) {
        Map<Boolean, List<Pod>> byRoom =
                pods.stream().filter(pod -> !pod.isFinished()).collect(Collectors.partitioningBy(this::mayTakeRoom));
        Optional<Pod> oldest = byRoom.getOrDefault(false, List.of()).stream()
                .min(Comparator.comparing(pod -> pod.metadata().string("creationTimestamp")));
        return Stream.concat(byRoom.getOrDefault(true, List.of()).stream(), oldest.stream())
                .map(OtherNamespaces::atItsGreediest)
                .toList();
    }

    private boolean mayTakeRoom(Pod pod) {
        NodeTable nodes = cluster.nodes();
        return pod.hasNode()
                || !pod.nominatedNodeName().isEmpty()
                || nodes.selectedBy(pod.spec())
                        .intersects(nodes.toleratedBy(pod.spec().tolerations()));
    }

    /** A pod that waits for a node loses the needs that rest on what was not read. So it takes any room that it might. */
    private static Pod atItsGreediest(Pod pod) {
        return pod.hasNode()
                ? pod
                : Kinds.POD.view(pod.json()
                        .edit(
                                "spec",
                                spec -> spec.withoutAll(
                                                List.of("volumes", "resourceClaims", "topologySpreadConstraints"))
                                        .withNonEmpty(
                                                "affinity",
                                                spec.object("affinity").without("podAffinity"))));
    }

    /** The values of {@code pod-template-hash} whose pods need not be read, since their templates show that none may repel. */
    public SortedSet<String> harmlessHashes(List<ReplicaSet> sets) {
        SortedSet<String> harmless = new TreeSet<>();
        if (cluster.count(Kinds.MUTATING_POLICY) == 0) {
            List<MatchResources> webhooks = cluster.list(Kinds.MUTATING_WEBHOOKS).stream()
                    .flatMap(configuration -> configuration.webhooks().stream())
                    .map(MatchResources::of)
                    .toList();
            sets.stream().filter(set -> set.reported("replicas") > 0).forEach(set -> harmless.add(hashOf(set)));
            sets.stream().filter(set -> !isHarmless(set, webhooks)).forEach(set -> harmless.remove(hashOf(set)));
            harmless.remove("");
        }
        return harmless;
    }

    /** Only a Deployment leaves the template of a ReplicaSet as it was, and a webhook may add anything to a pod. */
    private boolean isHarmless(ReplicaSet set, List<MatchResources> webhooks) {
        return deploymentOf(set) != null
                && !mayRepel(set.template().spec())
                && webhooks.stream()
                        .noneMatch(webhook ->
                                webhook.matches(Write.creation(TemplatePods.from(set, set.template())), cluster));
    }

    /**
     * How many pods the other namespaces have, if every one with such a hash is a replica. A ReplicaSet counts only those
     * that are active.
     *
     * @param read all that have another hash or none, and any others
     */
    public static long accountedFor(List<ReplicaSet> sets, Set<String> hashes, Collection<Pod> read) {
        return sets.stream()
                        .filter(set -> hashes.contains(hashOf(set)))
                        .mapToLong(set -> set.reported("replicas"))
                        .sum()
                + read.stream()
                        .filter(pod ->
                                !pod.isActive() || !hashes.contains(pod.labels().getOrEmpty(Deployment.HASH_LABEL)))
                        .map(Pod::key)
                        .distinct()
                        .count();
    }

    /** Whether it has pods to make, and nothing has refused them. They would want room too. */
    public static boolean isGrowing(ReplicaSet set) {
        return set.replicas() > set.reported("replicas") && !set.is(Workload.REPLICA_FAILURE);
    }

    /** The Deployments that control these, by name alone, which is how an autoscaler is known. */
    public static List<KubeObject> deploymentsOf(List<ReplicaSet> sets) {
        return sets.stream()
                .map(OtherNamespaces::deploymentOf)
                .filter(Objects::nonNull)
                .distinct()
                .map(key -> Kinds.view(Kinds.DEPLOYMENT.skeleton(key.namespace(), key.name())))
                .toList();
    }

    private static @Nullable Key deploymentOf(ReplicaSet set) {
        OwnerReference owner = set.controller();
        Key key = owner == null ? null : owner.key(set.namespace());
        return key != null && key.kind().equals(Kinds.DEPLOYMENT) ? key : null;
    }

    private static String hashOf(ReplicaSet set) {
        return set.template().labels().getOrEmpty(Deployment.HASH_LABEL);
    }
}
