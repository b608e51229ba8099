package dev.berth.engine.plugins.owners;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.PlacedPodExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.PredictionExaminer;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Deletion;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A workload that was deleted, and that a finalizer keeps for longer than is normal. */
public final class HeldWorkloads implements SubjectExaminer, PredictionExaminer {
    private static final Duration USUAL_DELETION = Duration.ofMinutes(5);

    @Override
    public boolean examinesDeleted() {
        return true;
    }

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        if (subject.object() instanceof Workload top && top.isTerminating()) {
            if (isOverdue(inquiry, subject, top)) {
                ledger.add(
                        explain(inquiry, subject, top), "was deleted, and is still there", 0, top.deletionDeadline());
            }
            return;
        }
        for (Workload member : subject.workloads()) {
            if (member.isTerminating() && isOverdue(inquiry, subject, member)) {
                // What it belongs to goes on without it.
                Explanation found = explain(inquiry, subject, member);
                ledger.add(
                        found.restated(Status.RISK, found.headline()),
                        "still has its deleted " + Words.named(member.key()),
                        0,
                        member.deletionDeadline());
            }
        }
    }

    /** Its pods may take their whole grace period, however long that is. */
    private static boolean isOverdue(Inquiry inquiry, Subject subject, Workload workload) {
        return !workload.finalizers().isEmpty()
                && inquiry.isOlder(workload.deletionDeadline(), USUAL_DELETION)
                && podsOf(inquiry, subject, workload).stream()
                        .allMatch(
                                pod -> !pod.isTerminating() || inquiry.isOlder(pod.deletionDeadline(), Inquiry.GRACE));
    }

    private static List<Pod> podsOf(Inquiry inquiry, Subject subject, Workload workload) {
        return workload.key().equals(subject.key())
                ? subject.pods()
                : inquiry.cluster().controlledBy(workload, Kinds.POD);
    }

    private static Explanation explain(Inquiry inquiry, Subject subject, Workload workload) {
        Explanation found = Explanation.blocked(Code.WORKLOAD_TERMINATING, "")
                .rootedIn(workload.key())
                .because(
                        workload.key(),
                        "metadata.finalizers",
                        "has been deleted, and is kept by " + Words.all(workload.finalizers()));
        KubeObject holder = holder(inquiry.cluster(), workload);
        String whom = holder.key().equals(workload.key()) ? "it" : Words.named(holder.key()) + ", for which it waits";
        List<String> foreign = foreignFinalizers(holder);
        if (!foreign.isEmpty()) {
            return found.why("the finalizer " + Words.some(foreign) + " has not been removed from " + whom)
                    .because(
                            holder.key(),
                            "metadata.finalizers",
                            "has been deleted, and is kept by " + Words.all(holder.finalizers()))
                    .advise("Get the controller that owns the finalizer running until it has cleaned up.")
                    .advise("If that is gone for good, clean up what it managed, and remove the finalizer from "
                            + Words.named(holder.key()) + ".");
        }
        if (holder instanceof Pod pod && pod.isTerminating() && pod.hasNode()) {
            PodSource source = PodSource.of(inquiry.cluster(), subject, pod);
            Explanation ofPod = Lists.firstAnswer(
                    inquiry.cluster().plugins(PlacedPodExaminer.class),
                    examiner -> examiner.notLeaving(inquiry, source, true));
            found.why("node " + pod.nodeName() + " has not reported the end of " + whom);
            return ofPod == null
                    ? found.restated(Status.WAITING, found.headline())
                            .advise("Wait for the kubelet on " + pod.nodeName() + ".")
                    : found.absorb(ofPod).warnedBy(ofPod);
        }
        return found.restated(
                        Status.UNKNOWN,
                        "the garbage collector has not finished with " + whom + ", and berth cannot see why")
                .advise("Look for objects of other kinds that it owns, and check that kube-controller-manager runs.");
    }

    /** A deletion in the foreground waits for the dependents, and so the one that holds it up is the last in that line. */
    private static KubeObject holder(Cluster cluster, KubeObject deleted) {
        Set<Key> seen = new HashSet<>();
        KubeObject holder = deleted;
        while (seen.add(holder.key())
                && foreignFinalizers(holder).isEmpty()
                && holder.finalizers().contains(Deletion.FOREGROUND_FINALIZER)) {
            KubeObject owner = holder;
            holder = Objects.requireNonNullElse(
                    Lists.find(cluster.dependentsOf(owner.uid()), each -> GarbageCollector.blocks(each, owner)), owner);
        }
        return holder;
    }

    /** Those that keep it now, and that are not the garbage collector's. */
    private static List<String> foreignFinalizers(KubeObject object) {
        return object.finalizers().stream()
                .filter(each -> object.isTerminating()
                        && !each.equals(Deletion.FOREGROUND_FINALIZER)
                        && !each.equals(Deletion.ORPHAN_FINALIZER))
                .toList();
    }

    /** The simulation plays no controller that would remove a finalizer of its own. */
    @Override
    public Finding weigh(Cluster before, Cluster played, Finding finding) {
        boolean isNew = finding.code() == Code.WORKLOAD_TERMINATING
                && finding.isBlocked()
                && !new Inquiry(before).isOlder(finding.since(), USUAL_DELETION);
        return isNew
                ? finding.doubted("berth cannot tell that this lasts", "Check that what it waits for is dealt with.")
                : finding;
    }
}
