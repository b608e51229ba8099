package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.scheduler.PodShape;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Readiness;
import dev.berth.engine.framework.workload.Workloads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Everything that is wrong with one workload or bare pod. */
final class SubjectDiagnosis {

    private final Inquiry inquiry;
    private final Cluster cluster;
    private final Subject subject;
    private final Ledger ledger;

    private SubjectDiagnosis(Inquiry inquiry, Subject subject) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.subject = subject;
        this.ledger = new Ledger(subject.key());
    }

    static List<Finding> of(Inquiry inquiry, Subject subject, boolean asked) {
        SubjectDiagnosis diagnosis = new SubjectDiagnosis(inquiry, subject);
        boolean isDeleted = subject.object() instanceof Workload workload && workload.isTerminating();
        if (!isDeleted) {
            diagnosis.existingPods();
            diagnosis.missingPods();
            subject.workloads().forEach(workload -> SurplusPods.explain(inquiry, subject, workload, diagnosis.ledger));
        }
        for (SubjectExaminer examiner : inquiry.cluster().plugins(SubjectExaminer.class)) {
            if (!isDeleted || examiner.examinesDeleted()) {
                examiner.examine(inquiry, subject, asked, diagnosis.ledger);
            }
        }
        return diagnosis.ledger.findings();
    }

    private void missingPods() {
        for (Workload workload : subject.workloads()) {
            if (!isAnsweredFor(cluster, workload)) {
                new MissingPods(inquiry, subject, workload, ledger).explain();
            }
        }
    }

    private void existingPods() {
        List<Pod> troubled = Lists.filter(
                subject.pods(),
                pod -> pod.isTerminating() || !(pod.isReady() || pod.phase().equals("Succeeded")));
        if (troubled.isEmpty()) {
            return;
        }
        WorkloadDiagnosis owner = WorkloadDiagnosis.of(inquiry, subject.object());
        Map<PodShape, List<Pod>> pending = new LinkedHashMap<>();
        for (Pod pod : troubled) {
            if (pod.isActive() && !pod.hasNode()) {
                pending.computeIfAbsent(PodShape.of(cluster, pod), shape -> new ArrayList<>())
                        .add(pod);
            } else if (pod.hasNode()) {
                placed(pod, owner);
            }
        }

        for (List<Pod> alike : pending.values()) {
            Pod pod = alike.stream()
                    .max(Comparator.comparingInt(
                            each -> cluster.eventsAbout(each).size()))
                    .orElseThrow();
            List<Explanation> found = new PendingPod(inquiry, PodSource.of(cluster, subject, pod))
                    .explain().stream().map(each -> owner.weigh(pod, each)).toList();

            Instant since = Times.earliest(alike.stream().map(Pod::createdAt));
            found.forEach(each -> ledger.addPods(each, "Pending", alike.size(), owner.waitingBehind(pod), since));
        }
    }

    private void placed(Pod pod, WorkloadDiagnosis owner) {
        PodSource source = PodSource.of(cluster, subject, pod);
        if (pod.isTerminating()) {
            Explanation found = ask(examiner -> examiner.notLeaving(inquiry, source, owner.awaitsRemovalOfPods()));
            if (found != null
                    && found.code() == Code.POD_TERMINATING
                    && pod.finalizers().isEmpty()) {
                Explanation refused = Refusals.ofRequest(
                        inquiry, source, Write.deletion(pod), "its kubelet's removal of pod " + pod.name());
                found = refused == null ? found : refused.restated(found.status(), refused.headline());
            }
            add(pod, found, "stuck Terminating", pod.deletionDeadline(), owner);
        } else if (!pod.isFinished()) {
            Explanation found = ask(examiner -> examiner.notRunning(inquiry, source));
            if (found != null) {
                ledger.addPlaced(
                        owner.weigh(pod, found),
                        pod.phase().equals("Running") && PodState.failure(pod) == null ? "not ready" : "not running",
                        pod,
                        owner.waitingBehind(pod),
                        Readiness.unreadySince(pod));
            }
        } else if (subject.isUnreplaced(inquiry, pod)) {
            add(pod, ask(examiner -> examiner.failed(inquiry, source)), "Failed", pod.createdAt(), owner);
        }
    }

    private @Nullable Explanation ask(Function<PlacedPodExaminer, @Nullable Explanation> question) {
        return Lists.firstAnswer(cluster.plugins(PlacedPodExaminer.class), question);
    }

    private void add(
            Pod pod, @Nullable Explanation found, String state, @Nullable Instant since, WorkloadDiagnosis owner) {
        if (found != null) {
            ledger.addPods(owner.weigh(pod, found), state, 1, owner.waitingBehind(pod), since);
        }
    }

    /** A Deployment's demand holds its ReplicaSets'. The runs of a periodic workload answer for themselves. */
    private static boolean isAnsweredFor(Cluster cluster, Workload member) {
        return cluster.controllerOf(member) instanceof Workload owner
                && Workloads.memberKind(cluster, owner).equals(member.kind())
                && !Lifecycle.PERIODIC.isOf(cluster, owner.kind());
    }
}
