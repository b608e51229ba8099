package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.PeriodicWorkload;
import dev.berth.engine.framework.workload.PodAutoscalers;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pods that do not exist yet, tried against admission: an autoscaler's maximum, and a CronJob's next run. */
final class Growth {
    private final Cluster cluster;
    private final LiveGains gains;

    /** @param observed the state whose live pods show what webhooks add */
    Growth(Cluster observed, Cluster cluster) {
        this.cluster = cluster;
        this.gains = LiveGains.of(observed);
    }

    static boolean concerns(Cluster cluster, KubeObject object) {
        return object.kind().equals(Kinds.AUTOSCALER)
                || (object instanceof Workload workload
                        && WorkloadModel.of(cluster, workload) instanceof PeriodicWorkload periodic
                        && periodic.target().pods() > 0);
    }

    List<KubeObject> subjectsIn(String namespace) {
        return Stream.<KubeObject>concat(
                        cluster.list(Kinds.AUTOSCALER, namespace).stream(),
                        Workloads.kinds(cluster).stream()
                                .filter(plugin -> plugin.lifecycle() == Lifecycle.PERIODIC)
                                .flatMap(plugin -> cluster.list(plugin.kind(), namespace).stream()))
                .filter(object -> concerns(cluster, object))
                .toList();
    }

    Optional<Finding> check(KubeObject object) {
        return Optional.ofNullable(object instanceof Workload periodic ? ofNextRun(periodic) : ofAutoscaler(object))
                .map(Explanation::finding);
    }

    long podsInQuota(Workload workload) {
        return Room.of(cluster, nextPod(workload).object()).fits();
    }

    Review nextPod(Workload workload) {
        return Admission.review(cluster, gains.applyTo(TemplatePods.sample(cluster, workload)));
    }

    private @Nullable Explanation ofAutoscaler(KubeObject autoscaler) {
        Key target = PodAutoscalers.targetOf(autoscaler);
        List<Pod> pods =
                Replicas.pods(cluster, target).stream().filter(Pod::isActive).toList();
        KubeObject workload = cluster.get(target);
        int most = autoscaler.specJson().integer("maxReplicas", 0);
        List<KubeObject> each = new ArrayList<>();
        if (!pods.isEmpty()) {
            each.add(pods.get(0));
        } else if (workload instanceof Workload idle) {
            each.add(nextPod(idle).object());
        }
        if (workload instanceof Workload scaled && most > 0) {
            WorkloadModel.of(cluster, scaled).prerequisites(most).stream()
                    .map(Prerequisite::object)
                    .filter(needed -> needed instanceof PersistentVolumeClaim && cluster.get(needed.key()) == null)
                    .forEach(claim -> each.add(Admission.review(cluster, claim).object()));
        }
        List<Room.Shortfall> shortfalls = each.stream()
                .flatMap(object -> Room.of(cluster, object).shortfalls(most - pods.size()).stream())
                .sorted(Comparator.comparingLong(Room.Shortfall::fits))
                .toList();
        if (shortfalls.isEmpty()) {
            return null;
        }
        long reached = pods.size() + shortfalls.get(0).fits();
        Explanation explanation = Explanation.of(
                        target,
                        Code.AUTOSCALER_OVER_QUOTA,
                        Status.RISK,
                        "may be scaled to " + most + " replicas, and "
                                + shortfalls.get(0).name() + " stops it at " + reached)
                .because(autoscaler.key(), "spec.maxReplicas", "scales it up to " + most)
                .missing(most - reached);
        shortfalls.forEach(shortfall -> explain(shortfall, explanation));
        return explanation.advise("Or lower maxReplicas to " + reached + ".");
    }

    private @Nullable Explanation ofNextRun(Workload cronJob) {
        Review review = nextPod(cronJob);
        List<Refusal> refusals = review.byRules();
        if (!refusals.isEmpty()) {
            Explanation explanation = Explanation.of(
                    cronJob.key(),
                    Code.CRONJOB_REFUSED,
                    Status.RISK,
                    "would get no pod at its next run: "
                            + Words.quote(refusals.get(0).message()));
            refusals.stream()
                    .limit(5)
                    .forEach(refusal ->
                            Refusals.tell(explanation, cronJob.key(), cronJob.templateField() + ".spec", refusal));
            return explanation.advise("Correct its pod template before it is next due.");
        }
        // The pods of a run that is under way give their quota back when they end.
        long running = Replicas.pods(cluster, cronJob.key()).stream()
                .filter(Pod::isActive)
                .count();
        int wanted = WorkloadModel.of(cluster, cronJob).target().pods();
        List<Room.Shortfall> shortfalls = Room.of(cluster, review.object()).shortfalls(wanted - running);
        if (shortfalls.isEmpty()) {
            return null;
        }
        long fits = running + shortfalls.get(0).fits();
        Explanation explanation = Explanation.of(
                        cronJob.key(),
                        Code.CRONJOB_REFUSED,
                        Status.RISK,
                        "would get " + fits + " of " + Words.count(wanted, "pod") + " at its next run: "
                                + shortfalls.get(0).name() + " has no more room")
                .missing(wanted - fits);
        shortfalls.forEach(shortfall -> explain(shortfall, explanation));
        return explanation;
    }

    private static void explain(Room.Shortfall shortfall, Explanation explanation) {

        shortfall
                .each()
                .forEach((resource, each) -> explanation.because(
                        shortfall.limit().key(),
                        "spec.hard." + resource,
                        "limits " + resource + " to " + shortfall.hard().get(resource) + ", of which "
                                + shortfall.used().get(resource) + " is used; each more takes " + each));
        explanation.advise("Raise " + shortfall.name() + " to " + Words.amounts(shortfall.needed()) + ".");
    }
}
