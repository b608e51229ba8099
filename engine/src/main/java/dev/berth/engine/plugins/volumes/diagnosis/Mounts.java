package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.VolumeAttachment;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.plugins.volumes.Answer;
import dev.berth.engine.plugins.volumes.Attachments;
import dev.berth.engine.plugins.volumes.Drivers;
import dev.berth.engine.plugins.volumes.ModeMismatch;
import dev.berth.engine.plugins.volumes.ProvisionerHealth;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Why a pod that has a node has not got its volumes there. */
public final class Mounts {
    private final Inquiry inquiry;
    private final Cluster cluster;
    private final PodSource source;
    private final Pod pod;

    public Mounts(Inquiry inquiry, PodSource source) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.source = source;
        this.pod = source.pod();
    }

    /** Null if nothing speaks of trouble. */
    @Nullable
    public Explanation explain() {
        Explanation claim = PodClaims.explain(inquiry, source).stream()
                .min(Comparator.comparing(Explanation::status))
                .orElse(null);
        if (claim != null) {
            return claim;
        }
        ModeMismatch mismatch = ModeMismatch.in(cluster, pod);
        if (mismatch != null) {
            return wrongMode(mismatch);
        }
        Attachments.Hold hold = Attachments.heldElsewhere(cluster, pod);
        Explanation derived = hold != null ? heldElsewhere(hold) : onThisNode();
        Event event = inquiry.lastEvent(
                pod, "FailedAttachVolume", "FailedMount", "FailedMapVolume", "SuccessfulAttachVolume");
        if (event == null || !event.isWarning()) {
            return derived;
        }
        // The kubelet's time-out only says that it is still waiting; an earlier error says for what.
        Event telling = cluster.eventsAbout(pod).stream()
                .filter(each -> each.reason().matches("Failed(AttachVolume|Mount|MapVolume)")
                        && !each.message().startsWith("Unable to attach or mount"))
                .reduce((earlier, later) -> later)
                .orElse(event);
        Explanation found = derived != null ? derived : reported(telling);
        return found.observed(pod.key(), "", telling.reason() + " " + inquiry.cite(telling));
    }

    private Explanation wrongMode(ModeMismatch mismatch) {
        return Explanation.blocked(Code.VOLUME_MOUNT_FAILED, "its " + mismatch.message())
                .because(source.at(
                        mismatch.container().field() + "." + mismatch.list(), "names the volume " + mismatch.volume()))
                .because(
                        mismatch.claim().key(),
                        "spec.volumeMode",
                        "has the volumeMode " + mismatch.claim().volumeMode() + ", which cannot be changed")
                .advise(
                        "Name a Block volume under volumeDevices and a Filesystem volume under volumeMounts, or use a claim of the other mode."
                                + source.howToChange());
    }

    private Explanation reported(Event event) {
        boolean passing =
                event.message().contains("failed to sync") && !inquiry.isOlder(pod.createdAt(), Inquiry.GRACE);
        Code code =
                event.message().contains("Multi-Attach") ? Code.VOLUME_ATTACHED_ELSEWHERE : Code.VOLUME_MOUNT_FAILED;
        return new Explanation(
                        code,
                        passing ? Status.WAITING : Status.BLOCKED,
                        "it has node " + pod.nodeName() + ", but not its volume: " + Words.quote(event.message()))
                .advise("Remove the cause that the message names; the kubelet keeps trying by itself.");
    }

    private Explanation heldElsewhere(Attachments.Hold hold) {
        PersistentVolume volume = hold.volume();
        Pod holder = hold.holder();
        Node node = cluster.get(Kinds.NODE, hold.nodeName());
        boolean dead = node != null ? node.isDown() : inquiry.knows(Kinds.NODE);
        boolean passing = !dead
                && (holder == null
                        ? !inquiry.isOlder(pod.createdAt(), Inquiry.GRACE)
                        : inquiry.leavingPods().contains(holder));
        Explanation found = new Explanation(
                        Code.VOLUME_ATTACHED_ELSEWHERE,
                        passing ? Status.WAITING : Status.BLOCKED,
                        "it is on " + pod.nodeName() + ", but its ReadWriteOnce volume " + volume.name()
                                + " is still attached to " + hold.nodeName() + (dead ? ", which is down" : ""))
                .rootedIn(volume.key());
        ClaimReference claim = volume.claimRef();
        if (claim != null) {
            found.because(source.mounts(claim.name()));
        }
        found.because(
                volume.key(),
                "spec.accessModes",
                "is " + Words.all(volume.accessModes()) + ": one node at a time can have it, and " + hold.nodeName()
                        + " does"
                        + (holder == null
                                ? ", though no pod there uses it"
                                : ", for " + Owners.describe(cluster, holder)));
        String whileAlive = holder == null || passing
                ? "Wait for the disk to be detached; if that takes minutes, read the logs of its CSI controller."
                : "Keep the pods that share this claim on one node, give each a claim of its own, or use ReadWriteMany storage.";
        String onceDead = "Make sure that " + hold.nodeName()
                + " is powered off, then taint it node.kubernetes.io/out-of-service:NoExecute, which detaches its disks.";
        found.advise(dead ? onceDead : whileAlive);
        return found.warn("force the disk off " + hold.nodeName() + " while that node may still write to it.");
    }

    private @Nullable Explanation onThisNode() {
        for (PersistentVolumeClaim claim : cluster.claimsOf(pod)) {
            PersistentVolume volume = cluster.volumeOf(claim);
            Explanation found = volume == null ? null : onThisNode(volume);
            if (found != null) {
                return found.beneath(source.mounts(claim.name()));
            }
        }
        return null;
    }

    private @Nullable Explanation onThisNode(PersistentVolume volume) {
        Node node = cluster.get(Kinds.NODE, pod.nodeName());
        if (node != null && !VolumeMatcher.reaches(node, volume)) {
            return Explanation.blocked(
                            Code.VOLUME_NODE_CONFLICT,
                            "it was put on " + node.name() + ", which cannot reach its volume " + volume.name())
                    .because(volume.key(), "spec.nodeAffinity", "needs a node with " + volume.nodeAffinity())
                    .advise("Re-create the pod without nodeName, so that the scheduler puts it beside its data.");
        }
        Drivers.Disk disk = Drivers.of(cluster).diskOf(volume);
        if (disk != null
                && ProvisionerHealth.of(inquiry.facts(), disk.driver()).isRegisteredOn(pod.nodeName()) == Answer.NO) {
            return NodePlugin.missing(ProvisionerHealth.of(inquiry.facts(), disk.driver()), pod.nodeName());
        }
        for (VolumeAttachment attachment :
                cluster.find(Kinds.VOLUME_ATTACHMENT, Index.ATTACHMENTS_BY_VOLUME, volume.name())) {
            if (attachment.nodeName().equals(pod.nodeName())
                    && !attachment.isAttached()
                    && !attachment.attachError().isEmpty()) {
                return Explanation.blocked(
                                Code.VOLUME_MOUNT_FAILED,
                                "its volume " + volume.name() + " cannot be attached to " + pod.nodeName() + ": "
                                        + Words.quote(attachment.attachError()))
                        .observed(attachment.key(), "status.attachError", Words.quote(attachment.attachError()))
                        .advise("Remove the cause that " + attachment.driver() + " names; it keeps trying by itself.");
            }
        }
        return null;
    }
}
