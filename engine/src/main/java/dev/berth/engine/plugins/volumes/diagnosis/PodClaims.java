package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.PendingPodExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The trouble with each claim that a pod mounts, told as the pod's own. */
public final class PodClaims implements PendingPodExaminer {
    @Override
    public List<Explanation> unmetNeeds(Inquiry inquiry, PodSource source) {
        return explain(inquiry, source);
    }

    public static List<Explanation> explain(Inquiry inquiry, PodSource source) {
        List<Explanation> found = new ArrayList<>();
        for (PodVolume volume : source.spec().volumes()) {
            String name = volume.claimName(source.pod().name());
            Explanation trouble = name == null
                    ? null
                    : explain(
                            inquiry,
                            source,
                            volume,
                            Kinds.CLAIM.key(source.pod().namespace(), name));
            if (name != null && trouble != null) {
                found.add(trouble.beneath(source.mounts(name)));
            }
        }
        return found;
    }

    private static @Nullable Explanation explain(Inquiry inquiry, PodSource source, PodVolume volume, Key key) {
        if (!(inquiry.cluster().get(key) instanceof PersistentVolumeClaim claim)) {
            if (!inquiry.lacks(key)) {
                return null;
            }
            return volume.isEphemeral() ? notYetMade(inquiry, source, volume) : ClaimDiagnosis.missing(inquiry, key);
        }
        if (volume.isEphemeral() && !claim.isControlledBy(source.pod())) {
            return Explanation.blocked(
                            Code.CLAIM_MISSING,
                            "the claim for its ephemeral volume " + volume.name()
                                    + " cannot be made, since another has the name " + key.name())
                    .because(
                            key,
                            "metadata.ownerReferences",
                            "exists, and was not made for this pod; an ephemeral volume's claim is named POD-VOLUME")
                    .advise("Rename the volume in the pod's spec." + source.howToChange())
                    .warn(DataFate.keepClaim(inquiry.cluster(), claim));
        }
        Explanation trouble = ClaimDiagnosis.of(inquiry, claim);
        if (trouble == null) {
            return null;
        }
        boolean wasBound = trouble.code() == Code.CLAIM_TERMINATING || trouble.code() == Code.CLAIM_LOST;
        return trouble.why("its claim " + key.name()
                + (wasBound ? " cannot be used, because " : " has no volume, because ") + trouble.headline());
    }

    private static Explanation notYetMade(Inquiry inquiry, PodSource source, PodVolume volume) {
        PersistentVolumeClaim wanted = volume.claimFor(source.pod());
        return Refusals.explain(inquiry, source, source.pod(), wanted, 1).stream()
                .findFirst()
                .orElse(Explanation.waiting(
                        Code.CONTROLLER_PENDING,
                        "the claim for its ephemeral volume " + volume.name() + " has yet to be made"));
    }
}
