package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.GateExaminer;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.ObjectExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Workloads;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Explains what Kueue holds: a suspended Job, a gated pod, or the Workload of anything else. */
public final class QueuedWork implements SubjectExaminer, GateExaminer, ObjectExaminer {
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        for (Workload job : subject.workloads()) {
            Queueable queueable = Queueable.of(job);
            if (queueable != null && Kueue.holds(inquiry.cluster(), job)) {
                ledger.add(explain(inquiry, job), "is held by Kueue", queueable.podCount(), job.createdAt());
            }
        }
    }

    @Override
    public @Nullable Explanation held(Inquiry inquiry, Workload workload) {
        return Kueue.holds(inquiry.cluster(), workload) ? explain(inquiry, workload) : null;
    }

    @Override
    public @Nullable Explanation gated(Inquiry inquiry, PodSource source) {
        return Kueue.isStopped(source.pod()) ? explain(inquiry, source.pod()) : null;
    }

    private static Explanation explain(Inquiry inquiry, KubeObject held) {
        QueuedWorkload workload = Kueue.workloadOf(inquiry.cluster(), held);
        if (workload == null && !Kueue.standsAlone(held)) {
            return Explanation.unknown(
                            Code.QUEUED, "Kueue admits it together with others, and berth sees no Workload for them")
                    .because(held.key(), "is part of a group or of another object")
                    .advise("Check that the whole group exists: Kueue waits for all of its pods.");
        }
        return new QueueExplanation(inquiry, workload == null ? Kueue.workloadFor(inquiry.cluster(), held) : workload)
                .explain();
    }

    /** A flavor's node labels are in the pod, though its author never wrote them. */
    @Override
    public Explanation unplaced(Inquiry inquiry, PodSource source, Explanation found) {
        Cluster cluster = inquiry.cluster();
        KubeObject owner = Objects.requireNonNullElse(Workloads.jobOf(cluster, source.pod()), source.pod());
        QueuedWorkload workload = Kueue.workloadOf(cluster, owner);
        for (String name : workload == null ? List.<String>of() : workload.flavors()) {
            ResourceFlavor flavor = cluster.get(ResourceFlavor.KIND, name);
            if (flavor == null
                    || flavor.nodeLabels().isEmpty()
                    || !LabelSelector.matching(flavor.nodeLabels())
                            .matches(source.spec().nodeSelector())) {
                continue;
            }
            found.because(
                    flavor.key(),
                    "spec.nodeLabels",
                    "gave the pods the node selector " + flavor.nodeLabels()
                            + "; Kueue admits by quota, and does not look at nodes");
            LabelSelector selector = LabelSelector.matching(flavor.nodeLabels());
            if (found.code() == Code.NODE_SELECTOR_MISMATCH
                    && cluster.list(Kinds.NODE).stream().noneMatch(node -> selector.matches(node.labels()))) {
                found.why("Kueue admitted it with " + Words.named(flavor.key()) + ", which adds the node selector "
                                + flavor.nodeLabels() + ", and no node has that")
                        .rootedIn(flavor.key())
                        .facing(new EmptyFlavor(flavor))
                        .adviseInstead("Add such nodes, or correct the nodeLabels of " + Words.named(flavor.key())
                                + " and submit it again.")
                        .warn("edit the pods' node selector: Kueue adds the flavor's labels at every admission.");
            }
        }
        return found;
    }

    /** A flavor whose labels no node has. */
    record EmptyFlavor(ResourceFlavor flavor) implements Obstacle {}

    @Override
    public Kind<?> kind() {
        return QueuedWorkload.KIND;
    }

    /** A Job or a pod answers for its own, unless the user asks for the Workload. */
    @Override
    public @Nullable Finding examine(Inquiry inquiry, KubeObject object, boolean isBlamed, boolean asked) {
        Cluster cluster = inquiry.cluster();
        QueuedWorkload workload = QueuedWorkload.KIND.cast(object);
        boolean hasOwnFinding = isBlamed
                || (!asked && cluster.controlPlane().models(workload.owner().kind()));
        return hasOwnFinding || isInOrder(cluster, workload)
                ? null
                : new QueueExplanation(inquiry, workload)
                        .explain()
                        .about(
                                workload.key(),
                                (workload.owners().isEmpty() ? "" : "of " + Words.named(workload.owner()) + " ")
                                        + "is not admitted",
                                0,
                                workload.createdAt());
    }

    @Override
    public boolean isInOrder(Cluster cluster, KubeObject object) {
        return object instanceof QueuedWorkload workload
                && (workload.isAdmitted() || workload.isFinished() || workload.isTerminating());
    }
}
