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

    /** A pool whose refusal stands only if a setting that berth cannot read is as {@code assumed} says. */
    record Doubt(Pool pool, String assumed) {}

    /** None for a pod that gets a place, or that the real autoscaler has spoken of. */
    List<Doubt> doubtsAbout(Pod pod) {
        boolean isAnyOpen = arePlayedFor(pod)
                && all.stream().anyMatch(pool -> pool.mayRelaxMinValues() || pool.mayGetSiblingFor(pod));
        Packing packing = isAnyOpen && Autoscalers.in(cluster).lastWord(pod) == null ? with(pod) : null;
        Pod left = packing == null ? null : ScaleUps.unplaced(packing, pod);
        if (packing == null || left == null) {
            return List.of();
        }
        List<Doubt> doubts = new ArrayList<>();
        for (PoolRefusal refusal : PoolRefusal.all(packing, left)) {
            Pool pool = refusal.pool();
            boolean isForMinValues = refusal instanceof PoolRefusal.TooFewValues
                    || (refusal instanceof PoolRefusal.Halted halted
                            && pool.haltsFor(left).contains(halted.halt()));
            if (isForMinValues && pool.mayRelaxMinValues()) {
                doubts.add(new Doubt(pool, "keeps to its minValues, which the policy BestEffort would relax"));
            } else if (pool.mayGetSiblingFor(pod)) {
                doubts.add(
                        new Doubt(pool, "lists all node groups, though GKE's node auto-provisioning may create more"));
            }
        }
        return doubts;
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
