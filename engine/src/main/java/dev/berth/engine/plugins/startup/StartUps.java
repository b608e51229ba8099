package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.PlacedPodExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a pod that has its node is not ready. It is asked last, and has an answer for any pod that takes too long. */
public final class StartUps implements PlacedPodExaminer, SubjectExaminer {
    @Override
    public @Nullable Explanation notRunning(Inquiry inquiry, PodSource source) {
        if (isOnDeadNode(inquiry.cluster(), source.pod())) {
            return null;
        }
        StartingPod starting = new StartingPod(inquiry, source);
        Explanation failure = failure(starting);
        return failure != null ? failure : new Delay(starting).explain();
    }

    /** A container that crashes and has no readiness probe is ready for a moment in each run. */
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        for (Pod pod : subject.placedPods()) {
            if (pod.isReady()
                    && Lists.any(pod.containerStatuses(), status -> status.restartCount() > 0)
                    && !isOnDeadNode(inquiry.cluster(), pod)) {
                StartingPod starting = new StartingPod(inquiry, PodSource.of(inquiry.cluster(), subject, pod));
                Explanation found = failure(starting);
                if (found != null) {
                    ledger.addPlaced(found, "not running", pod, 0, null);
                } else {
                    outgrown(starting)
                            .forEach(each -> ledger.add(
                                    each.restated(each.code(), Status.RISK, each.headline()),
                                    "runs, but keeps restarting",
                                    0,
                                    null));
                }
            }
        }
    }

    private static Stream<Explanation> outgrown(StartingPod starting) {
        return starting.pod().spec().allContainers().stream()
                .flatMap(container -> Stream.ofNullable(starting.pod().statusOf(container))
                        .map(status -> new Crash(starting, container, status)))
                .filter(Crash::outgrowsItsMemory)
                .map(Crash::explain);
    }

    /** What such a node last reported is no longer true. */
    static boolean isOnDeadNode(Cluster cluster, Pod pod) {
        return cluster.get(Kinds.NODE.key("", pod.nodeName())) instanceof Node node && node.isDown();
    }

    /** An image or a setting that is missing comes first: a container may crash only for want of its neighbour. */
    private static @Nullable Explanation failure(StartingPod starting) {
        Explanation crash = null;
        for (Container container : starting.pod().spec().allContainers()) {
            ContainerStatus status = starting.pod().statusOf(container);
            if (status == null) {
                continue;
            }
            ContainerStatus.Waiting waiting = status.waiting();
            Crash run = new Crash(starting, container, status);
            if (run.isLooping()) {
                crash = crash != null ? crash : run.explain();
            } else if (waiting != null && ImagePull.REASONS.contains(waiting.reason())) {
                return new ImagePull(starting, container).explain(waiting);
            } else if (waiting != null && waiting.isError()) {
                return ContainerErrors.explain(
                        starting, container, waiting.reason(), waiting.message(), starting.ofError());
            }
        }
        return crash;
    }
}
