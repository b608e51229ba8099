package dev.berth.engine.analysis.guard;

import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.Workloads;
import org.jspecify.annotations.Nullable;

/**
 * What admission would say if one controller tried again now. Like admission, it goes by each quota's status.
 *
 * @param lacking how many pods the controller lacks; zero if it has no reason to try
 * @param afterwards the cluster with the quota taken that it would get; null if it would be refused
 */
public record Outlook(int lacking, @Nullable Cluster afterwards) {
    /** A Deployment answers for its next ReplicaSet alone, and that ReplicaSet for the pods. */
    public static Outlook of(Cluster cluster, Workload workload) {
        Demand demand = Lists.find(
                Demand.of(cluster, workload), each -> each.creator().key().equals(workload.key()));
        if (demand == null) {
            return new Outlook(0, null);
        }
        Cluster charged = cluster;
        for (Prerequisite prerequisite : demand.prerequisites()) {
            charged = charged == null ? null : take(charged, prerequisite.object(), 1);
        }
        if (charged != null && !Workloads.delegates(cluster, workload)) {
            charged = take(charged, new Prediction(cluster).submitted(demand.pod()), demand.count());
        }
        return new Outlook(demand.count(), charged);
    }

    private static @Nullable Cluster take(Cluster cluster, KubeObject wanted, int count) {
        Review review = Admission.review(cluster, wanted);
        if (!review.admitted()) {
            return null;
        }
        Room room = Room.of(cluster, review.object());
        return room.taken(cluster, Math.min(count, room.fits()));
    }
}
