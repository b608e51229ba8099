package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What of a pod bears on its place. Pods of one shape get the same verdict from any cluster in which neither has a node. */
public final class PodShape {
    /** What the scheduler itself reads. The rest comes from its plugins. */
    private static final List<String> SPEC_FIELDS =
            List.of("preemptionPolicy", "priority", "schedulerName", "schedulingGates");

    private final List<@Nullable Object> parts;
    private final int hash;

    private PodShape(List<@Nullable Object> parts) {
        this.parts = parts;
        this.hash = parts.hashCode();
    }

    public static PodShape of(Cluster cluster, Pod pod) {
        List<@Nullable Object> parts = new ArrayList<>(48);
        OwnerReference owner = pod.controller();
        parts.add(pod.namespace());
        parts.add(pod.labels().json());
        parts.add(owner == null ? null : owner.key(pod.namespace()));

        List<@Nullable Object> needed = new ArrayList<>(24);
        for (String field : SPEC_FIELDS) {
            needed.add(pod.specJson().get(field));
        }
        needed.add(pod.nominatedNodeName());
        // A pod does not make way for its own nomination.
        needed.add(pod.nominatedNodeName().isEmpty() ? null : pod.key());
        for (SchedulerPlugin plugin : cluster.plugins(SchedulerPlugin.class)) {
            List<@Nullable Object> signature =
                    plugin instanceof FilterPlugin filter && filter.readsOnlyItsSignature() ? needed : parts;
            plugin.sign(cluster, pod, signature);
            signature.add(signature.size());
        }
        parts.add(new PodShape(needed));
        return new PodShape(parts);
    }

    /** The part of it that pods of different workloads may share. See {@link FilterPlugin#readsOnlyItsSignature}. */
    PodShape needs() {
        return (PodShape) Objects.requireNonNull(parts.get(parts.size() - 1));
    }

    PodShape and(Object more) {
        return new PodShape(Arrays.asList(this, more));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PodShape shape && hash == shape.hash && parts.equals(shape.parts);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
