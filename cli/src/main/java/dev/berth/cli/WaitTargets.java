package dev.berth.cli;

import dev.berth.engine.analysis.Progress;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.WorkloadKind;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The objects that {@code berth wait} waits for.
 *
 * @param finder gives them at any moment, since a selector may come to match more
 * @param notes what the user may think is waited for, and is not
 */
record WaitTargets(Function<Cluster, List<Key>> finder, List<String> notes, Locations locations) {
    static WaitTargets selected(Selected selected, Cluster cluster) {
        Stream.concat(selected.kinds().stream(), selected.named().stream().map(KubeObject::kind))
                .filter(kind -> !Progress.canFollow(cluster, kind))
                .findFirst()
                .ifPresent(kind -> {
                    throw new BadInputException("berth cannot tell when " + kind.plural()
                            + " are ready; wait for a workload, a pod, a claim or a Service");
                });
        if (!selected.named().isEmpty()) {
            List<Key> named =
                    selected.named().stream().map(KubeObject::key).distinct().toList();
            return new WaitTargets(now -> named, List.of(), Locations.NONE);
        }
        List<Key> first = matching(selected, cluster);
        if (first.isEmpty()) {
            throw new BadInputException("there is nothing to wait for: no workload, pod or claim matches"
                    + (selected.namespace() == null ? "" : " in namespace " + selected.namespace()));
        }
        List<String> unread = Stream.concat(
                        Workloads.kinds(cluster).stream().map(WorkloadKind::kind), Stream.of(Kinds.CLAIM))
                .filter(kind -> !cluster.coverage().knows(kind, Objects.toString(selected.namespace(), "")))
                .map(Kind::plural)
                .toList();
        return new WaitTargets(
                now -> {
                    // When nothing matches any more, all was deleted, which is no success.
                    List<Key> keys = matching(selected, now);
                    return keys.isEmpty() ? first : keys;
                },
                unread.isEmpty()
                        ? List.of()
                        : List.of("berth may not list all " + Words.all(unread)
                                + ", and waited only for those that it saw."),
                Locations.NONE);
    }

    /** A pod or a ReplicaSet stands for its owner, unless its kind was asked for. */
    private static List<Key> matching(Selected selected, Cluster cluster) {
        SortedSet<Key> keys = new TreeSet<>();
        for (Kind<?> kind : cluster.kinds()) {
            if (Progress.canFollow(cluster, kind)) {
                for (KubeObject object :
                        selected.namespace() == null ? cluster.list(kind) : cluster.list(kind, selected.namespace())) {
                    if (selected.includes(object) && !object.isTerminating()) {
                        KubeObject owned = selected.kinds().isEmpty() ? ownerOf(cluster, object) : object;
                        if (Progress.hasGoal(cluster, owned) && !owned.isTerminating()) {
                            keys.add(owned.key());
                        }
                    }
                }
            }
        }
        return List.copyOf(keys);
    }

    private static KubeObject ownerOf(Cluster cluster, KubeObject object) {
        return cluster.get(Owners.topOf(cluster, object)) instanceof Workload owner ? owner : object;
    }

    /** The manifests only name the objects. What is waited for is each object as the cluster has it. */
    static WaitTargets written(Console console, List<String> paths, Selection selection, LoadedCluster loaded) {
        Cluster cluster = loaded.cluster();
        ManifestInput input = new ManifestInput(
                loaded,
                ManifestInput.files(
                        console,
                        ManifestInput.sourcesOf(paths),
                        cluster.controlPlane(),
                        Objects.requireNonNullElse(selection.namespace(), loaded.defaultNamespace())),
                null);
        // Helm runs its hooks to their end by itself, and may delete them.
        List<KubeObject> manifests = input.objects().stream()
                .filter(manifest ->
                        selection.selects(manifest) && manifest.annotations().get("helm.sh/hook") == null)
                .toList();
        List<Key> keys = manifests.stream()
                .filter(manifest ->
                        Progress.hasGoal(cluster, manifest) && !manifest.name().isEmpty())
                .map(manifest -> new ObjectNames(cluster, manifest.namespace())
                        .object(manifest.kind(), manifest.name())
                        .key())
                .distinct()
                .toList();
        if (keys.isEmpty()) {
            throw new BadInputException("there is nothing to wait for: the manifests name no workload, pod or claim");
        }
        List<String> passedOver = manifests.stream()
                .filter(manifest -> Progress.hasGoal(cluster, manifest)
                        ? manifest.name().isEmpty()
                        : CustomDefinition.isCustom(manifest.kind()))
                .map(manifest -> manifest.kind().name() + " "
                        + (manifest.name().isEmpty() ? manifest.generateName() + "*" : manifest.name()))
                .toList();
        List<String> notes = new ArrayList<>(input.notes());
        if (!passedOver.isEmpty()) {
            notes.add("berth did not wait for " + Words.some(passedOver)
                    + ": it cannot tell when a custom resource is ready, nor find an object without a name.");
        }
        return new WaitTargets(now -> keys, notes, input.locations());
    }

    List<Key> in(Cluster cluster) {
        return finder.apply(cluster);
    }
}
