package dev.berth.engine.plugins.workloads.statefulset;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.workload.TemplatePods;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A StatefulSet works in order, so one stuck pod holds back the rest. */
final class StatefulSetDiagnosis implements WorkloadDiagnosis {
    private final Inquiry inquiry;
    private final StatefulSet set;
    private final StatefulSetPlan plan;
    private final StatefulSetPlan.@Nullable Hold hold;

    StatefulSetDiagnosis(Inquiry inquiry, StatefulSet set) {
        this.inquiry = inquiry;
        this.set = set;
        this.plan = new StatefulSetPlan(inquiry.cluster(), set);
        this.hold = plan.hold();
    }

    @Override
    public boolean awaitsRemovalOfPods() {
        return set.replicas() > 0;
    }

    @Override
    public long waitingBehind(Pod pod) {
        return holds(pod) ? plan.missing() : 0;
    }

    @Override
    public Explanation weigh(Pod pod, Explanation stuck) {
        if (hold != null && holds(pod)) {
            String held = switch (hold.what()) {
                case CREATION ->
                    "its " + Words.count(plan.missing(), "later pod") + (plan.missing() == 1 ? " is" : " are")
                            + " not created";
                case SCALE_DOWN -> "it does not scale down";
                case UPDATE -> "its update does not go on";
            };
            stuck.beneath(new Cause(
                    set.key(),
                    "spec.podManagementPolicy",
                    "works in order: " + held + " until " + pod.name() + " is ready"));
            if (PodState.hasStarted(pod)) {
                stuck.why(stuck.headline() + "; " + held + " until " + pod.name() + " is ready");
            }
        }
        if (stuck.isBlocked()
                && !pod.isTerminating()
                && plan.isOutdated(pod)
                && (set.isOrdered() || set.updatesOnDelete())) {
            tellOutdated(pod, stuck);
        }
        if (!stuck.claims().isEmpty()
                && stuck.isBlocked()
                && stuck.code() != Code.CLAIM_TERMINATING
                && !set.claimTemplates().isEmpty()) {
            stuck.advise(
                    "If the claim has to change, change its template too. That takes re-creating the StatefulSet (delete with --cascade=orphan), which leaves existing claims as they are.");
        }
        return stuck;
    }

    private boolean holds(Pod pod) {
        return hold != null && hold.pod().key().equals(pod.key());
    }

    private void tellOutdated(Pod pod, Explanation stuck) {
        String remake = "pod " + pod.name() + " so that it is made again from the present template. Its claims stay.";
        Pod next = TemplatePods.replacement(inquiry.cluster(), pod);
        Cluster rest = inquiry.without(List.of(pod));
        if (!pod.hasNode()
                && next != null
                && Scheduler.fits(rest, (Pod) Admission.review(rest, next).object())) {
            stuck.why(pod.name() + " still has an earlier template, by which " + stuck.headline())
                    .blaming(set.key(), set.templateField(), pod.key())
                    .adviseInstead("Delete " + remake);
        } else if (pod.hasNode() && (PodState.hasStarted(pod) || stuck.code() == Code.CONFIG_MISSING)) {
            stuck.why(pod.name() + " still has an earlier template, by which " + stuck.headline())
                    .blaming(set.key(), set.templateField(), pod.key())
                    .adviseFirst("If the template has been mended, delete " + remake);
        } else {
            stuck.adviseFirst("Once the template is right, delete " + remake);
        }
        stuck.because(
                set.key(),
                "spec.template",
                "has been changed since " + pod.name()
                        + " was made, but a StatefulSet does not replace a pod that is stuck");
    }
}
