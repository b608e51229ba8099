package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Constraint;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.NodeLabels;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import dev.berth.engine.plugins.volumes.scheduling.VolumeReason;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a pod's volumes rule nodes out. */
public final class VolumeExplanation {
    private static final int MOST_VOLUMES = 3;

    private final Cluster cluster;
    private final PodSource source;
    private final Funnel funnel;
    private final Constraint constraint;

    public VolumeExplanation(Funnel funnel, Constraint constraint) {
        this.constraint = constraint;
        this.cluster = funnel.cluster();
        this.source = funnel.source();
        this.funnel = funnel;
    }

    /** Bound volumes that only some nodes can reach. */
    public Explanation place() {
        List<PersistentVolumeClaim> pinned = funnel.all().stream()
                .flatMap(group -> group.reasons().stream())
                .map(VolumeExplanation::pinnedClaim)
                .filter(Objects::nonNull)
                .distinct()
                .map(cluster::get)
                .filter(PersistentVolumeClaim.class::isInstance)
                .map(PersistentVolumeClaim.class::cast)
                .limit(MOST_VOLUMES)
                .toList();
        PersistentVolumeClaim nowhere = Lists.find(pinned, claim -> reach(claim).isEmpty());
        List<String> reachAll = funnel.passing(Constraint.Nature.DATA);
        Explanation explanation;
        if (nowhere != null) {
            explanation = Explanation.blocked(
                            Code.VOLUME_NODE_CONFLICT,
                            "no node can reach volume " + nowhere.volumeName() + ", which holds the data of its claim "
                                    + nowhere.name())
                    .advise(
                            "Bring back or add a node that meets the volume's affinity. If the affinity itself is wrong, set the policy to Retain"
                                    + " and re-create volume and claim for the same disk: it cannot be changed in place.");
        } else if (reachAll.isEmpty()) {
            explanation = Explanation.blocked(
                            Code.VOLUME_NODE_CONFLICT,
                            "its volumes are in different places, and no one node can reach them all")
                    .advise(
                            "Copy the data of one claim to a volume beside the other. A class with WaitForFirstConsumer keeps a pod's volumes together.");
        } else {
            explanation = Explanation.blocked(
                            Code.VOLUME_NODE_CONFLICT,
                            "it asks for " + Words.some(funnel.passing(Constraint.Nature.SELECTION))
                                    + ", but its data can be reached only from " + Words.some(reachAll))
                    .advise("Let the pod follow its data: remove or correct the rule that keeps it from "
                            + Words.some(reachAll) + "." + source.howToChange());
        }
        pinned.forEach(claim -> tellPlace(explanation, claim));
        return pinned.isEmpty() ? explanation : explanation.warn(DataFate.keepClaim(cluster, pinned.get(0)));
    }

    private static @Nullable Key pinnedClaim(NodeReason reason) {
        if (reason instanceof VolumeReason.VolumeUnreachable unreachable) {
            return unreachable.claim();
        }
        return reason instanceof VolumeReason.VolumeZoneConflict zone ? zone.claim() : null;
    }

    private List<String> reach(PersistentVolumeClaim claim) {
        return funnel.passing(reason -> claim.key().equals(pinnedClaim(reason)));
    }

    private void tellPlace(Explanation explanation, PersistentVolumeClaim claim) {
        PersistentVolume volume = Objects.requireNonNull(cluster.volumeOf(claim));
        StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
        boolean blind = storageClass != null && storageClass.provisions() && !storageClass.waitsForConsumer();
        explanation
                .because(source.mounts(claim.name()))
                .because(
                        claim.key(),
                        "spec.volumeName",
                        "is bound to " + volume.name()
                                + (claim.className().isEmpty() ? "" : " of class " + claim.className())
                                + (blind
                                        ? ", which binds Immediate: it placed the disk without looking at the pod"
                                        : ""));
        NodeSelector affinity = volume.nodeAffinity();
        if (affinity != null) {
            explanation.because(
                    volume.key(), "spec.nodeAffinity", "can be reached only from a node with " + topology(affinity));
        } else {
            List<String> reach = reach(claim);
            explanation.because(
                    volume.key(),
                    "metadata.labels",
                    "is labelled " + Words.shortened(volume.labels().toString(), 200) + ", which means "
                            + (reach.isEmpty() ? "no node" : Words.some(reach)));
        }
    }

    /** Claims that wait for this pod, and can get a volume on some nodes only. */
    public Explanation supply() {
        List<NodeGroup> groups = funnel.groupsFor(constraint);
        List<VolumeReason.NoVolumeToBind> unbindable = Funnel.reasons(groups, VolumeReason.NoVolumeToBind.class);
        List<VolumeReason.NoStorageCapacity> full = Funnel.reasons(groups, VolumeReason.NoStorageCapacity.class);
        Explanation explanation = full.isEmpty() ? unbindable(unbindable.get(0)) : capacity(full);
        Key claim = full.isEmpty() ? unbindable.get(0).claim() : full.get(0).claim();
        return explanation.beneath(source.mounts(claim.name()));
    }

