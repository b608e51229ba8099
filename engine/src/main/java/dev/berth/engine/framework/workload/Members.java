package dev.berth.engine.framework.workload;

import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import java.util.List;

/** Which objects a workload counts as its own: what its selector matches, unless another controller has it. */
public final class Members {
    private Members() {}

    public static List<Pod> pods(Cluster cluster, Workload workload) {
        return WorkloadModel.of(cluster, workload).pods();
    }

    /** For a workload that makes its pods itself. */
    public static List<Pod> selectedPods(Cluster cluster, Workload workload) {
        return claimable(workload, cluster.podsMatching(workload.namespace(), workload.selector()));
    }

    /** The same without those that are {@linkplain Pod#isSpent spent}. */
    public static List<Pod> unspentPods(Cluster cluster, Workload workload) {
        return claimable(workload, cluster.unspentPodsMatching(workload.namespace(), workload.selector()));
    }

    public static boolean belongs(Workload workload, KubeObject candidate) {
        return mayClaim(workload, workload.uid(), candidate)
                && workload.selector().matches(candidate.labels());
    }

    private static List<Pod> claimable(Workload workload, List<Pod> selected) {
        String uid = workload.uid();
        selected.removeIf(pod -> !mayClaim(workload, uid, pod));
        return selected;
    }

    private static boolean mayClaim(Workload workload, String uid, KubeObject candidate) {
        OwnerReference controller = candidate.controller();
        return controller == null
                ? !candidate.isTerminating() && !workload.isTerminating()
                : controller.uid().equals(uid);
    }
}
