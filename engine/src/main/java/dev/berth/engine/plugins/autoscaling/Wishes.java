package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What the waiting pods ask of a node. It only tells a pool which offers are worth making.
 *
 * @param topologyKeys the labels over whose values pods spread, or by which they seek or avoid others
 */
public record Wishes(List<Wish> all, SortedSet<String> topologyKeys) {
    /** One way to content one pod. */
    public record Wish(Requirements labels, Resources requests) {}

    static Wishes of(Cluster cluster, List<Pod> pods) {
        Set<Wish> all = new LinkedHashSet<>();
        SortedSet<String> keys = new TreeSet<>();
        for (Pod pod : pods) {
            labelsFor(cluster, pod).forEach(labels -> all.add(new Wish(labels, pod.requests())));
            Affinity.PodRules rules = pod.spec().affinity().pods();
            pod.spec().spreadConstraints().forEach(constraint -> keys.add(constraint.topologyKey()));
            Stream.concat(
                            Stream.of(rules.requiredNear(), rules.requiredAway()),
                            cluster.podGroups().seeking(pod.labels()).stream()
                                    .map(group -> group.rules().requiredAway()))
                    .flatMap(List::stream)
                    .forEach(term -> keys.add(term.topologyKey()));
        }
        keys.remove(Labels.HOSTNAME);
        return new Wishes(List.copyOf(all), keys);
    }

    /** Alternatives: its selector, with one term of its affinity and one of each volume's. */
    public static List<Requirements> labelsFor(Cluster cluster, Pod pod) {
        List<NodeSelector> selectors = new ArrayList<>();
        Stream.ofNullable(pod.spec().affinity().requiredNodes()).forEach(selectors::add);
        for (PersistentVolumeClaim claim : cluster.claimsOf(pod)) {
            PersistentVolume volume = cluster.volumeOf(claim);
            StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
            if (volume != null) {
                Stream.ofNullable(volume.nodeAffinity()).forEach(selectors::add);
            } else if (storageClass != null) {
                Stream.ofNullable(storageClass.allowedTopologies()).forEach(selectors::add);
            }
        }
        List<Requirements> ways = List.of(Requirements.of(pod.spec().nodeSelector()));
        for (NodeSelector selector : selectors) {
            ways = ways.stream()
                    .flatMap(way -> selector.terms().stream().map(term -> way.and(Requirements.of(term.onLabels()))))
                    .filter(way -> way.conflicts().isEmpty())
                    .distinct()
                    .toList();
        }
        return ways;
    }

    /** Whether any pod cares about the label. */
    public boolean concern(String label) {
        return topologyKeys.contains(label)
                || all.stream().anyMatch(wish -> wish.labels().has(label));
    }
}
