package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.ObjectExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.plugins.volumes.ProvisionerHealth;
import dev.berth.engine.plugins.volumes.Reclaim;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What is wrong with a volume, and what that means for its data. */
public final class VolumeExaminer implements ObjectExaminer {
    @Override
    public Kind<?> kind() {
        return Kinds.VOLUME;
    }

    @Override
    public @Nullable Finding examine(Inquiry inquiry, KubeObject object, boolean isBlamed, boolean asked) {
        PersistentVolume volume = Kinds.VOLUME.cast(object);
        Explanation found = explain(inquiry, volume);
        if (found == null || (isBlamed && !found.isBlocked())) {
            return null;
        }
        return found.code() == Code.VOLUME_TERMINATING
                ? found.about(volume.key(), "is Terminating", 0, volume.deletionDeadline())
                : found.about(
                        volume.key(),
                        "is " + volume.phase(),
                        0,
                        Times.parse(volume.statusJson().string("lastPhaseTransitionTime")));
    }

    @Override
    public boolean isInOrder(Cluster cluster, KubeObject object) {
        PersistentVolume volume = Kinds.VOLUME.cast(object);
        return !volume.isTerminating()
                && (volume.phase().equals("Available") || volume.phase().equals("Bound"));
    }

    private static @Nullable Explanation explain(Inquiry inquiry, PersistentVolume volume) {
        if (volume.phase().equals("Failed")) {
            return failed(inquiry, volume);
        }
        if (volume.isTerminating()) {
            return terminating(inquiry, volume);
        }
        return volume.phase().equals("Released") ? released(inquiry, volume) : null;
    }

    private static Explanation failed(Inquiry inquiry, PersistentVolume volume) {
        String why = "reclaiming it failed";
        if (Reclaim.of(inquiry.cluster(), volume) instanceof Reclaim.Fails) {
            why = volume.sourceType().equals("hostPath")
                    ? "Kubernetes deletes a hostPath only under /tmp, and this one is "
                            + volume.source().string("path")
                    : "Kubernetes has nothing that can "
                            + volume.reclaimPolicy().toLowerCase(Locale.ROOT) + " this " + volume.sourceType()
                            + " volume";
        }
        Explanation found = Explanation.blocked(
                        Code.VOLUME_FAILED,
                        "its policy is " + volume.reclaimPolicy() + ", but " + why + "; the data is still there")
                .because(formerClaim(volume))
                .because(
                        volume.key(),
                        "spec." + volume.sourceType(),
                        "its data is still in " + DataFate.place(volume)
                                + ", and no claim can bind it while it is Failed");
        String message = volume.statusJson().string("message");
        if (!message.isEmpty()) {
            found.observed(volume.key(), "status.message", Words.quote(message));
        }
        return found.advise(
                        "Set its reclaim policy to Retain. Then reuse it for its old claim, or remove the files by hand and delete the volume.")
                .warn(
                        "take the data for deleted, or apply the volume again as if it were empty: the next claim would see the old files.");
    }

