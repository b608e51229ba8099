package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pools of every {@link PoolSource}, and what they would do for the pods that wait. It belongs to one thread. */
final class Pools {
    private final Cluster cluster;
    private final List<Pool> all;
    private @Nullable Packing ofWaiting;

    Pools(Cluster cluster) {
        this.cluster = cluster;
        this.all = !cluster.coverage().knows(Kinds.NODE)
                ? List.of()
                : cluster.plugins(PoolSource.class).stream()
                        .flatMap(source -> source.pools(cluster).stream())
                        .toList();
    }

    List<Pool> all() {
        return all;
    }

    List<Pod> waiting() {
        return cluster.podsWithoutNode().stream()
                .filter(pod -> Packing.concerns(cluster, pod))
                .toList();
    }

    boolean arePlayedFor(Pod pod) {
        return !all.isEmpty() && Packing.concerns(cluster, pod);
    }

    /** The packing of the waiting pods and this one; null if the pools are not played for it. */
    @Nullable
    Packing with(Pod pod) {
        if (!arePlayedFor(pod)) {
            return null;
        }
        if (ofWaiting == null) {
            ofWaiting = new Packing(cluster, all, all, waiting());
        }
        return ofWaiting.alike(pod).isEmpty() ? new Packing(cluster, all, all, List.of(pod)) : ofWaiting;
    }

    /** The autoscalers that show in the cluster, and may have pools besides these. */
    List<String> unplayed() {
        List<String> names = new ArrayList<>(Autoscalers.in(cluster).names());
        if (!all.isEmpty()) {
            cluster.plugins(PoolSource.class).forEach(source -> names.removeAll(source.accountsFor(cluster)));
        }
        return names;
    }
}
