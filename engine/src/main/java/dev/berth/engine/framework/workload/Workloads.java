package dev.berth.engine.framework.workload;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of workload that a cluster's control plane has. */
public final class Workloads {
    private Workloads() {}

    public static List<WorkloadKind<?>> kinds(Cluster cluster) {
        return kinds(cluster.controlPlane());
    }

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    public static List<WorkloadKind<?>> kinds(ControlPlane plane) {
        return (List<WorkloadKind<?>>) (List<?>) plane.plugins(WorkloadKind.class);
    }

    /** Null for a kind that is no workload. */
    public static @Nullable WorkloadKind<?> kindOf(Cluster cluster, Kind<?> kind) {
        for (WorkloadKind<?> plugin : kinds(cluster)) {
            if (plugin.kind().equals(kind)) {
                return plugin;
            }
        }
        return null;
    }

    /** Kind by kind, in key order. */
    public static List<Workload> all(Cluster cluster) {
        List<Workload> workloads = new ArrayList<>();
        kinds(cluster).forEach(plugin -> workloads.addAll(cluster.list(plugin.kind())));
        return workloads;
    }

    /** The kind that creates objects of this one, as Deployments do ReplicaSets; null if none does. Not for pods. */
    public static @Nullable WorkloadKind<?> creatorOf(Cluster cluster, Kind<?> member) {
        return member.equals(Kinds.POD)
                ? null
                : Lists.find(kinds(cluster), plugin -> plugin.memberKind().equals(member));
    }

    /** The kinds that keep the replicas of another workload, as ReplicaSets do. */
    public static List<Kind<?>> replicaKeepers(ControlPlane plane) {
        return kinds(plane).stream()
                .filter(plugin -> plugin.lifecycle() == Lifecycle.REPLICATED)
                .<Kind<?>>map(WorkloadKind::memberKind)
                .filter(kind -> !kind.equals(Kinds.POD))
                .toList();
    }

    public static Kind<?> memberKind(Cluster cluster, Workload workload) {
        return kindOf(cluster, workload).memberKind();
    }

    /** Whether it leaves the making of its pods to other workloads. */
    public static boolean delegates(Cluster cluster, Workload workload) {
        return !memberKind(cluster, workload).equals(Kinds.POD);
    }

    /** Whether it is a workload that rolls out replicas of which any can stand in for another. */
    public static boolean isInterchangeable(Cluster cluster, Key key) {
        return Lifecycle.REPLICATED.isOf(cluster, key.kind())
                && cluster.get(key) instanceof Workload workload
                && WorkloadModel.of(cluster, workload) instanceof RollingWorkload model
                && !model.reusesPodNames();
    }

    /** The pod's controller, if that runs pods to completion. */
    public static @Nullable Workload jobOf(Cluster cluster, Pod pod) {
        return cluster.controllerOf(pod) instanceof Workload owner && Lifecycle.FINITE.isOf(cluster, owner.kind())
                ? owner
                : null;
    }

    /** The workloads that create its pods: itself, or its members. */
    public static List<Workload> podCreators(Cluster cluster, Workload workload) {
        return delegates(cluster, workload)
                ? cluster.controlledBy(workload, memberKind(cluster, workload)).stream()
                        .map(Workload.class::cast)
                        .toList()
                : List.of(workload);
    }

    static WorkloadKind<?> kindOf(Cluster cluster, Workload workload) {
        WorkloadKind<?> plugin = kindOf(cluster, workload.kind());
        if (plugin == null) {
            throw new IllegalStateException("the control plane has no WorkloadKind for " + workload.kind());
        }
        return plugin;
    }
}
