package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.CsiDriver;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.VolumeAttachment;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * Disks that only one node can have at a time. A disk is attached where a started pod uses it, or where a loaded
 * VolumeAttachment says so; this controller removes those as their pods go.
 */
public final class Attachments extends NamedController implements Guarantor {
    /** How long Kubernetes waits for a dead node to unmount a disk before it detaches it by force. */
    private static final Duration FORCED_DETACH = Duration.ofMinutes(6);

    private static final Memo<TreePMap<Key, Instant>> UNUSED_SINCE = new Memo<>(TreePMap.<Key, Instant>empty());

    /** A disk that a pod needs and another node has. The holder is null where only a VolumeAttachment keeps it. */
    public record Hold(
            PersistentVolume volume,
            String nodeName,
            @Nullable Pod holder) {
        /** The message of Kubernetes' FailedAttachVolume event. */
        public String message() {
            return "Multi-Attach error for volume \"" + volume.name() + "\" Volume is already "
                    + (holder == null
                            ? "exclusively attached to one node and can't be attached to another"
                            : "used by pod(s) " + holder.name());
        }
    }

    /** Null if every disk of the pod can come to its node. An empty cluster attaches nothing, save on a dead node. */
    public static @Nullable Hold heldElsewhere(Cluster cluster, Pod pod) {
        for (PersistentVolumeClaim claim : cluster.claimsOf(pod)) {
            PersistentVolume volume = cluster.volumeOf(claim);
            Hold hold = volume != null && isExclusive(cluster, volume)
                    ? holdOn(cluster, claim, volume, pod.nodeName())
                    : null;
            if (hold != null && (!cluster.coverage().simulated() || isDown(cluster, hold.nodeName()))) {
                return hold;
            }
        }
        return null;
    }

    /** The pods with a node that may have waited for a disk which this change has set free. */
    public static List<Pod> freedBy(Change change, Cluster cluster) {
        List<Key> claims = new ArrayList<>(0);
        if (change.latest() instanceof Pod pod && (change.isRemoval() || pod.isFinished())) {
            claims.addAll(pod.claimKeys());
        } else if (change.isRemoval() && change.latest() instanceof VolumeAttachment attachment) {
            claims.addAll(cluster.keys(Index.CLAIMS_BY_VOLUME, attachment.volumeName()));
        }
        return claims.isEmpty()
                ? List.of()
                : claims.stream()
                        .flatMap(claim -> cluster.podsUsing(claim).stream())
                        .filter(pod -> pod.hasNode() && pod.phase().equals("Pending"))
                        .toList();
    }

    /** Whether the volume is attached to a node, and to one at most. */
    public static boolean isExclusive(Cluster cluster, PersistentVolume volume) {
        if (volume.accessModes().contains(PersistentVolumeClaim.READ_WRITE_MANY)
                || volume.accessModes().contains(PersistentVolumeClaim.READ_ONLY_MANY)) {
            return false;
        }
        Drivers.Disk disk = Drivers.of(cluster).diskOf(volume);
        if (disk == null) {
            return volume.sourceType().equals("iscsi") || volume.sourceType().equals("fc");
        }
        CsiDriver driver = cluster.get(Kinds.CSI_DRIVER, disk.driver());
        return driver == null ? !Provisioning.soundsShared(disk.driver()) : driver.needsAttach();
    }

    private static @Nullable Hold holdOn(
            Cluster cluster, PersistentVolumeClaim claim, PersistentVolume volume, String wantedOn) {
        Hold hold = null;
        for (Pod user : cluster.podsUsing(claim.key())) {
            if (user.phase().equals("Running")) {
                if (user.nodeName().equals(wantedOn)) {
                    return null;
                }
                hold = new Hold(volume, user.nodeName(), user);
            }
        }
        for (VolumeAttachment attachment :
                cluster.find(Kinds.VOLUME_ATTACHMENT, Index.ATTACHMENTS_BY_VOLUME, volume.name())) {
            if (hold == null
                    && attachment.isAttached()
                    && !attachment.nodeName().equals(wantedOn)) {
                hold = new Hold(volume, attachment.nodeName(), null);
            }
        }
        return hold;
    }

    private static boolean isDown(Cluster cluster, String nodeName) {
        Node node = cluster.get(Kinds.NODE, nodeName);
        return node == null || node.isDown();
    }

    public Attachments() {
        super("attachdetach-controller", Kinds.POD);
    }

    /** An attachment that had no pod when it was loaded is stuck for a reason that the objects do not show. */
    @Override
    public void start(WorkQueue queue) {}

    @Override
    public void observe(Change change, WorkQueue queue) {
        Pod pod = Kinds.POD.cast(change.latest());
        if (change.isRemoval() || pod.isFinished()) {
            for (PersistentVolumeClaim claim : queue.cluster().claimsOf(pod)) {
                queue.cluster()
                        .keys(Index.ATTACHMENTS_BY_VOLUME, claim.volumeName())
                        .forEach(queue::enqueue);
            }
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        TreePMap<Key, Instant> unused = api.recall(UNUSED_SINCE);
        api.remember(UNUSED_SINCE, unused.minus(key));
        if (!(cluster.get(key) instanceof VolumeAttachment attachment) || isUsed(cluster, attachment)) {
            return;
        }
        Instant since = unused.getOrDefault(key, cluster.now());
        if (isDown(cluster, attachment.nodeName()) && cluster.now().isBefore(since.plus(FORCED_DETACH))) {
            api.remember(UNUSED_SINCE, unused.plus(key, since));
            api.runAgainAt(since.plus(FORCED_DETACH));
        } else {
            api.edit(attachment.key(), Metadata.withoutFinalizers(finalizer -> true));
            api.delete(key);
        }
    }

    private static boolean isUsed(Cluster cluster, VolumeAttachment attachment) {
        return cluster.keys(Index.CLAIMS_BY_VOLUME, attachment.volumeName()).stream()
                .flatMap(claim -> cluster.podsUsing(claim).stream())
                .anyMatch(pod -> !pod.isFinished() && pod.nodeName().equals(attachment.nodeName()));
    }
}
