package dev.berth.engine.plugins.workloads.daemonset;

import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.plugins.workloads.Revisions;
import java.lang.annotation.Target;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

record DaemonSetModel(Cluster cluster, DaemonSet workload) implements RollingWorkload, WorkloadDiagnosis.Source {

    @Override
    public int wanted() {
        return cluster.coverage().knows(Kinds.NODE)
                ? plan().desired()
                : (int) reported().wanted();
    }

    @Override
    public Size size() {
        return new Size(null, cluster.nodes().size(), cluster.nodes().size());
    }

    @Override
    public Target target() {
        DaemonSetPlan plan = plan();
        Set<String> nodes = plan.slots().stream()
                .filter(DaemonSetPlan.Slot::isWanted)
                .map(slot -> slot.node().name())
                .collect(Collectors.toSet());
        return new Target(
                nodes.size(),
                plan.surges() ? nodes.size() : 0,
                pod -> nodes.contains(pod.intendedNode())
                        && (workload.updatesOnDelete() || !plan.pods().isOutdated(pod)));
    }

    @Override
    public ReplicaCounts reported() {
        return new ReplicaCounts(
                workload.reported("desiredNumberScheduled"),
                workload.reported("currentNumberScheduled"),
                workload.reported("updatedNumberScheduled"),
                workload.reported("numberReady"),
                workload.reported("numberAvailable"));
    }

    @Override
    public Pod sample() {
        return new DaemonPods(cluster, workload).forAnyNode();
    }

    @Override
    public @Nullable Pod replacement(Pod pod) {
        DaemonPods pods = new DaemonPods(cluster, workload);
        Node node = cluster.get(Kinds.NODE, pod.intendedNode());
        return node != null && pods.eligibility(node) == DaemonPods.Eligibility.WANTED ? pods.on(node.name()) : null;
    }

    @Override
    public List<Pod> toDelete() {
        return plan().toDelete();
    }

    @Override
    public List<Demand> demand() {
        DaemonSetPlan plan = plan();
        List<String> nodes = plan.nodesToFill();
        return Demand.some(workload, nodes.size(), () -> plan.pods().on(nodes.get(0)));
    }

    @Override
    public Predicate<Pod> outdated() {
        return new DaemonPods(cluster, workload)::isOutdated;
    }

    @Override
    public boolean keepsStuckPods() {
        return workload.updatesOnDelete();
    }

    @Override
    public int maxSurge() {
        return plan().maxSurge();
    }

    @Override
    public NavigableMap<Long, PodTemplate> history() {
        return Revisions.templates(cluster, workload);
    }

    @Override
    public boolean isRolledOut() {
        Revisions.checkRolling(workload.updatesOnDelete());
        return reported().isComplete();
    }

    private DaemonSetPlan plan() {
        return new DaemonSetPlan(cluster, workload);
    }

    @Override
    public WorkloadDiagnosis diagnosis(Inquiry inquiry) {
        return new DaemonSetDiagnosis(inquiry, workload, pods());
    }
}
