package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Health;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node that reports Ready, and does not start or stop the pods that it is given. */
public final class NodeFaults implements Remedy {
    /** A kubelet reports on a new pod within seconds, before it pulls or mounts anything. */
    private static final Duration FIRST_REPORT = Duration.ofMinutes(5);

    /** The pod never started, through a fault of its node. */
    private record FaultyNode(Pod pod) implements Obstacle {}

    /** For a pod that has not got as far as its containers. */
    static @Nullable Explanation notStarted(Inquiry inquiry, Pod pod) {
        Event event = sandboxFailure(inquiry, pod);
        if (event != null) {
            return sandbox(inquiry, pod, event);
        }
        return isIgnored(inquiry.cluster(), pod) ? ignored(inquiry, pod) : null;
    }

    /** Whether the kubelet has left it without a word for too long. A pod that waits for a claim is not held to that. */
    static boolean isIgnored(Cluster cluster, Pod pod) {
        Condition scheduled = pod.condition("PodScheduled");
        Instant bound = scheduled == null ? null : scheduled.since();
        return bound != null
                && bound.plus(FIRST_REPORT).isBefore(cluster.now())
                && pod.isActive()
                && pod.phase().equals("Pending")
                && pod.startedAt() == null
                && pod.allContainerStatuses().isEmpty()
                && pod.conditions().size() == 1
                && !cluster.coverage().simulated()
                && cluster.get(nodeOf(pod)) instanceof Node node
                && node.isReady()
                && cluster.claimsOf(pod).stream().allMatch(PersistentVolumeClaim::isBound);
    }

    private static Explanation ignored(Inquiry inquiry, Pod pod) {
        Cluster cluster = inquiry.cluster();
        Instant bound = Objects.requireNonNull(
                Objects.requireNonNull(pod.condition("PodScheduled")).since());
        List<Pod> neighbours = cluster.podsOn(pod.nodeName());
        long ignored =
                neighbours.stream().filter(each -> isIgnored(cluster, each)).count();
        boolean tookOthers =
                neighbours.stream().map(Pod::startedAt).anyMatch(started -> started != null && started.isAfter(bound));
        return Explanation.blocked(
                        Code.KUBELET_STALLED,
                        "node " + pod.nodeName() + " reports Ready, but its kubelet "
                                + (tookOthers ? "has overlooked the pod" : "takes no new pods"))
                .rootedIn(nodeOf(pod))
                .because(
                        pod.key(),
                        "status",
                        "was bound to " + pod.nodeName() + " " + inquiry.ago(bound)
                                + ", and has no start time or container status, which a kubelet writes within seconds")
                .because(
                        nodeOf(pod),
                        "has left " + Words.count(ignored, "pod") + " like that, and has started "
                                + (tookOthers ? "others" : "none") + " since")
                .advise(
                        "Restart the kubelet on " + pod.nodeName()
                                + ", and read its log and the container runtime's. Until then, cordon the node and delete the pods that wait there.")
                .facing(new FaultyNode(pod));
    }

    private static @Nullable Event sandboxFailure(Inquiry inquiry, Pod pod) {
        return inquiry.lastEvent(pod, "FailedCreatePodSandBox", "NetworkNotReady");
    }

    private static Explanation sandbox(Inquiry inquiry, Pod pod, Event event) {
        SandboxFault fault = SandboxFault.in(event.message());
        // A first attempt often fails while the network plugin fetches an address.
        boolean isNew = pod.startedAt() != null && !inquiry.isOlder(pod.startedAt(), Inquiry.GRACE);
        Explanation found = new Explanation(
                        Code.SANDBOX_FAILED,
                        isNew ? Status.WAITING : Status.BLOCKED,
                        "node " + pod.nodeName() + " " + fault.headline)
                .rootedIn(nodeOf(pod))
                .sharing(pod.nodeName() + " " + fault)
                .observed(nodeOf(pod), "", "reported for pod " + pod.name() + " " + inquiry.cite(event))
                .advise(fault.advice);
        if (!fault.isOfNode) {
            return found;
        }
        for (Pod agent : inquiry.cluster().podsOn(pod.nodeName())) {
            if (agent.isActive()
                    && !agent.isReady()
                    && agent.spec().hostNetwork()
                    && inquiry.cluster().controllerOf(agent) instanceof Workload owner
                    && Lifecycle.PER_NODE.isOf(inquiry.cluster(), owner.kind())) {
                found.because(
                        agent.key(),
                        "status",
                        "is an agent on that node's own network, as a network plugin is, and is " + PodState.of(agent));
            }
        }
        return found.facing(new FaultyNode(pod));
    }