    private static Explanation terminating(Inquiry inquiry, PersistentVolume volume) {
        ClaimReference holder = volume.claimRef();
        if (holder != null && volume.phase().equals("Bound")) {
            boolean retained = !Reclaim.of(inquiry.cluster(), volume).losesData();
            Explanation found = Explanation.blocked(
                            Code.VOLUME_TERMINATING,
                            "it has been deleted, and stays while claim "
                                    + holder.key().path() + " is bound to it")
                    .because(
                            volume.key(),
                            "metadata.finalizers",
                            "has been deleted, which cannot be undone; the finalizer "
                                    + PersistentVolume.PROTECTION_FINALIZER + " keeps it while it is bound")
                    .because(holder.key(), "spec.volumeName", "is bound to it" + users(inquiry.cluster(), holder.key()))
                    .advise("Nothing breaks while the claim stays. "
                            + (retained ? "" : "Set the volume's reclaim policy to Retain to keep the data. ")
                            + "Save the volume's manifest, so that it can be made again for " + DataFate.place(volume)
                            + ".");
            return found.warn("strip the finalizer: the claim would be Lost.")
                    .warn("delete the claim"
                            + (retained
                                    ? " before the manifest is saved."
                                    : " while the policy is " + volume.reclaimPolicy() + ": the data would go."));
        }
        Status status = inquiry.isOlder(volume.deletionDeadline(), Inquiry.GRACE) ? Status.BLOCKED : Status.WAITING;
        return new Explanation(
                        Code.VOLUME_TERMINATING,
                        status,
                        "it has been deleted, and the finalizer " + Words.all(volume.finalizers()) + " holds it")
                .because(
                        volume.key(),
                        "metadata.finalizers",
                        "stays until the owner of each finalizer has cleaned up " + DataFate.place(volume))
                .advise("Check the driver that owns the finalizer; the volume goes once that has finished.")
                .warn("strip the finalizer: the disk would be left behind, attached or billed.");
    }

    private static String users(Cluster cluster, Key claim) {
        List<String> pods = cluster.podsUsing(claim).stream()
                .filter(Pod::hasNode)
                .map(pod -> Owners.describe(cluster, pod))
                .toList();
        return pods.isEmpty() ? "" : ", and is used by " + Words.some(pods);
    }

    private static Explanation released(Inquiry inquiry, PersistentVolume volume) {
        Reclaim reclaim = Reclaim.of(inquiry.cluster(), volume);
        if (!reclaim.losesData()) {
            return Explanation.risk(
                            Code.VOLUME_RELEASED,
                            "its claim is gone and its data is kept, but no claim can bind it as it is")
                    .because(formerClaim(volume))
                    .because(
                            volume.key(),
                            "spec." + volume.sourceType(),
                            "its data is still in " + DataFate.place(volume))
                    .advise("To use the data again, create its old claim anew and " + DataFate.rebind(volume) + ".")
                    .advise("If the data is no longer needed, delete the volume and then the storage behind it.")
                    .warn(
                            "clear its whole claimRef: any waiting claim, in any namespace, could take it with its data.");
        }
        String deleter = reclaim instanceof Reclaim.Deleted deleted ? deleted.provisioner() : "";
        ProvisionerHealth.State state = deleter.isEmpty()
                ? ProvisionerHealth.State.UNKNOWN
                : ProvisionerHealth.of(inquiry.facts(), deleter).state();
        Event error = inquiry.lastEvent(volume, "VolumeFailedDelete", "VolumeFailedRecycle");
        boolean stuck = error != null
                || state == ProvisionerHealth.State.ABSENT
                || state == ProvisionerHealth.State.CONTROLLER_DOWN;
        String fate = "its claim is gone and its policy is " + volume.reclaimPolicy() + ", ";
        Explanation found = stuck
                ? Explanation.blocked(
                        Code.VOLUME_RELEASED,
                        fate + "but " + (deleter.isEmpty() ? "its deleter" : deleter)
                                + (error != null ? " fails" : " is not running") + ", so the data is still there")
                : Explanation.waiting(Code.VOLUME_RELEASED, fate + "so its data is about to be destroyed");
        found.because(formerClaim(volume))
                .because(volume.key(), "spec." + volume.sourceType(), "its data is in " + DataFate.place(volume));
        if (error != null) {
            found.observed(volume.key(), "", error.reason() + ": " + Words.quote(error.message()));
        }
        return found.advise(
                "If the data matters, set the volume's reclaim policy to Retain now, before its deleter gets to it.");
    }

    private static Cause formerClaim(PersistentVolume volume) {
        ClaimReference holder = volume.claimRef();
        return new Cause(
                volume.key(),
                "spec.claimRef",
                (holder == null
                                ? "its claim is gone"
                                : "its claimRef still names the deleted claim "
                                        + holder.key().path())
                        + ", and its reclaim policy is " + volume.reclaimPolicy());
    }
}
