package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.IntOrPercent;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.diagnosis.WorkloadDiagnosis;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.plugins.volumes.Attachments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways in which a Deployment's old and new pods can wait for each other for ever. */
final class DeploymentDiagnosis implements WorkloadDiagnosis {
    private final Inquiry inquiry;
    private final Deployment deployment;
    private final Rollout rollout;
    private final List<Pod> oldPods = new ArrayList<>();
    private final List<Pod> newPods = new ArrayList<>();

    DeploymentDiagnosis(Inquiry inquiry, Deployment deployment) {
        this.inquiry = inquiry;
        this.deployment = deployment;
        this.rollout = new Rollout(inquiry.cluster(), deployment);

        for (Pod pod : Members.pods(inquiry.cluster(), deployment)) {
            if (!pod.isFinished()) {
                (rollout.isNew(pod) ? newPods : oldPods).add(pod);
            }
        }
    }

    @Override
    public boolean isRollingOut() {
        return !oldPods.isEmpty()
                && !deployment.recreates()
                && !deployment.isPaused()
                && Demand.isKnown(inquiry.cluster(), deployment);
    }

    @Override
    public boolean awaitsRemovalOfPods() {
        return deployment.recreates() && rollout.stage() == Rollout.Stage.AWAITS_OLD_PODS;
    }

    /** A quota stops a rollout only if the new replicas would not fit by themselves, or if no old one can go first. */
    @Override
    public @Nullable List<Explanation> quotaInRollout(Refusals refusals, Demand demand) {
        if (!isRollingOut()
                || !(demand.creator() instanceof Deployment || demand.creator().equals(rollout.newReplicaSet()))) {
            return null;
        }
        long toCome =
                deployment.replicas() - newPods.stream().filter(Pod::isActive).count();
        List<Explanation> inTheEnd =
                refusals.byQuota(inquiry.recountedWithout(deployment.namespace(), oldPods), toCome);
        if (!inTheEnd.isEmpty()) {
            return inTheEnd.stream()
                    .map(each -> each.because(
                            deployment.key(), "those figures leave out its old pods, which the new ones replace"))
                    .toList();
        }
        List<Explanation> now = refusals.byQuota(inquiry.cluster(), 1);
        if (now.isEmpty() || demand.creator() instanceof Deployment) {
            return List.of();
        }
        if (!isHeld()) {
            return List.of(now.get(0)
                    .restated(Code.CONTROLLER_PENDING, Status.WAITING, "its quota is full until an old pod has gone")
                    .adviseInstead("Wait: the rollout goes on by itself."));
        }
        return now.stream()
                .map(each -> deadlocked(each, "Or have the quota raised by that one pod."))
                .toList();
    }

    /** Restates why a new pod cannot run, if the old pods that wait for it are what keeps it out. */
    @Override
    public Explanation weigh(Pod pod, Explanation stuck) {
        if (!isRollingOut() || !pod.isActive()) {
            return stuck;
        }
        if (!rollout.isNew(pod)) {
            return stuck.because(
                    deployment.key(),
                    "spec.template",
                    "pod " + pod.name() + " is of an earlier template, which the rollout has yet to replace");
        }
        if (!stuck.isBlocked()) {
            return stuck;
        }
        Cluster withoutOld = inquiry.without(oldPods);
        boolean oldInTheWay = pod.hasNode()
                ? stuck.code() == Code.VOLUME_ATTACHED_ELSEWHERE
                        && oldPods.stream().anyMatch(old -> !Collections.disjoint(old.claimNames(), pod.claimNames()))
                : stuck.obstacles().stream().anyMatch(Obstacle.Unplaceable.class::isInstance)
                        && Scheduler.fits(withoutOld, pod);
        if (!oldInTheWay) {
            return oldPods.stream().anyMatch(Pod::isReady)
                    ? stuck.because(
                            deployment.key(),
                            "spec.strategy",
                            "its old pods keep running meanwhile, so it may look healthy")
                    : stuck;
        }
        return isHeld()
                ? deadlocked(stuck, "Or add a node, so that one more pod fits during a rollout.")
                : stuck.restated(Code.CONTROLLER_PENDING, Status.WAITING, "it fits once an old pod has gone")
                        .adviseInstead("Wait: the rollout goes on by itself.");
    }

    /** Whether nothing is under way that would let an old pod go. */
    private boolean isHeld() {
        return rollout.stage() == Rollout.Stage.AWAITS_NEW_PODS
                && oldPods.stream().noneMatch(inquiry.leavingPods()::contains)
                && newPods.stream()
                        .noneMatch(pod -> pod.hasNode()
                                && !pod.isReady()
                                && !inquiry.isOlder(pod.createdAt(), Inquiry.GRACE)
                                && Attachments.heldElsewhere(inquiry.cluster(), pod) == null);
    }

    private Explanation deadlocked(Explanation stuck, String alternative) {
        IntOrPercent stated = deployment.maxUnavailable();
        String bound = "maxUnavailable is " + stated
                + (stated.isPercent()
                        ? " of " + deployment.replicas() + ", which rounds down to " + rollout.maxUnavailable()
                        : "");
        boolean forVolume = stuck.code() == Code.VOLUME_IN_USE || stuck.code() == Code.VOLUME_ATTACHED_ELSEWHERE;
        stuck.restated(Code.ROLLOUT_DEADLOCKED, Status.BLOCKED, DEADLOCK + stuck.headline())
                .beneath(new Cause(
                        deployment.key(),
                        "spec.strategy.rollingUpdate.maxUnavailable",
                        bound + ", so no old pod is removed until a new one is ready"));
        String downtime = deployment.replicas() == 1 ? " With one replica, that means a short outage." : "";
        return forVolume
                ? stuck.adviseFirst(
                        "Set the strategy to Recreate, or maxUnavailable to 1, so that the old pod lets go of the volume first."
                                + downtime)
                : stuck.adviseInstead("Set maxUnavailable to " + (rollout.maxUnavailable() + 1)
                                + " and maxSurge to 0, so that an old pod makes way first." + downtime)
                        .advise(alternative)
                        .warn("delete all the old pods at once: they are the ones that serve.");
    }
}
