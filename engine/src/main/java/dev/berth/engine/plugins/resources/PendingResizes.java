package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An in-place resize that the kubelet has not granted. The scheduler already counts a deferred one against the node. */
public final class PendingResizes implements SubjectExaminer {
    private static final String DEFERRED = "Deferred";

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        for (Pod pod : inquiry.cluster().keys(Index.RESIZING_PODS, true).isEmpty() ? List.<Pod>of() : subject.pods()) {
            Condition resize = pod.isActive() ? pod.condition(Pod.RESIZE_PENDING) : null;
            if (resize != null && resize.isTrue() && (asked || inquiry.isOlder(resize.since(), Inquiry.GRACE))) {
                boolean deferred = resize.reason().equals(DEFERRED);
                Explanation found = new Explanation(
                                Code.RESIZE_PENDING,
                                deferred ? Status.WAITING : Status.RISK,
                                "node " + pod.nodeName()
                                        + (deferred
                                                ? " has no room for the resize of pod " + pod.name() + " now"
                                                : " can never grant the resize of pod " + pod.name()))
                        .observed(
                                pod.key(),
                                "status.conditions",
                                "has a resize that is " + resize.reason() + Words.saying(resize.message()))
                        .advise((deferred ? "Free room on " + pod.nodeName() : "Re-create the pod on a larger node")
                                + ", or take the resize back with kubectl patch --subresource resize.");
                ledger.add(found, "runs with less than it asks for", 0, resize.since());
            }
        }
    }

    /** Adds the deferred resizes without which one of these nodes would have room for so much. */
    static void blame(Explanation found, Cluster cluster, List<String> nodes, String resource, Quantity wanted) {
        Map<String, List<Pod>> byNode = cluster.keys(Index.RESIZING_PODS, true).stream()
                .map(key -> (Pod) Objects.requireNonNull(cluster.get(key)))
                .filter(pod -> !pod.isFinished() && reserved(pod, resource).signum() > 0)
                .collect(Collectors.groupingBy(Pod::nodeName));
        BitSet resizing = cluster.nodes().numbers(byNode.keySet());
        resizing.and(cluster.nodes().numbers(nodes));
        for (String node : cluster.nodes().names(resizing)) {
            int index = cluster.nodes().indexOf(node);
            List<Pod> growing = Objects.requireNonNull(byNode.get(node));
            Quantity free = growing.stream()
                    .map(pod -> reserved(pod, resource))
                    .reduce(cluster.nodes().free(index, resource), Quantity::plus);
            if (!wanted.exceeds(free)) {
                growing.forEach(pod -> found.because(
                        pod.key(),
                        "status.conditions",
                        "has a Deferred resize, for which the scheduler keeps " + Words.amount(reserved(pod, resource))
                                + " " + resource + " on " + node + " that the pod has not been given"));
                String pods = Words.some(growing, pod -> pod.key().path());
                found.why(found.headline() + "; the deferred resize of pod " + pods + " holds the room")
                        .adviseFirst("Take back the resize of pod " + pods
                                + " with kubectl patch --subresource resize, which frees enough on " + node + ".");
                return;
            }
        }
    }

    private static Quantity reserved(Pod pod, String resource) {
        Condition resize = pod.condition(Pod.RESIZE_PENDING);
        if (resize == null || !resize.reason().equals(DEFERRED)) {
            return Quantity.ZERO;
        }
        return pod.requests()
                .get(resource)
                .minus(pod.spec()
                        .requests(container -> pod.allContainerStatuses().stream()
                                .filter(status -> status.name().equals(container.name()))
                                .flatMap(status -> Stream.ofNullable(status.granted()))
                                .findFirst()
                                .orElse(container.requests()))
                        .get(resource));
    }
}
