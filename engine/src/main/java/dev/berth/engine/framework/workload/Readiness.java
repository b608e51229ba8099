package dev.berth.engine.framework.workload;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a workload has what it asked for.
 *
 * @param since from when it has been short; null if it is not, or if nothing tells
 */
public record Readiness(int wanted, int ready, @Nullable Instant since) {
    /** Where its pods were not read, its status answers. */
    public static Readiness of(Cluster cluster, Workload workload) {
        WorkloadModel model = WorkloadModel.of(cluster, workload);
        ReplicaCounts reported = model.reported();
        if (!Demand.isKnown(cluster, workload)) {
            return reported == null
                    ? new Readiness(0, 0, null)
                    : new Readiness((int) reported.wanted(), (int) reported.ready(), null);
        }
        List<Pod> active = model.pods().stream().filter(Pod::isActive).toList();
        int wanted = model.wanted();
        int ready = (int) active.stream().filter(Pod::isReady).count();
        return new Readiness(wanted, ready, ready < wanted ? shortSince(workload, active) : null);
    }

    public boolean isShort() {
        return ready < wanted;
    }

    /** A pod that was never made has no time of its own, but its workload's conditions may tell of it. */
    private static @Nullable Instant shortSince(Workload workload, List<Pod> active) {
        Stream<@Nullable Instant> ofPods =
                active.stream().filter(pod -> !pod.isReady()).map(Readiness::unreadySince);
        Stream<@Nullable Instant> ofWorkload = workload.conditions().stream()
                .filter(condition ->
                        condition.type().equals(condition.isTrue() ? Workload.REPLICA_FAILURE : "Available"))
                .map(Condition::since);
        return Times.earliest(Stream.concat(ofPods, ofWorkload));
    }

    /** A pod that its kubelet has not yet reported on has been so since it got its node. */
    public static @Nullable Instant unreadySince(Pod pod) {
        return Stream.of("Ready", "PodScheduled")
                .map(pod::condition)
                .filter(Objects::nonNull)
                .map(Condition::since)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(pod.createdAt());
    }
}
