package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Readiness;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.List;
import java.util.Locale;

/** The last examiner: a workload that has had less than it asked for, for longer than is normal, never goes without a finding. */
public final class Shortfalls implements SubjectExaminer {
    private static final int MOST_WARNINGS = 3;

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        if (!(subject.object() instanceof Workload workload)
                || workload.isFinished()
                || ledger.tellsOfTrouble()
                || showsNoSign(subject, workload)) {
            return;
        }
        WorkloadModel model = WorkloadModel.of(cluster, workload);
        ReplicaCounts reported = model.reported();
        // What runs to completion need not be ready, and its pods have all been judged.
        if (reported == null) {
            return;
        }
        Readiness readiness = Readiness.of(cluster, workload);
        boolean isPastDeadline = workload.isPastDeadline()
                && !(model instanceof RollingWorkload rolling && rolling.isPaused())
                && (readiness.isShort() || !reported.isComplete());
        if (!isPastDeadline && !(readiness.isShort() && inquiry.isOlder(readiness.since(), StartingPod.NORMAL))) {
            return;
        }
        List<Pod> unready = model.pods().stream()
                .filter(pod -> pod.isActive() && !pod.isReady())
                .toList();
        String state = "has " + readiness.ready() + " of " + Words.count(readiness.wanted(), "pod") + " ready"
                + (isPastDeadline ? ", and is past its progress deadline" : "");
        Explanation found = explain(inquiry, workload, unready, isPastDeadline);
        ledger.add(
                found.advise("See `kubectl describe " + workload.kind().name().toLowerCase(Locale.ROOT) + " "
                        + workload.name() + " -n " + workload.namespace() + "`, and the same for its pods."),
                state,
                Math.max(0, readiness.wanted() - readiness.ready()),
                readiness.since());
    }

    /** Only an unready pod or a condition can say since when it is short. Nearly all of a cluster ends here. */
    private static boolean showsNoSign(Subject subject, Workload workload) {
        return subject.pods().stream().allMatch(Pod::isReady)
                && workload.conditions().stream()
                        .allMatch(each -> each.isTrue() && !each.type().equals(Workload.REPLICA_FAILURE));
    }

    private static Explanation explain(Inquiry inquiry, Workload workload, List<Pod> unready, boolean isPastDeadline) {
        Cluster cluster = inquiry.cluster();
        List<String> dead = unready.stream()
                .filter(pod -> StartUps.isOnDeadNode(cluster, pod))
                .map(Pod::nodeName)
                .toList();
        if (!dead.isEmpty() && dead.size() == unready.size()) {
            // Only a pod that belongs to its node is left to this examiner, and nothing is wanted of it elsewhere.
            Explanation found = Explanation.waiting(
                            Code.STUCK_ON_DEAD_NODE,
                            "node " + Words.some(dead) + (dead.size() == 1 ? " is" : " are") + " down")
                    .advise("Bring the node back, or delete the Node object.");
            dead.stream()
                    .limit(MOST_WARNINGS)
                    .forEach(node -> found.because(
                            Kinds.NODE.key("", node),
                            "status.conditions",
                            "is not ready, so no kubelet acts on its pods"));
            return found;
        }
        boolean isStarting =
                unready.stream().anyMatch(pod -> !inquiry.isOlder(Readiness.unreadySince(pod), Inquiry.GRACE));
        Explanation found = isStarting && !isPastDeadline
                ? Explanation.waiting(
                        Code.NOT_READY, "it has been short for a while, and its newest pod has only just started")
                : Explanation.blocked(Code.NOT_READY, "berth cannot name the cause");
        withEvidence(inquiry, workload, found);
        unready.stream()
                .limit(2)
                .forEach(pod ->
                        withEvidence(inquiry, pod, found.observed(pod.key(), "status", "is " + PodState.of(pod))));
        return found;
    }

    /** Adds the object's conditions that do not hold, and its last warnings. */
    static Explanation withEvidence(Inquiry inquiry, KubeObject object, Explanation found) {
        for (Condition condition : object.conditions()) {
            if (!condition.isTrue() && !condition.type().equals("ContainersReady")) {
                found.observed(
                        object.key(),
                        "status.conditions",
                        condition.type() + " is " + condition.status()
                                + (condition.reason().isEmpty() ? "" : " (" + condition.reason() + ")")
                                + Words.saying(condition.message()));
            }
        }
        List<Event> warnings = inquiry.cluster().eventsAbout(object).stream()
                .filter(event -> event.isWarning() && !event.reason().equals("FailedScheduling"))
                .toList();
        for (Event event : warnings.subList(Math.max(0, warnings.size() - MOST_WARNINGS), warnings.size())) {
            found.observed(object.key(), "", event.reason() + " " + inquiry.cite(event));
        }
        return found;
    }
}
