package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The counters of a status. Go leaves most of them out at zero, and always writes a few. */
public record Counters(JsonObject status) {
    public static final String TERMINATING = "terminatingReplicas";

    public Counters always(String counter, long value) {
        return new Counters(status.with(counter, value));
    }

    public Counters unlessZero(String counter, long value) {
        return new Counters(status.with(counter, value == 0 ? null : value));
    }

    public static int count(List<Pod> pods, Predicate<Pod> counts) {
        int count = 0;
        for (Pod pod : pods) {
            count += counts.test(pod) ? 1 : 0;
        }
        return count;
    }

    /** Whether the workload reports the same for each of these counters. */
    public boolean agreeWith(Workload workload, String... counters) {
        return Arrays.stream(counters).allMatch(counter -> workload.reported(counter) == status.integer(counter, 0));
    }

    /** The count of pods that are on their way out, which only some releases report. */
    public Counters terminating(Cluster cluster, LongSupplier count) {
        return cluster.hasGate("DeploymentReplicaSetTerminatingReplicas")
                ? always(TERMINATING, count.getAsLong())
                : this;
    }
}