    private Explanation unbindable(VolumeReason.NoVolumeToBind first) {
        Key claimKey = first.claim();
        List<String> possible = funnel.passing(reason -> reason instanceof VolumeReason.NoVolumeToBind none
                && none.claim().equals(claimKey));
        PersistentVolumeClaim claim = cluster.get(claimKey) instanceof PersistentVolumeClaim found ? found : null;
        StorageClass storageClass = claim == null ? null : cluster.get(Kinds.STORAGE_CLASS, claim.className());
        if (claim != null && first.why() == VolumeReason.NoVolumeToBind.Provisioning.OTHER_NODE_SELECTED) {
            return chosenNode(cluster, claim);
        }
        String elsewhere = possible.isEmpty() ? "on no node" : "only on " + Words.some(possible);
        String but = possible.isEmpty() ? "" : ", where the pod may not run";
        if (storageClass != null && first.why() == VolumeReason.NoVolumeToBind.Provisioning.TOPOLOGY_NOT_ALLOWED) {
            return Explanation.blocked(
                            Code.STORAGE_TOPOLOGY_CONFLICT,
                            "class " + storageClass.name() + " can make the volume for its claim " + claimKey.name()
                                    + " " + elsewhere + but)
                    .because(
                            claimKey,
                            "spec.storageClassName",
                            "waits for the pod's node, and has class " + storageClass.name())
                    .because(
                            storageClass.key(),
                            "allowedTopologies",
                            "provisions only for " + topology(Objects.requireNonNull(storageClass.allowedTopologies())))
                    .advise("Let the pod run where the class provisions." + source.howToChange()
                            + " Or widen the class's allowedTopologies, which works in place.");
        }
        Explanation explanation = Explanation.blocked(
                        Code.NO_MATCHING_VOLUME,
                        "its claim " + claimKey.name() + " finds a free volume that fits " + elsewhere + but)
                .because(
                        claimKey,
                        "spec.storageClassName",
                        "needs a volume made by hand"
                                + (claim == null
                                        ? ""
                                        : ", of class " + claim.className() + " and at least " + claim.request()));
        if (claim != null) {
            tellFreeVolumes(explanation, claim);
        }
        return explanation.advise("Add a volume on a node that the pod may use"
                + (possible.isEmpty()
                        ? "; each of its claims needs its own."
                        : ", or let the pod run on " + Words.some(possible) + "."));
    }

    private String topology(NodeSelector selector) {
        List<String> meeting = cluster.nodes().names(cluster.nodes().matching(selector));
        Requirement unmet = Lists.find(
                NodeLabels.requirements(selector),
                each -> cluster.nodes().meeting(each).isEmpty());
        String none = unmet == null ? "which no node meets" : NodeLabels.whoHas(cluster, unmet);
        return Words.shortened(selector.toString(), 200) + ", "
                + (meeting.isEmpty() ? none : "which means " + Words.some(meeting));
    }

    private void tellFreeVolumes(Explanation explanation, PersistentVolumeClaim claim) {
        VolumeMatcher matcher = VolumeMatcher.of(cluster, claim);
        cluster.volumesOfClass(claim.className()).stream()
                .filter(volume -> matcher.mismatches(volume).isEmpty())
                .limit(MOST_VOLUMES)
                .forEach(volume -> {
                    NodeSelector affinity = volume.nodeAffinity();

                    explanation.because(
                            volume.key(),
                            "spec.nodeAffinity",
                            "fits" + (affinity == null ? "" : ", and needs a node with " + topology(affinity)));
                });
    }

    static Explanation chosenNode(Cluster cluster, PersistentVolumeClaim claim) {
        String node = claim.selectedNode();
        String fate = cluster.get(Kinds.NODE, node) == null ? "which no longer exists" : "where the pod may not run";
        return Explanation.blocked(
                        Code.STORAGE_TOPOLOGY_CONFLICT,
                        "its claim " + claim.name() + " is already promised to node " + node + ", " + fate)
                .because(
                        claim.key(),
                        "metadata.annotations." + PersistentVolumeClaim.SELECTED_NODE_ANNOTATION,
                        "has the annotation " + PersistentVolumeClaim.SELECTED_NODE_ANNOTATION + "=" + node
                                + ", and no volume yet")
                .advise("Remove the annotation " + PersistentVolumeClaim.SELECTED_NODE_ANNOTATION
                        + " from the claim, so that the scheduler chooses again.");
    }

