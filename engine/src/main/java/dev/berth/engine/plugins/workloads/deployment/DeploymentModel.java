package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.Templates;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Its pods are those of its ReplicaSets, and it answers for what they lack. */
record DeploymentModel(Cluster cluster, Deployment workload) implements RollingWorkload, WorkloadDiagnosis.Source {
    @Override
    public List<Pod> pods() {
        List<Pod> pods = new ArrayList<>();
        Rollout.replicaSets(cluster, workload).forEach(set -> pods.addAll(cluster.controlledBy(set, Kinds.POD)));
        return pods;
    }

    @Override
    public int wanted() {
        return workload.replicas();
    }

    @Override
    public Size size() {
        return Size.of(workload);
    }

    @Override
    public Target target() {
        Rollout rollout = rollout();
        if (isPaused()) {
            return new Target(rollout.newReplicaSet() == null ? 0 : wanted(), 0, pod -> true);
        }
        return new Target(wanted(), workload.recreates() ? 0 : wanted() - rollout.maxUnavailable(), rollout::isNew);
    }

    @Override
    public ReplicaCounts reported() {
        return ReplicaCounts.of(workload, "updatedReplicas");
    }

    @Override
    public Pod sample() {
        return next().pod();
    }

    @Override
    public Demand next() {
        Rollout rollout = rollout();
        ReplicaSet target = rollout.target();
        return new Demand(
                workload,
                1,
                TemplatePods.from(target, target.template()),
                rollout.newReplicaSet() == null ? List.of(new Prerequisite(target, 1)) : List.of());
    }

    @Override
    public @Nullable Pod replacement(Pod pod) {
        return null;
    }

    @Override
    public List<Demand> demand() {
        Rollout rollout = rollout();
        List<Demand> demands = new ArrayList<>();
        if (rollout.stage() == Rollout.Stage.CREATES_REPLICA_SET) {
            Demand first = next();
            demands.add(new Demand(workload, rollout.target().replicas(), first.pod(), first.prerequisites()));
        }
        Rollout.active(rollout.newestFirst()).forEach(set -> demands.addAll(Demand.of(cluster, set)));
        return demands;
    }

    @Override
    public boolean defersPods() {
        Rollout rollout = rollout();
        return rollout.newReplicaSet() == null || Rollout.total(rollout.oldReplicaSets()) > 0;
    }

    @Override
    public List<Prerequisite> prerequisites(int pods) {
        return next().prerequisites();
    }

    @Override
    public Predicate<Pod> outdated() {
        Rollout rollout = rollout();
        return pod -> rollout.newReplicaSet() != null && !rollout.isNew(pod);
    }

    @Override
    public boolean canPause() {
        return true;
    }

    @Override
    public boolean isPaused() {
        return workload.isPaused();
    }

    @Override
    public int maxSurge() {
        return rollout().maxSurge();
    }

    @Override
    public NavigableMap<Long, PodTemplate> history() {
        NavigableMap<Long, PodTemplate> history = new TreeMap<>();
        for (ReplicaSet set : Rollout.replicaSets(cluster, workload)) {
            history.put(DeploymentRevisions.revision(set), new PodTemplate(Templates.withoutHash(set.template())));
        }
        return history;
    }

    @Override
    public History kept() {
        return new History(Kinds.REPLICA_SET, workload.revisionHistoryLimit() + 1L);
    }

    @Override
    public boolean isRolledOut() {
        if (DeploymentStatus.hasTimedOut(workload)) {
            throw new ApiException(
                    504, "Timeout", "deployment \"" + workload.name() + "\" exceeded its progress deadline");
        }
        return reported().isComplete();
    }

    @Override
    public boolean surelyReplaces(List<Pod> pods) {
        Rollout rollout = rollout();
        ReplicaSet current = rollout.newReplicaSet();
        return current != null
                && rollout.stage() == Rollout.Stage.ROLLED_OUT
                && rollout.reported("availableReplicas") == wanted()
                && !workload.recreates()
                && workload.minReadySeconds() == 0
                && current.minReadySeconds() == 0
                && !current.isTerminating()
                && current.condition(Workload.REPLICA_FAILURE) == null
                && cluster.orphanReplicaSets(workload.namespace()).stream()
                        .noneMatch(set -> Members.belongs(workload, set))
                && pods.size() == wanted()
                && Members.selectedPods(cluster, current).equals(pods);
    }

    private Rollout rollout() {
        return new Rollout(cluster, workload);
    }

    @Override
    public WorkloadDiagnosis diagnosis(Inquiry inquiry) {
        return new DeploymentDiagnosis(inquiry, workload);
    }
}
