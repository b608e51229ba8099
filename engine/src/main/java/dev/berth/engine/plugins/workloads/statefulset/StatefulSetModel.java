package dev.berth.engine.plugins.workloads.statefulset;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.remedy.EditRules;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.plugins.workloads.Revisions;
import java.lang.annotation.Target;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

record StatefulSetModel(Cluster cluster, StatefulSet workload)
        implements RollingWorkload, WorkloadDiagnosis.Source, EditRules {
    @Override
    public List<Pod> pods() {
        List<Pod> pods = Members.selectedPods(cluster, workload);
        pods.removeIf(pod -> StatefulPods.ordinal(workload, pod) < 0);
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
        Predicate<Pod> outdated = outdated();
        // It replaces only so many pods at a time, and only once all further ordinals have theirs.
        return new Target(wanted(), wanted() - workload.maxUnavailable(), pod -> {
            int ordinal = StatefulPods.ordinal(workload, pod);
            boolean spared = workload.updatesOnDelete() || ordinal - workload.firstOrdinal() < workload.partition();
            return StatefulPods.isWanted(workload, ordinal) && (spared || !outdated.test(pod));
        });
    }

    @Override
    public ReplicaCounts reported() {
        return ReplicaCounts.of(workload, "updatedReplicas");
    }

    @Override
    public Pod sample() {
        return StatefulPods.pod(workload, Revisions.update(cluster, workload), workload.firstOrdinal());
    }

    @Override
    public Demand next() {
        List<Integer> missing = plan().nextOrdinals(1);
        return demandFrom(missing.isEmpty() ? workload.firstOrdinal() + wanted() : missing.get(0), 1);
    }

    @Override
    public @Nullable Pod replacement(Pod pod) {
        int ordinal = StatefulPods.ordinal(workload, pod);
        return StatefulPods.isWanted(workload, ordinal) ? StatefulPods.pod(cluster, workload, ordinal) : null;
    }

    @Override
    public List<Pod> toDelete() {
        return plan().toDelete();
    }

    @Override
    public List<Demand> demand() {
        StatefulSetPlan plan = plan();
        return plan.nextOrdinals(1).stream()
                .map(ordinal -> demandFrom(ordinal, plan.missing()))
                .toList();
    }

    @Override
    public boolean defersPods() {
        return plan().missing() != 0;
    }

    @Override
    public List<Prerequisite> prerequisites(int pods) {
        int last = (int) Math.min(Integer.MAX_VALUE, (long) workload.firstOrdinal() + pods - 1);
        return StatefulPods.claims(workload, last).stream()
                .map(claim -> new Prerequisite(claim, StatefulPods.lackingClaimLike(cluster, workload, pods, claim)))
                .filter(claims -> claims.count() > 0)
                .toList();
    }

    @Override
    public Predicate<Pod> outdated() {
        String update = Revisions.update(cluster, workload).label();
        return pod -> !Revisions.labelOf(pod).equals(update);
    }

    @Override
    public boolean keepsStuckPods() {
        return true;
    }

    @Override
    public boolean reusesPodNames() {
        return true;
    }

    @Override
    public int maxSurge() {
        return 0;
    }

    @Override
    public NavigableMap<Long, PodTemplate> history() {
        return Revisions.templates(cluster, workload);
    }

    @Override
    public boolean isRolledOut() {
        Revisions.checkRolling(workload.updatesOnDelete());
        // The pods below its partition stay as they are.
        return reported().ready() >= wanted() && reported().updated() >= wanted() - heldBack();
    }

    @Override
    public int heldBack() {
        return workload.partition();
    }

    @Override
    public boolean replacesStuckPods() {
        return !workload.isOrdered() && !workload.updatesOnDelete();
    }

    private Demand demandFrom(int ordinal, int count) {
        List<Prerequisite> claims = StatefulPods.claims(workload, ordinal).stream()
                .filter(claim -> cluster.get(claim.key()) == null)
                .map(claim ->
                        new Prerequisite(claim, StatefulPods.lackingClaimLike(cluster, workload, wanted(), claim)))
                .toList();
        return new Demand(workload, count, StatefulPods.pod(cluster, workload, ordinal), claims);
    }

    private StatefulSetPlan plan() {
        return new StatefulSetPlan(cluster, workload);
    }

    @Override
    public WorkloadDiagnosis diagnosis(Inquiry inquiry) {
        return new StatefulSetDiagnosis(inquiry, workload);
    }

    @Override
    public List<Edit> withNewTemplate() {
        // Without a stated partition, a deleted pod may come back on the old template.
        Place partition = Place.ROOT.field("spec", "updateStrategy", "rollingUpdate", "partition");
        return workload.updatesOnDelete() || workload.statesRollingUpdate()
                ? List.of()
                : List.of(new Edit.Put(workload.key(), partition, Json.of(0)));
    }

    @Override
    public boolean orphansPods() {
        return true;
    }

    @Override
    public boolean losesWork() {
        return false;
    }

    @Override
    public JsonObject withoutGenerated(JsonObject manifest) {
        return manifest;
    }
}