    private Explanation capacity(List<VolumeReason.NoStorageCapacity> lacks) {
        VolumeReason.NoStorageCapacity first = lacks.get(0);
        Key classKey = Kinds.STORAGE_CLASS.key("", first.className());
        Quantity largest = lacks.stream()
                .map(VolumeReason.NoStorageCapacity::largest)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        String driver =
                cluster.get(classKey) instanceof StorageClass storageClass ? storageClass.provisioner() : "its driver";
        Cause asks = new Cause(
                first.claim(),
                "spec.resources.requests.storage",
                "asks class " + first.className() + " for " + first.wanted());
        if (largest != null) {
            return Explanation.blocked(
                            Code.NO_STORAGE_CAPACITY,
                            "its claim " + first.claim().name() + " needs " + first.wanted() + ", and "
                                    + funnel.finalistsPhrase() + " has room for at most " + Words.amount(largest))
                    .because(asks)
                    .because(
                            classKey,
                            "the CSIStorageCapacity objects of " + driver + " offer at most " + Words.amount(largest)
                                    + " there")
                    .advise("Add storage to a node, or re-create the claim, which holds no data, asking for at most "
                            + Words.amount(largest) + ".");
        }
        boolean nowhere = cluster.list(Kinds.STORAGE_CAPACITY).stream()
                .noneMatch(each -> each.className().equals(first.className()));
        String where = nowhere ? "" : " on the nodes that the pod may use";
        return Explanation.blocked(
                        Code.NO_STORAGE_CAPACITY,
                        driver + " has published no capacity for class " + first.className() + where
                                + ", which the scheduler reads as no space")
                .sharing(classKey.toString())
                .because(asks)
                .because(
                        classKey,
                        "provisioner",
                        "its driver " + driver
                                + " has storageCapacity: true, and no CSIStorageCapacity exists for this class" + where)
                .advise("Get the driver to publish capacity for " + first.className()
                        + ". Meanwhile, re-create the claim, which holds no data, in a class that has some.")
                .warn("shrink the claim or delete other volumes to free space: nothing says that anything is full.");
    }

    public Explanation inUse() {
        List<NodeGroup> groups = funnel.groupsFor(constraint);
        List<VolumeReason.ClaimInUse> claims = Funnel.reasons(groups, VolumeReason.ClaimInUse.class);
        if (claims.isEmpty()) {
            VolumeReason.DiskConflict conflict =
                    Funnel.reasons(groups, VolumeReason.DiskConflict.class).get(0);
            return Explanation.blocked(
                            Code.VOLUME_IN_USE,
                            funnel.finalistsPhrase() + " runs a pod that has the disk of its volume "
                                    + conflict.volume())
                    .because(source.at(
                            "volumes",
                            "names a disk in volume " + conflict.volume() + " that pod "
                                    + conflict.holder().path() + " has too; they cannot share a node"))
                    .advise("Give each pod its own disk, or mount it read-only in both.");
        }
        VolumeReason.ClaimInUse use = claims.get(0);
        String holder = Owners.describe(cluster, use.holder());
        Explanation explanation = Explanation.blocked(
                        Code.VOLUME_IN_USE,
                        "its claim " + use.claim().name() + " is ReadWriteOncePod, and " + holder + " has it")
                .because(source.mounts(use.claim().name()))
                .because(
                        use.claim(),
                        "spec.accessModes",
                        "is ReadWriteOncePod: one pod in the whole cluster may use it, and " + holder + " does")
                .advise("Stop the other pod first, or give each pod a claim of its own.");
        return cluster.get(use.claim()) instanceof PersistentVolumeClaim claim
                ? explanation.warn(DataFate.keepClaim(cluster, claim))
                : explanation;
    }

    public Explanation attachLimit() {
        List<NodeGroup> groups = funnel.groupsFor(constraint);
        VolumeReason.AttachLimit limit =
                Funnel.reasons(groups, VolumeReason.AttachLimit.class).get(0);
        return Explanation.blocked(
                        Code.ATTACH_LIMIT,
                        funnel.finalistsPhrase() + " cannot attach " + limit.wanted() + " more " + limit.driver()
                                + (limit.wanted() == 1 ? " disk" : " disks"))
                .because(
                        Kinds.CSI_NODE.key("", groups.get(0).nodes().get(0)),
                        "spec.drivers",
                        "allows " + Words.count(limit.limit(), "disk") + " of " + limit.driver() + ", and "
                                + limit.attached() + " are attached; all of a pod's disks go to one node")
                .advise("Add a node, or use nodes that can attach more disks.")
                .warn("raise the count in the CSINode: the limit is the machine's, and attaching would fail instead.");
    }
}
