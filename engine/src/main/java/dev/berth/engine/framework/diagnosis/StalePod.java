package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LimitRange;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.ArrayList;
import java.util.List;

/** A Pending pod keeps what admission gave it, though the RuntimeClass or LimitRange that gave it has changed. */
public final class StalePod {
    private StalePod() {}

    /** What the pod has and its replacement would not; empty unless that replacement would get a node. */
    public static List<Cause> leftovers(Cluster cluster, LiveGains gains, Pod pod) {
        List<Cause> causes = new ArrayList<>();
        cluster.plugins(AdmissionExplainer.class).forEach(plugin -> causes.addAll(plugin.leftovers(cluster, pod)));
        boolean mayBeStale = !causes.isEmpty()
                || !pod.spec().runtimeClassName().isEmpty()
                || pod.annotations().has(LimitRange.POD_ANNOTATION);
        if (!mayBeStale
                || cluster.get(pod.key()) == null
                || !(cluster.controllerOf(pod) instanceof Workload maker)
                || WorkloadModel.of(cluster, maker).outdated().test(pod)) {
            return List.of();
        }
        Pod submitted = TemplatePods.replacement(cluster, pod);
        if (submitted == null) {
            return List.of();
        }
        Cluster rest = cluster.without(pod.key());
        Pod next = (Pod) Admission.review(rest, gains.applyTo(submitted)).object();
        if (cluster.get(Kinds.RUNTIME_CLASS, pod.spec().runtimeClassName()) != null) {
            String gave = ", which RuntimeClass " + pod.spec().runtimeClassName() + " no longer gives";
            pod.spec().nodeSelector().forEach((key, value) -> {
                if (!value.equals(next.spec().nodeSelector().get(key))) {
                    causes.add(new Cause(
                            pod.key(),
                            "spec.nodeSelector." + key,
                            "keeps the nodeSelector " + key + "=" + value + gave));
                }
            });
            if (!pod.spec().overhead().isEmpty()
                    && !pod.spec().overhead().equals(next.spec().overhead())) {
                causes.add(new Cause(
                        pod.key(),
                        "spec.overhead",
                        "keeps the overhead " + Words.amounts(pod.spec().overhead()) + gave));
            }
        }
        if (cluster.coverage().knows(Kinds.LIMIT_RANGE, pod.namespace())
                && pod.annotations().has(LimitRange.POD_ANNOTATION)) {
            for (Container container : pod.spec().allContainers()) {
                Container written = submitted.spec().container(container.name());
                Container fresh = next.spec().container(container.name());
                if (written != null && fresh != null) {
                    Resources asked = container.requests();
                    Resources old = asked.only(name -> !written.requests().has(name)
                            && !written.limits().has(name)
                            && asked.get(name).exceeds(fresh.requests().get(name)));
                    if (!old.isEmpty()) {
                        causes.add(new Cause(
                                pod.key(),
                                "spec." + container.field() + ".resources.requests",
                                "keeps the default request " + Words.amounts(old)
                                        + ", which no LimitRange gives any more"));
                    }
                }
            }
        }
        return !causes.isEmpty() && Scheduler.fits(rest, next) ? causes : List.of();
    }

    /** Puts the blame on the pod, where its owner's template does not hold what stops it. */
    static Explanation weigh(Inquiry inquiry, PodSource source, Explanation stuck) {
        Cluster cluster = inquiry.cluster();
        Pod pod = source.pod();
        List<Cause> leftovers = leftovers(cluster, inquiry.gains(), pod);
        if (!leftovers.isEmpty()) {
            return stuck.why(Words.named(pod.key()) + " " + leftovers.get(0).detail() + "; a new pod would fit")
                    .sharing("")
                    .withoutCauses()
                    .beneath(leftovers)
                    .because(source.at("", "needs no change: admission adds to a pod only when it is created"))
                    .adviseInstead("Delete its Pending pods, so that they are made again.");
        }
        if (cluster.get(pod.key()) != null
                && cluster.get(source.object()) instanceof Workload owner
                && !Lifecycle.PERIODIC.isOf(cluster, owner.kind())
                && !WorkloadModel.of(cluster, owner).keepsStuckPods()
                && WorkloadModel.of(cluster, owner).outdated().test(pod)) {
            return stuck.blaming(owner.key(), owner.templateField(), pod.key())
                    .because(
                            owner.key(),
                            owner.templateField(),
                            "has been changed since " + Words.named(pod.key()) + " was made");
        }
        return stuck;
    }
}
