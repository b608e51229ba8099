package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.KubeletRejection;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.SchedulerProfile;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A kubelet's own check of a pod. Most of it matters only where no scheduler, or one that checks less, chose the node. */
final class KubeletAdmission {

    private KubeletAdmission() {}

    static @Nullable KubeletRejection of(Cluster cluster, Pod pod) {
        Node node = cluster.get(Kinds.NODE, pod.nodeName());
        if (node == null || pod.isMirror()) {
            return null;
        }
        KubeletRejection foreign = bySystem(node, pod);
        if (foreign != null || isVouchedFor(cluster, pod)) {
            return foreign;
        }
        // Pods that were put there in the same way take no room before their turn.
        Cluster admitted = cluster;
        for (Pod other : cluster.podsOn(pod.nodeName())) {
            if (other.startedAt() == null
                    && !other.is("PodScheduled")
                    && other.phase().equals("Pending")) {
                admitted = admitted.without(other.key());
            }
        }
        return Scheduler.explainByDefaultProfile(admitted, pod).reasons(pod.nodeName()).stream()
                .map(reason -> reason instanceof NodeReason.CheckedByKubelet checked ? checked.byKubelet() : null)
                .filter(Objects::nonNull)
                .min(Comparator.comparing(rejection -> !rejection.reason().startsWith("OutOf")))
                .orElse(null);
    }

    /** No scheduler looks at the operating system that a pod names. */
    static @Nullable KubeletRejection bySystem(Node node, Pod pod) {
        String labelled = pod.labels().get(Labels.OS);
        String named = pod.specJson().object("os").string("name");
        if (labelled == null && named.isEmpty()) {
            return null;
        }
        String system = node.statusJson()
                .object("nodeInfo")
                .string("operatingSystem", node.labels().getOrEmpty(Labels.OS));
        if (system.isEmpty()) {
            return null;
        }
        if (labelled != null && !labelled.equals(system)) {
            return new KubeletRejection(
                    "PodOSSelectorNodeLabelDoesNotMatch",
                    "Failed to admit pod as the `" + Labels.OS + "` label doesn't match node label");
        }
        return named.isEmpty() || named.equals(system)
                ? null
                : new KubeletRejection(
                        "PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS");
    }

    private static boolean isVouchedFor(Cluster cluster, Pod pod) {
        return pod.is("PodScheduled")
                && (pod.startedAt() != null
                        || !SchedulerProfile.of(cluster, pod).isLenient());
    }
}
