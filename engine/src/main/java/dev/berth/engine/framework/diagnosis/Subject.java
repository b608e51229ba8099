package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a finding is about, with all that it owns.
 *
 * @param object null for an owner that was not read, such as an operator's resource
 * @param workloads the subject itself if it is one, and its ReplicaSets or Jobs
 */
public record Subject(Key key, @Nullable KubeObject object, List<Workload> workloads, List<Pod> pods) {
    private static final Duration RECENT = Duration.ofMinutes(10);

    /** Every subject that has a workload or a pod, in key order. */
    static Collection<Subject> all(Cluster cluster) {
        return of(cluster, Workloads.all(cluster), cluster.list(Kinds.POD));
    }

    /** The same, of at least those to which these objects belong or matter. */
    static Collection<Subject> around(Cluster cluster, Set<Key> keys) {
        SortedMap<Key, Workload> workloads = new TreeMap<>();
        SortedMap<Key, Pod> pods = new TreeMap<>();
        Set<String> namespaces = new TreeSet<>();
        for (Key key : keys) {
            // Pods whose ReplicaSet was not read can be found only by their names.
            if (cluster.get(key) instanceof Workload top
                    && Owners.topOf(cluster, top).equals(key)
                    && cluster.coverage().knows(Workloads.memberKind(cluster, top), key.namespace())) {
                for (Workload maker : withPodCreators(cluster, top)) {
                    workloads.put(maker.key(), maker);
                    cluster.controlledBy(maker, Kinds.POD).forEach(pod -> pods.put(pod.key(), pod));
                }

            } else {
                namespaces.add(key.namespace());
            }
        }
        for (String namespace : namespaces) {
            Workloads.kinds(cluster)
                    .forEach(plugin ->
                            cluster.list(plugin.kind(), namespace).forEach(each -> workloads.put(each.key(), each)));
            cluster.list(Kinds.POD, namespace).forEach(pod -> pods.put(pod.key(), pod));
        }
        return of(cluster, workloads.values(), pods.values());
    }

    private static Collection<Subject> of(Cluster cluster, Collection<Workload> workloads, Collection<Pod> pods) {
        SortedMap<Key, Subject> subjects = new TreeMap<>();
        workloads.forEach(workload -> of(cluster, workload, subjects).workloads.add(workload));
        Pod previous = null;
        Subject subject = null;
        for (Pod pod : pods) {
            // Replicas are neighbours in name order, so their owner is looked up once.
            boolean sibling = previous != null
                    && subject != null
                    && !subject.key.equals(previous.key())
                    && pod.owners().equals(previous.owners())
                    && pod.namespace().equals(previous.namespace());
            subject = sibling ? Objects.requireNonNull(subject) : of(cluster, pod, subjects);
            subject.pods.add(pod);
            previous = pod;
        }
        return subjects.values();
    }

    /** Without the pods whose trouble does not hold up its rollout: those that it replaces, or does not wait for. */
    static Subject ofRollout(Inquiry inquiry, Workload workload) {
        Cluster cluster = inquiry.cluster();
        WorkloadModel model = WorkloadModel.of(cluster, workload);
        Predicate<Pod> isReplaced = model.replacesStuckPods() ? model.outdated() : pod -> false;
        boolean awaitsRemoval = !Workloads.isInterchangeable(cluster, workload.key())
                || WorkloadDiagnosis.of(inquiry, workload).awaitsRemovalOfPods();
        return new Subject(
                workload.key(),
                workload,
                withPodCreators(cluster, workload),
                model.pods().stream()
                        .filter(pod -> pod.isTerminating() ? awaitsRemoval : pod.isReady() || !isReplaced.test(pod))
                        .toList());
    }

    private static Subject of(Cluster cluster, KubeObject member, Map<Key, Subject> subjects) {
        return subjects.computeIfAbsent(
                Owners.topOf(cluster, member),
                key -> new Subject(key, cluster.get(key), new ArrayList<>(), new ArrayList<>()));
    }

    private static List<Workload> withPodCreators(Cluster cluster, Workload top) {
        return Stream.concat(Stream.of(top), Workloads.podCreators(cluster, top).stream())
                .distinct()
                .toList();
    }

    boolean isBarePod() {
        return object instanceof Pod;
    }

    boolean anyMember(Predicate<KubeObject> test) {
        return workloads.stream().anyMatch(test) || pods.stream().anyMatch(test);
    }

    /** Whether a failed pod still matters. Controllers leave them lying about long after a replacement runs. */
    public boolean isUnreplaced(Inquiry inquiry, Pod failed) {
        Instant made = failed.createdAt();
        if (isBarePod() || inquiry.isOlder(made, RECENT)) {
            return isBarePod();
        }
        if (object instanceof ReplicatedWorkload workload) {
            return pods.stream().filter(Pod::isReady).count() < workload.replicas();
        }
        return made == null
                || pods.stream()
                        .filter(pod -> pod.isReady() || pod.phase().equals("Succeeded"))
                        .map(Pod::createdAt)
                        .filter(Objects::nonNull)
                        .allMatch(made::isAfter);
    }

    /** Those that have a node, leaving out the kubelet's own. */
    public List<Pod> placedPods() {
        return Lists.filter(pods, pod -> pod.hasNode() && pod.isActive() && !pod.isMirror());
    }
}
