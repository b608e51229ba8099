package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.plugins.workloads.Counters;
import java.util.List;
import org.jspecify.annotations.Nullable;

record ReplicaSetModel(Cluster cluster, ReplicaSet workload) implements WorkloadModel {

    @Override
    public int wanted() {
        return workload.replicas();
    }

    @Override
    public Size size() {
        return Size.of(workload);
    }

    @Override
    public ReplicaCounts reported() {
        return ReplicaCounts.of(workload, "replicas");
    }

    @Override
    public @Nullable Pod replacement(Pod pod) {
        return wanted() == 0 ? null : sample();
    }

    @Override
    public List<Pod> toDelete() {
        return ReplicaSetController.surplus(cluster, workload);
    }

    @Override
    public List<Demand> demand() {
        return Demand.some(workload, wanted() - Counters.count(pods(), Pod::isActive), this::sample);
    }

    @Override
    public boolean keepsStuckPods() {
        return true;
    }
}
