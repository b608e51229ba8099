package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.diagnosis.Gaps;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.volumes.DefaultStorageClass;
import dev.berth.engine.plugins.volumes.ProvisionerHealth;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Why a claim cannot be used. Each headline reads on from "the claim has no volume, because". */
public final class ClaimDiagnosis {
    private final Inquiry inquiry;
    private final Cluster cluster;
    private final PersistentVolumeClaim claim;

    private ClaimDiagnosis(Inquiry inquiry, PersistentVolumeClaim claim) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.claim = claim;
    }

    /** Null for a claim that is bound and in good order. */
    public static @Nullable Explanation of(Inquiry inquiry, PersistentVolumeClaim claim) {
        Explanation found = new ClaimDiagnosis(inquiry, claim).explain();
        if (found != null && found.obstacles().isEmpty()) {
            found.facing(new Obstacle.ClaimStuck(claim.key(), found.code(), new TreeMap<>()));
        }
        return found;
    }

    static Explanation missing(Inquiry inquiry, Key claim) {
        Explanation found = Explanation.blocked(Code.CLAIM_MISSING, "its claim " + claim.name() + " does not exist")
                .rootedIn(claim)
                .because(
                        claim,
                        "does not exist in namespace " + claim.namespace() + NearMiss.hint(inquiry.cluster(), claim))
                .advise("Create claim " + claim.name() + " in namespace " + claim.namespace()
                        + ", or correct claimName.")
                .facing(new Obstacle.ClaimStuck(claim, Code.CLAIM_MISSING, new TreeMap<>()));
        // Its size is not known, so only a quota without room for the smallest claim is blamed.
        KubeObject smallest = Kinds.CLAIM.create(
                claim.namespace(),
                claim.name(),
                JsonObject.of("resources", JsonObject.of("requests", JsonObject.of(Resources.STORAGE, "1Mi"))));
        for (Room.Shortfall full : Room.of(
                        inquiry.cluster(),
                        Admission.review(inquiry.cluster(), smallest).object())
                .shortfalls(1)) {
            found.why(found.headline() + ", and " + full.name() + " has no room for it")
                    .because(
                            full.limit().key(),
                            "spec.hard",
                            "allows " + Words.amounts(full.hard()) + ", and " + Words.amounts(full.used())
                                    + " is used; a refused apply leaves no event")
                    .adviseFirst("First raise " + full.name()
                            + " by what the claim needs, or delete a claim that is no longer wanted.");
        }
        return found;
    }

    private @Nullable Explanation explain() {
        if (claim.isTerminating()) {
            return DeletedClaim.explain(inquiry, claim);
        }
        if (claim.phase().equals("Lost")
                || (claim.isBound() && inquiry.lacks(Kinds.VOLUME.key("", claim.volumeName())))) {
            return lost();
        }
        if (claim.isBound()) {
            return null;
        }
        if (!claim.volumeName().isEmpty()) {
            return inquiry.knows(Kinds.VOLUME) ? new StaticBinding(inquiry, claim).named() : unreadable(Kinds.VOLUME);
        }
        StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
        if (storageClass == null && !"".equals(claim.statedClassName()) && !inquiry.knows(Kinds.STORAGE_CLASS)) {
            return unreadable(Kinds.STORAGE_CLASS);
        }
        PersistentVolume match = VolumeMatcher.of(cluster, claim).bestForBinder();
        if (match != null) {
            return StaticBinding.aboutToBind(claim, match);
        }
        if (storageClass == null) {
            return inquiry.knows(Kinds.VOLUME) ? withoutClass() : unreadable(Kinds.VOLUME);
        }
        return storageClass.waitsForConsumer() ? delayed(storageClass) : supply(storageClass);
    }

    private Explanation lost() {
        PersistentVolume volume = cluster.volumeOf(claim);
        ClaimReference holder = volume == null ? null : volume.claimRef();
        String absent = inquiry.knows(Kinds.VOLUME) ? "no longer exists" : "is gone or taken";
        String fate = holder != null ? "now belongs to claim " + holder.key().path() : absent;
        return Explanation.blocked(Code.CLAIM_LOST, "it is Lost: its volume " + claim.volumeName() + " " + fate)
                .rootedIn(claim.key())
                .because(claim.key(), "spec.volumeName", "is Lost; it was bound to " + claim.volumeName())
                .because(Kinds.VOLUME.key("", claim.volumeName()), holder == null ? "" : "spec.claimRef", fate)
                .advise("If the disk still exists, create a volume named " + claim.volumeName()
                        + " for it, with a claimRef to this claim, which then binds again.")
                .warn("re-create the claim before you have looked for the disk: it would get a new, empty volume.");
    }

    /** The binder's own words are all there is. */
    private Explanation unreadable(Kind<?> kind) {
        Event event = inquiry.lastEvent(
                claim,
                "FailedBinding",
                "ProvisioningFailed",
                "VolumeMismatch",
                "WaitForFirstConsumer",
                "WaitForPodScheduled",
                "ExternalProvisioning");
        Explanation found = Gaps.unknown(inquiry, kind, claim.key());
        if (event == null) {
            return found;
        }
        found.observed(claim.key(), "", event.reason() + ": " + Words.quote(event.message()));
        if (event.reason().startsWith("WaitFor")) {
            return found.restated(
                    Code.WAITING_FOR_CONSUMER,
                    Status.WAITING,
                    "its class has WaitForFirstConsumer, and no pod that uses it has a node yet");
        }
        return event.reason().equals("ExternalProvisioning")
                ? found
                : found.restated(
                        Code.REFUSAL_OBSERVED, Status.BLOCKED, "the cluster says " + Words.quote(event.message()));
    }

    private Explanation withoutClass() {
        String stated = claim.statedClassName();
        StorageClass fallback = DefaultStorageClass.of(cluster);
        if (stated == null && fallback != null) {
            return Explanation.waiting(
                            Code.BINDING_PENDING, "it has yet to be given the default class " + fallback.name())
                    .because(
                            claim.key(),
                            "spec.storageClassName",
                            "names no class, and takes the default, " + fallback.name());
        }
        List<String> classes = cluster.list(Kinds.STORAGE_CLASS).stream()
                .map(StorageClass::name)
                .toList();
        List<String> working = ProvisionerHealth.workingClasses(
                        cluster, inquiry.facts(), claim.accessModes(), claim.volumeMode())
                .map(StorageClass::name)
                .toList();
        String choice = "; " + Words.some(working) + " can provision it.";
        Explanation found;
        if (stated == null) {
            found = Explanation.blocked(
                            Code.CLAIM_HAS_NO_CLASS, "it names no class, and the cluster has no default class")
                    .because(
                            claim.key(),
                            "spec.storageClassName",
                            "has no storageClassName, and no class is marked as the default")
                    .advise("Set storageClassName on the claim, which works in place" + choice)
                    .warn(
                            "mark a class as the default just for this claim: claims without a class would take it in every namespace.");
        } else if (stated.isEmpty()) {
            found = Explanation.blocked(
                            Code.CLAIM_HAS_NO_CLASS, "its storageClassName is \"\", which asks for no class at all")
                    .because(
                            claim.key(),
                            "spec.storageClassName",
                            "has storageClassName: \"\", which unlike an unset one never takes the default class"
                                    + (fallback == null ? "" : " " + fallback.name())
                                    + ", and binds only to a volume without a class")
                    .advise("Re-create the claim, which holds no data, "
                            + (fallback == null || !working.contains(fallback.name())
                                    ? "with a class" + choice
                                    : "without the storageClassName line."))
                    .warn("mark another class as the default: that changes nothing for this claim.");
        } else {
            found = Explanation.blocked(Code.STORAGE_CLASS_MISSING, "its class " + stated + " does not exist")
                    .because(claim.key(), "spec.storageClassName", "asks for class " + stated)
                    .because(Kinds.STORAGE_CLASS.key("", stated), "does not exist" + NearMiss.hint(stated, classes))
                    .advise("Create class " + stated
                            + ", or re-create the claim, which holds no data, with a class that exists" + choice);
        }
        if (working.isEmpty()) {
            found.adviseInstead((classes.isEmpty() ? "The cluster has no class" : "No class here can provision it")
                    + ", so create a volume for it by hand, or install a storage driver and "
                    + (claim.className().isEmpty()
                            ? "give the claim its class."
                            : "create class " + stated + " for that."));
        }
        found.rootedIn("class " + claim.className())
                .sharing(
                        claim.className().isEmpty()
                                ? found.headline()
                                : Kinds.STORAGE_CLASS.key("", claim.className()).toString());
        return new StaticBinding(inquiry, claim).orNoVolumeFits(found, !working.isEmpty());
    }

    private Explanation delayed(StorageClass storageClass) {
        List<Pod> consumers =
                cluster.podsUsing(claim.key()).stream().filter(Pod::isActive).toList();
        Cause mode = new Cause(
                storageClass.key(),
                "volumeBindingMode",
                "has WaitForFirstConsumer: a claim binds only once a pod that uses it is scheduled");
        if (claim.selectedNode().isEmpty()
                && !consumers.isEmpty()
                && consumers.stream().allMatch(Pod::hasNode)) {
            return Explanation.blocked(
                            Code.NODE_NAME_SKIPS_BINDING,
                            "its pod sets nodeName, which bypasses the scheduler that the claim waits for")
                    .because(
                            consumers.get(0).key(),
                            "spec.nodeName",
                            "has nodeName " + consumers.get(0).nodeName() + ", so the scheduler never sees it")
                    .because(mode)
                    .advise("Replace nodeName by a nodeSelector on " + Labels.HOSTNAME
                            + " where the pod is defined; only a new pod can have that.");
        }
        if (!claim.selectedNode().isEmpty() && inquiry.lacks(Kinds.NODE.key("", claim.selectedNode()))) {
            return promisedToLostNode();
        }
        Explanation supply = supply(storageClass);
        if (!consumers.isEmpty() && (supply.isBlocked() || !claim.selectedNode().isEmpty())) {
            return supply;
        }
        if (supply.isBlocked()) {
            return supply.restated(
                            Status.RISK, "no pod uses it yet, and it would not bind then either: " + supply.headline())
                    .because(mode);
        }
        String who = consumers.isEmpty()
                ? "no pod uses it yet"
                : "pod " + consumers.get(0).name() + " has no node yet";
        return Explanation.waiting(Code.WAITING_FOR_CONSUMER, "its class waits for a first consumer, and " + who)
                .because(claim.key(), "spec.storageClassName", "has class " + storageClass.name())
                .because(mode)
                .advise(
                        consumers.isEmpty()
                                ? "Nothing is wrong. Create a pod that mounts the claim, and it binds."
                                : "The claim binds once its pod has a node.");
    }

    /** As after a restore from a backup, or a node's removal while its volume was being made. */
    private Explanation promisedToLostNode() {
        Explanation found = VolumeExplanation.chosenNode(cluster, claim);
        return found.restated(
                        Status.BLOCKED, "it is promised to node " + claim.selectedNode() + ", which no longer exists")
                .rootedIn(claim.key());
    }

    private Explanation supply(StorageClass storageClass) {
        boolean selects = !claim.selector().selectsEverything();
        if (storageClass.provisions() && !selects) {
            return new Provisioning(inquiry, claim, storageClass).explain().rootedIn(storageClass.key());
        }
        if (!inquiry.knows(Kinds.VOLUME)) {
            return unreadable(Kinds.VOLUME);
        }
        Explanation found = new StaticBinding(inquiry, claim).unmatched();
        if (!storageClass.provisions()) {
            return found.because(
                    storageClass.key(),
                    "provisioner",
                    "has no provisioner (" + StorageClass.NO_PROVISIONER + "), so its volumes are made by hand");
        }
        Explanation provisioning = new Provisioning(inquiry, claim, storageClass).explain();
        boolean refusesSelectors = ProvisionerHealth.of(inquiry.facts(), storageClass.provisioner())
                        .isCsi()
                || provisioning.isBlocked();
        return !refusesSelectors
                ? provisioning
                : found.because(
                        storageClass.key(),
                        "provisioner",
                        storageClass.provisioner() + " makes no volume for a claim that has a selector");
    }
}
