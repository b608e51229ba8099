package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Members;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** Work that should run to its end and does not get there, though no pod waits and no Job has given up. */
public final class UnfinishedWork implements SubjectExaminer {
    private static final int FEW_FAILURES = 3;
    private static final Pattern HELPER = Pattern.compile(".*(proxy|sidecar)");

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        if (ledger.tellsOfTrouble()) {
            return;
        }
        if (asked && subject.object() instanceof Pod pod && pod.phase().equals("Failed")) {
            ledger.add(FailedJobs.ofPod(inquiry, subject, pod, Status.BLOCKED), "failed", 1, null);
        }
        for (Workload job : subject.workloads()) {
            if (Lifecycle.FINITE.isOf(inquiry.cluster(), job.kind()) && !job.isFinished() && !job.isSuspended()) {
                List<Pod> pods = Members.pods(inquiry.cluster(), job);
                retries(inquiry, subject, pods, ledger);
                pods.stream()
                        .filter(pod -> pod.isActive() && pod.phase().equals("Running"))
                        .forEach(pod -> outlived(
                                new StartingPod(inquiry, PodSource.of(inquiry.cluster(), subject, pod)), ledger));
            }
        }
    }

    /** Under restartPolicy Never a crash loop is a row of Failed pods. One that succeeded, or runs on, shows that it can work. */
    private static void retries(Inquiry inquiry, Subject subject, List<Pod> pods, Ledger ledger) {
        List<Pod> failed = pods.stream()
                .filter(pod -> pod.phase().equals("Failed")
                        && pod.message().isEmpty()
                        && !pod.is("DisruptionTarget")
                        && !pod.isTerminating())
                .sorted(Ages.OLDEST_FIRST)
                .toList();
        if (failed.size() < FEW_FAILURES
                || pods.stream()
                        .anyMatch(pod -> pod.phase().equals("Succeeded")
                                || (pod.isActive() && inquiry.isOlder(pod.createdAt(), StartingPod.NORMAL)))) {
            return;
        }
        Instant since = failed.get(0).createdAt();
        Status status = inquiry.isOlder(since, Inquiry.GRACE) ? Status.BLOCKED : Status.WAITING;
        Explanation found = FailedJobs.ofPod(inquiry, subject, failed.get(failed.size() - 1), status);
        ledger.add(
                found.restated(Code.CRASH_LOOP, status, found.headline()),
                "has had " + failed.size() + " pods fail, and none succeed",
                1,
                since);
    }

    /** The work has ended, and a helper that was injected, or is named as one, keeps the pod running. */
    private static void outlived(StartingPod running, Ledger ledger) {
        Container helper = null;
        Instant ended = null;
        for (Container container : running.pod().spec().allContainers()) {
            ContainerStatus status = container.isInit() ? null : running.pod().statusOf(container);
            ContainerStatus.Terminated end = status == null ? null : status.terminated();
            if (end != null && running.inquiry().isOlder(end.finishedAt(), StartingPod.NORMAL)) {
                ended = end.finishedAt();
            } else if (status != null) {
                if (running.source().written().container(container.name()) != null
                        && !HELPER.matcher(container.name()).matches()) {
                    return;
                }
                helper = container;
            }
        }
        if (helper != null && ended != null) {
            ledger.add(
                    Explanation.blocked(
                                    Code.NOT_READY,
                                    "its work has ended, but container " + helper.name() + " keeps pod "
                                            + running.pod().name() + " running")
                            .because(running.reported("container " + helper.name()
                                    + " still runs, and a pod ends only when all of its containers have"))
                            .advise(
                                    "Make " + helper.name()
                                            + " a sidecar: an init container with restartPolicy: Always, which the kubelet stops at the end. If it is injected, set that in the injector, or opt out."),
                    "does not finish",
                    1,
                    ended);
        }
    }
}