    /** Adds what the node shows to the explanation of a pod that its kubelet has not stopped. */
    static Explanation notStopped(Inquiry inquiry, Pod pod, Explanation found) {
        Event event = inquiry.lastEvent(pod, "FailedKillPod");
        if (event != null) {
            found.observed(nodeOf(pod), "", "failed to stop pod " + pod.name() + " " + inquiry.cite(event));
        }
        long stuck = inquiry.cluster().podsOn(pod.nodeName()).stream()
                .filter(each -> each.finalizers().isEmpty() && inquiry.isOlder(each.deletionDeadline(), Inquiry.GRACE))
                .count();
        if (stuck > 1) {
            found.because(
                    nodeOf(pod),
                    "has " + stuck
                            + " pods that stay Terminating, so the fault is the node's; their requests still take its room");
        }
        if (inquiry.cluster().get(nodeOf(pod)) instanceof Node node) {
            Stream.of("MemoryPressure", "DiskPressure", "PIDPressure")
                    .filter(node::is)
                    .forEach(type -> found.because(node.key(), "status.conditions", "has " + type));
        }
        if (event != null && SandboxFault.in(event.message()) == SandboxFault.TIMEOUT) {
            found.why(found.headline() + ": its container runtime times out")
                    .adviseInstead(
                            "Relieve " + pod.nodeName()
                                    + " of load, or restart its container runtime. If rollouts overloaded it, roll one workload at a time, or without a surge.");
        }
        return found.rootedIn(nodeOf(pod))
                .warn("force-delete the pod: its containers may go on running, unseen by the scheduler.");
    }

    /** Only where another node is known to work, and where a replacement does not wait for the faulty kubelet. */
    @Override
    public List<List<Move>> candidates(Situation situation, Finding finding) {
        Cluster cluster = situation.cluster();
        if (!finding.faces(FaultyNode.class)
                || !(cluster.get(situation.subject()) instanceof Workload workload)
                || Lifecycle.PER_NODE.isOf(cluster, workload.kind())) {
            return List.of();
        }
        Pod stuck = finding.obstacles(FaultyNode.class).get(0).pod();
        boolean mayHelp = finding.code() == Code.KUBELET_STALLED
                ? !WorkloadModel.of(cluster, workload).reusesPodNames()
                : Health.pods(situation.baseline().found(), situation.subject()).stream()
                        .anyMatch(twin -> twin.isReady()
                                && !twin.nodeName().equals(stuck.nodeName())
                                && twin.owners().equals(stuck.owners()));
        if (!mayHelp) {
            return List.of();
        }
        // The workload's other faulty nodes are cordoned too, or its new pods might land there.
        List<Pod> all = Diagnosis.of(cluster, List.of(situation.subject())).findings().stream()
                .flatMap(each -> each.obstacles(FaultyNode.class).stream())
                .map(FaultyNode::pod)
                .toList();
        List<String> nodes = all.stream().map(Pod::nodeName).distinct().sorted().toList();
        List<Edit> cordons = nodes.stream()
                .<Edit>map(name -> new Edit.Put(
                        Kinds.NODE.key("", name), Place.ROOT.field("spec", "unschedulable"), Json.of(true)))
                .toList();
        String summary = "cordon " + Words.some(nodes) + ", and delete " + Words.count(all.size(), "pod")
                + " that never started there";
        Move move = Move.of(Cost.INTRUSION, summary, cordons)
                .discarding(all.stream().map(Pod::key).toList())
                .ifAgreedBy(
                        "The cluster's operator",
                        "this repairs nothing, and " + Words.some(nodes) + " must be uncordoned after the repair");
        return all.isEmpty() ? List.of() : List.of(List.of(move));
    }

    private static Key nodeOf(Pod pod) {
        return Kinds.NODE.key("", pod.nodeName());
    }
}
