package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.ObjectExaminer;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.WorkloadKind;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.List;

/** Whether what a finding is about has its place. What its containers then do is not asked. */
public final class Health {
    private Health() {}

    public static boolean runs(Cluster cluster, Key subject) {
        KubeObject object = cluster.get(subject);
        ObjectExaminer examiner = ObjectExaminer.of(cluster, subject.kind());
        if (object != null && examiner != null) {
            return examiner.isInOrder(cluster, object);
        }
        if (object != null
                && cluster.controlPlane().models(object.kind())
                && !(object instanceof Workload || object instanceof Pod)) {
            return true;
        }
        List<Pod> pods = pods(cluster, subject);
        return (Lifecycle.PERIODIC.isOf(cluster, subject.kind())
                        || pods.stream().anyMatch(Health::hasStarted))
                && pods.stream().allMatch(pod -> pod.isFinished() || hasStarted(pod))
                && workloads(cluster, subject).stream().allMatch(workload -> lacksNothing(cluster, workload));
    }

    static boolean hasStarted(Pod pod) {
        return !pod.isTerminating()
                && (pod.phase().equals("Running") || pod.phase().equals("Succeeded"));
    }

    public static long started(Cluster cluster, Key subject) {
        return pods(cluster, subject).stream().filter(Health::hasStarted).count();
    }

    public static List<Pod> waiting(Cluster cluster, Key subject) {
        return pods(cluster, subject).stream()
                .filter(pod -> pod.isActive() && !hasStarted(pod))
                .toList();
    }

    public static List<Pod> pods(Cluster cluster, Key subject) {
        KubeObject object = cluster.get(subject);
        if (object instanceof Pod pod) {
            return List.of(pod);
        }
        if (object instanceof Workload workload) {
            return Members.pods(cluster, workload);
        }
        return owned(cluster, subject, Kinds.POD);
    }

    /** Those that make its pods, a Deployment standing for its ReplicaSets. */
    static List<? extends Workload> workloads(Cluster cluster, Key subject) {
        KubeObject object = cluster.get(subject);
        if (object instanceof Workload workload) {
            return Lifecycle.PERIODIC.isOf(cluster, subject.kind())
                    ? Workloads.podCreators(cluster, workload)
                    : List.of(workload);
        }
        // Only a kind that is made by another can have an owner above it.
        return Workloads.kinds(cluster).stream()
                .map(WorkloadKind::kind)
                .filter(kind -> Workloads.creatorOf(cluster, kind) != null)
                .<Workload>flatMap(kind -> owned(cluster, subject, kind).stream())
                .toList();
    }

    private static <T extends KubeObject> List<T> owned(Cluster cluster, Key owner, Kind<T> kind) {
        boolean ownsNothing = List.of(Kinds.POD, Kinds.CLAIM, Kinds.VOLUME).contains(owner.kind());
        return ownsNothing
                ? List.of()
                : cluster.list(kind, owner.namespace()).stream()
                        .filter(object -> Owners.topOf(cluster, object).equals(owner))
                        .toList();
    }

    public static boolean lacksNothing(Cluster cluster, Workload workload) {
        return !workload.isBehind()
                && Demand.of(cluster, workload).isEmpty()
                && !WorkloadModel.of(cluster, workload).defersPods();
    }
}
