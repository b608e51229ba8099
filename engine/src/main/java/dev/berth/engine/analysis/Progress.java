package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.ObjectExaminer;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.List;

/**
 * How far an object is, by what the cluster itself reports. No prediction of berth's makes an object ready.
 *
 * @param state worded to follow the object's name
 */
public record Progress(Key object, Stage stage, String state) {
    public enum Stage {
        READY,
        UNDER_WAY,
        /** It has failed for good, or is gone. */
        ENDED
    }

    public static boolean canFollow(Cluster cluster, Kind<?> kind) {
        return List.of(Kinds.POD, Kinds.CLAIM, Kinds.SERVICE).contains(kind)
                || (Workloads.kindOf(cluster, kind) != null && !Lifecycle.PERIODIC.isOf(cluster, kind));
    }

    /** False for what is ready as soon as it exists, and for what berth cannot follow. */
    public static boolean hasGoal(Cluster cluster, KubeObject object) {
        return object instanceof Service service ? service.isLoadBalancer() : canFollow(cluster, object.kind());
    }

    public static Progress of(Cluster cluster, Key key) {
        KubeObject object = cluster.get(key);
        if (object == null || object.isTerminating()) {
            return new Progress(key, Stage.ENDED, object == null ? "was deleted" : "is being deleted");
        }
        if (object instanceof Workload workload) {
            WorkloadModel model = WorkloadModel.of(cluster, workload);
            return Lifecycle.FINITE.isOf(cluster, key.kind()) ? ofJob(model) : ofWorkload(model);
        }
        if (object instanceof Pod pod) {
            return ofPod(pod);
        }
        if (object instanceof Service service) {
            return service.isLoadBalancer() && !service.hasLoadBalancerAddress()
                    ? new Progress(key, Stage.UNDER_WAY, "has no address from its load balancer yet")
                    : new Progress(key, Stage.READY, "is ready");
        }
        return ofClaim(cluster, Kinds.CLAIM.cast(object));
    }

    public boolean isReady() {
        return stage == Stage.READY;
    }

    private static Progress ofWorkload(WorkloadModel model) {
        Workload workload = model.workload();
        Key key = workload.key();
        ReplicaCounts counts = model.reported();
        if (counts == null || workload.observedGeneration() < workload.generation()) {
            return new Progress(
                    key, Stage.UNDER_WAY, "waits for its controller to report on generation " + workload.generation());
        }
        long toUpdate =
                Math.max(0, counts.wanted() - (model instanceof RollingWorkload rolling ? rolling.heldBack() : 0));
        String pods = Words.count(counts.wanted(), "pod");
        if (counts.present() == counts.wanted()
                && counts.updated() >= toUpdate
                && counts.available() == counts.wanted()) {
            return new Progress(
                    key,
                    Stage.READY,
                    "is rolled out, with " + pods + " available"
                            + (counts.updated() < counts.wanted()
                                    ? ", of which its partition lets " + toUpdate + " be updated"
                                    : ""));
        }
        long old = counts.present() - counts.updated();
        boolean onDelete = workload.updatesOnDelete();
        return new Progress(
                key,
                Stage.UNDER_WAY,
                "has " + counts.updated() + " of " + pods + " up to date" + (old > 0 ? ", " + old + " old" : "")
                        + " and " + counts.available() + " available"
                        + (old > 0 && onDelete
                                ? " (its strategy is OnDelete, so an old pod stays until someone deletes it)"
                                : ""));
    }

    private static Progress ofJob(WorkloadModel model) {
        Workload job = model.workload();
        if (job.isFinished()) {
            return job.is("Complete")
                    ? new Progress(job.key(), Stage.READY, "is complete")
                    : new Progress(job.key(), Stage.ENDED, "has failed");
        }
        return new Progress(
                job.key(),
                Stage.UNDER_WAY,
                "has " + job.reported("succeeded") + " of "
                        + Words.count(model.size().inAll(), "completion") + " and "
                        + Words.count(job.reported("active"), "active pod"));
    }

    private static Progress ofPod(Pod pod) {
        if (pod.isFinished()) {
            return pod.phase().equals("Succeeded")
                    ? new Progress(pod.key(), Stage.READY, "has succeeded")
                    : new Progress(pod.key(), Stage.ENDED, "has failed");
        }
        return pod.isReady()
                ? new Progress(pod.key(), Stage.READY, "is ready")
                : new Progress(pod.key(), Stage.UNDER_WAY, "is " + pod.phase() + " and not ready");
    }

    private static Progress ofClaim(Cluster cluster, PersistentVolumeClaim claim) {
        if (claim.phase().equals("Bound")) {
            return new Progress(claim.key(), Stage.READY, "is bound");
        }
        ObjectExaminer examiner = ObjectExaminer.of(cluster, Kinds.CLAIM);
        return !claim.isBound() && examiner != null && examiner.isInOrder(cluster, claim)
                ? new Progress(claim.key(), Stage.READY, "will be bound when a pod first uses it")
                : new Progress(claim.key(), Stage.UNDER_WAY, "is " + claim.phase());
    }
}
