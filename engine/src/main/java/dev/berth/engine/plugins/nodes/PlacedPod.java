package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.volumes.diagnosis.Mounts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a pod that has a node does not run there, or does not leave it. */
public final class PlacedPod {
    private static final Duration NODE_GRACE = Duration.ofMinutes(10);

    // The reasons with which a kubelet turns a pod away. A scheduler would have avoided the first, and not the second.
    private static final List<String> ABOUT_PLACE = List.of(
            "NodeAffinity",
            "NodePorts",
            "NodeName",
            "TaintToleration",
            "UnexpectedAdmissionError",
            "VolumeAttachmentLimitExceeded");
    private static final List<String> ABOUT_NODE = List.of(
            "TopologyAffinityError",
            "SysctlForbidden",
            "PodOSNotSupported",
            "PodOSSelectorNodeLabelDoesNotMatch",
            "SupplementalGroupsPolicyNotSupported",
            "AppArmor",
            "SMTAlignmentError",
            "PodLevelResourcesNotSupported",
            "PodFeatureUnsupported");

    private final Inquiry inquiry;
    private final Cluster cluster;
    private final PodSource source;
    private final Pod pod;

    public PlacedPod(Inquiry inquiry, PodSource source) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.source = source;
        this.pod = source.pod();
    }

    /** For an active pod that is not ready. Null unless its node, its volumes or its sandbox are at fault. */
    @Nullable
    public Explanation notRunning() {
        Key nodeKey = Kinds.NODE.key("", pod.nodeName());
        if (inquiry.lacks(nodeKey)) {
            return nodeGone(nodeKey);
        }
        if (cluster.get(nodeKey) instanceof Node node && node.isDown()) {
            return source.isDaemon() || pod.isMirror() ? null : nodeDown(node);
        }
        if (!PodState.hasStarted(pod)) {
            Explanation volumes = new Mounts(inquiry, source).explain();
            return volumes != null ? volumes : NodeFaults.notStarted(inquiry, pod);
        }
        return null;
    }

    private Explanation nodeGone(Key node) {
        boolean named = source.written().nodeName().equals(pod.nodeName())
                && !source.object().equals(pod.key());
        Status unreplaced = named || pod.startedAt() == null ? Status.BLOCKED : Status.RISK;
        Explanation found = new Explanation(
                        Code.NODE_GONE,
                        named || pod.controller() == null ? unreplaced : Status.WAITING,
                        "its node " + node.name() + " does not exist")
                .because(source.at("nodeName", "is tied to node " + node.name()))
                .because(
                        node,
                        "does not exist, and Kubernetes deletes such a node's pods within about a minute"
                                + NearMiss.hint(cluster, node));
        String whenUnnamed = pod.controller() == null
                ? "Save the pod's manifest now and create it again without nodeName: nothing replaces a bare pod."
                : "Wait: its controller then makes a new pod.";
        return found.advise(named ? "Remove nodeName from the template, or use a nodeSelector." : whenUnnamed);
    }

    private Explanation nodeDown(Node node) {
        Taint taint = Lists.find(node.taints(), each -> each.effect().equals(Taint.NO_EXECUTE));
        boolean stays = taint != null
                && pod.spec().tolerations().stream()
                        .filter(each -> each.tolerates(taint))
                        .findFirst()
                        .filter(each -> each.seconds() == null)
                        .isPresent();
        boolean overdue =
                inquiry.isOlder(Objects.requireNonNull(node.condition("Ready")).since(), NODE_GRACE);
        String fate = overdue || taint == null ? "has not been evicted" : "is evicted once its toleration runs out";
        Explanation found = new Explanation(
                        Code.STUCK_ON_DEAD_NODE,
                        stays || overdue ? Status.BLOCKED : Status.WAITING,
                        "its node " + node.name() + " is down, and the pod "
                                + (stays ? "tolerates that for ever" : fate))
                .rootedIn(node.key());
        return found.because(dead(node))
                .advise("Bring the node back. If it is off for good, delete the Node object, which frees its pods.");
    }

    private Cause dead(Node node) {
        Condition ready = Objects.requireNonNull(node.condition("Ready"));
        Instant since = ready.since();
        return new Cause(
                node.key(),
                "status.conditions",
                "has had Ready=" + ready.status() + (since == null ? "" : " since " + inquiry.ago(since))
                        + ", so no kubelet acts on its pods");
    }

    /** For a deleted pod that is still there. Null while that is normal, or holds nothing up. */
    @Nullable
    public Explanation notLeaving(boolean holdsReplacement) {
        Status status = holdsReplacement ? Status.BLOCKED : Status.RISK;
        String effect = holdsReplacement ? ", and its replacement waits for that" : "";
        if (cluster.get(Kinds.NODE.key("", pod.nodeName())) instanceof Node node && node.isDown()) {
            return !holdsReplacement && pod.controller() != null
                    ? null
                    : new Explanation(
                                    Code.STUCK_ON_DEAD_NODE,
                                    status,
                                    "its node " + node.name() + " is down and cannot confirm that pod " + pod.name()
                                            + " has stopped" + effect)
                            .rootedIn(node.key())
                            .because(
                                    pod.key(),
                                    "metadata.deletionTimestamp",
                                    "stays Terminating until its kubelet reports it stopped; its disks stay attached there")
                            .because(dead(node))
                            .advise(
                                    "Bring the node back. Or make sure that it is powered off, then taint it node.kubernetes.io/out-of-service:NoExecute or delete the Node object.")
                            .warn(
                                    "force-delete the pod while the node may still run it: two copies could write to the same data.");
        }
        if (!inquiry.isOlder(pod.deletionDeadline(), pod.finalizers().isEmpty() ? NODE_GRACE : Duration.ZERO)
                && pod.metadata().number("deletionGracePeriodSeconds", 1) != 0) {
            return null;
        }
        boolean held = !pod.finalizers().isEmpty();
        if (held && !holdsReplacement && !inquiry.isOlder(pod.deletionDeadline(), Inquiry.GRACE)) {
            return null;
        }
        String keeper = held
                ? "the finalizer " + Words.all(pod.finalizers()) + " keeps"
                : "the kubelet of " + pod.nodeName() + " has not stopped";
        Explanation found = new Explanation(
                        Code.POD_TERMINATING, status, keeper + " pod " + pod.name() + " past its grace period" + effect)
                .because(
                        pod.key(),
                        held ? "metadata.finalizers" : "metadata.deletionTimestamp",
                        "has been deleted, and " + keeper + " it")
                .advise(
                        held
                                ? "Check the controller that owns the finalizer."
                                : "Look at the kubelet and the container runtime on " + pod.nodeName() + ".");
        return held ? found : NodeFaults.notStopped(inquiry, pod, found);
    }

    /** For a pod that failed. Null unless its kubelet turned it away. */
    @Nullable
    public Explanation refusedByKubelet() {
        String reason = pod.reason();
        if (!reason.startsWith("OutOf") && !ABOUT_PLACE.contains(reason) && !ABOUT_NODE.contains(reason)) {
            return null;
        }
        String message = pod.message();
        boolean bypassed =
                !ABOUT_NODE.contains(reason) && !source.written().nodeName().isEmpty();
        return Explanation.blocked(
                        Code.KUBELET_REFUSED, "the kubelet of " + pod.nodeName() + " turns it away (" + reason + ")")
                .rootedIn(pod.nodeName())
                .observed(
                        Kinds.NODE.key("", pod.nodeName()),
                        "",
                        "refused pod " + pod.name() + " with " + reason + Words.saying(message))
                .advise(
                        bypassed
                                ? "A pod with nodeName bypasses the scheduler, which would have found it room: use a nodeSelector instead."
                                        + source.howToChange()
                                : adviceFor(reason));
    }

    private String adviceFor(String reason) {
        return switch (reason) {
            case "SysctlForbidden" ->
                "Remove that sysctl, or add it to the kubelet's allowedUnsafeSysctls on the nodes that the pod may get.";
            case "NodeAffinity", "TaintToleration" ->
                "The labels or taints of " + pod.nodeName()
                        + " changed after the pod was placed, or its kubelet restarted before it had read them. See what sets them.";
            case "TopologyAffinityError" ->
                "Its kubelet cannot give it CPUs, memory and devices from one NUMA node, which the scheduler does not check: ask for less, or relax the kubelet's topologyManagerPolicy.";
            case "PodOSNotSupported", "PodOSSelectorNodeLabelDoesNotMatch" ->
                "The scheduler does not look at the operating system that a pod names. Add a nodeSelector on "
                        + Labels.OS + ", with nodes that meet it, or correct the name." + source.howToChange();
            case "SMTAlignmentError" ->
                "Its kubelet hands out only whole cores: request a multiple of the threads that one core has.";
            case "SupplementalGroupsPolicyNotSupported",
                    "AppArmor",
                    "PodLevelResourcesNotSupported",
                    "PodFeatureUnsupported" ->
                "That node lacks a feature that the pod uses. Select nodes that have it, or do without it.";
            default ->
                "The kubelet sees less room than the scheduler did: look for static pods, a second scheduler or a failing device plugin on "
                        + pod.nodeName() + ".";
        };
    }
}
