package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state of another party's pods in a few words: a driver's, an agent's, a webhook's. */
public final class PodState {
    private PodState() {}

    public static String of(Pod pod) {
        if (pod.isTerminating()) {
            return "Terminating";
        }
        if (!pod.hasNode()) {
            return "Pending without a node";
        }
        String failure = failure(pod);
        if (pod.isReady()) {
            return "ready";
        }
        return failure != null ? "in " + failure : pod.phase() + " and not ready";
    }

    /** {@code 2 of 2 pods are ready}, or the state of the first that is not. */
    public static String of(List<Pod> pods) {
        Pod unready = Lists.find(pods, pod -> !pod.isReady());
        if (pods.isEmpty()) {
            return "has no pods";
        }
        return "has " + pods.stream().filter(Pod::isReady).count() + " of " + Words.count(pods.size(), "pod") + " ready"
                + (unready == null ? "" : "; " + unready.name() + " is " + of(unready));
    }

    /** Why a container does not run, such as CrashLoopBackOff; null while it is merely starting. */
    public static @Nullable String failure(Pod pod) {
        for (ContainerStatus status : pod.allContainerStatuses()) {
            ContainerStatus.Waiting waiting = status.waiting();
            if (waiting != null && waiting.isError()) {
                return waiting.reason();
            }
            ContainerStatus.Terminated ended = status.terminated();
            if (ended != null && ended.exitCode() != 0 && status.restartCount() > 0) {
                return ended.reason().isEmpty() ? "Error" : ended.reason();
            }
        }
        return null;
    }

    /** Whether the kubelet has got as far as containers, which it does only once volumes and sandbox are set up. */
    public static boolean hasStarted(Pod pod) {
        return !pod.phase().equals("Pending")
                || pod.is("PodReadyToStartContainers")
                || failure(pod) != null
                || pod.initContainerStatuses().stream().anyMatch(status -> status.waiting() == null);
    }

    /** The DaemonSets and Deployments whose names hold one of these fragments. */
    public static List<Workload> workloadsNamed(Cluster cluster, List<String> fragments) {
        if (fragments.isEmpty()) {
            return List.of();
        }
        return Stream.<Workload>concat(cluster.list(Kinds.DAEMON_SET).stream(), cluster.list(Kinds.DEPLOYMENT).stream())
                .filter(workload -> fragments.stream().anyMatch(workload.name()::contains))
                .toList();
    }

    public static List<Pod> podsOf(Cluster cluster, Workload workload) {
        return cluster.podsMatching(workload.namespace(), workload.selector()).stream()
                .filter(pod -> !pod.isFinished())
                .toList();
    }
}
