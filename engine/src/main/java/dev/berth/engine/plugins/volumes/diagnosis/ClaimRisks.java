package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.volumes.Attachments;
import java.util.List;

/** Claims that serve a running pod, and would not serve the next. */
public final class ClaimRisks implements SubjectExaminer {
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        subject.placedPods().stream()
                .filter(pod -> !pod.claimNames().isEmpty() && PodState.hasStarted(pod))
                .forEach(pod -> claims(inquiry, subject, pod, ledger));
    }

    private static void claims(Inquiry inquiry, Subject subject, Pod pod, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        PodSource source = PodSource.of(cluster, subject, pod);
        for (PersistentVolumeClaim claim : cluster.claimsOf(pod)) {
            String name = claim.name();
            Explanation trouble = ClaimDiagnosis.of(inquiry, claim);
            if (trouble != null && (trouble.code() == Code.CLAIM_TERMINATING || trouble.code() == Code.CLAIM_LOST)) {
                String fate = trouble.code() == Code.CLAIM_LOST
                        ? " is Lost, so no new pod can use it"
                        : " has been deleted, and goes as soon as its pods do";
                ledger.addRisk(
                        trouble.restated(Status.RISK, "its claim " + name + fate)
                                .beneath(source.mounts(name)),
                        claim.deletionDeadline());
            } else if (cluster.get(Kinds.VOLUME.key("", claim.volumeName())) instanceof PersistentVolume volume
                    && Attachments.isExclusive(cluster, volume)) {
                sharedDisk(cluster, source, claim, volume, ledger);
            }
        }
    }

    private static void sharedDisk(
            Cluster cluster, PodSource source, PersistentVolumeClaim claim, PersistentVolume volume, Ledger ledger) {
        List<String> nodes = cluster.podsUsing(claim.key()).stream()
                .filter(user -> user.isActive() && user.phase().equals("Running"))
                .map(Pod::nodeName)
                .distinct()
                .sorted()
                .toList();
        if (nodes.size() > 1) {
            ledger.addRisk(
                    Explanation.risk(
                                    Code.VOLUME_ATTACHED_ELSEWHERE,
                                    "its ReadWriteOnce claim " + claim.name() + " is wanted on " + Words.some(nodes)
                                            + " at once")
                            .rootedIn(volume.key())
                            .because(source.mounts(claim.name()))
                            .because(
                                    volume.key(),
                                    "spec.accessModes",
                                    "is " + Words.all(volume.accessModes())
                                            + ", so only one node at a time may attach it")
                            .advise(
                                    "Keep the pods that share this claim on one node, give each a claim of its own, or use ReadWriteMany storage.")
                            .warn(DataFate.keepClaim(cluster, claim)),
                    null);
        }
    }
}
