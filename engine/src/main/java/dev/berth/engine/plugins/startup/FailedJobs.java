package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.MissingPods;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.TemplatePods;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Job that has given up. One that never got to run is stuck; one that ran and failed has an outcome, and raises no alarm. */
public final class FailedJobs implements SubjectExaminer {
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        // Of a CronJob's runs, only the last that ended tells how it stands.
        Workload job = subject.workloads().stream()
                .filter(Workload::isFinished)
                .max(Ages.OLDEST_FIRST)
                .orElse(null);
        Condition failed = job == null ? null : job.condition("Failed");
        if (job == null
                || failed == null
                || !failed.isTrue()
                || (ledger.isBlocked() && subject.key().equals(job.key()))) {
            return;
        }
        List<Pod> pods = Members.pods(inquiry.cluster(), job);
        Explanation unstarted = job.reported("succeeded") > 0 || pods.stream().anyMatch(FailedJobs::hasRun)
                ? null
                : unstarted(inquiry, subject, job, pods);
        Explanation found = unstarted != null
                ? unstarted
                : ran(inquiry, subject, job, pods, asked ? Status.BLOCKED : Status.UNKNOWN);
        found.rootedIn(job.key());
        if (pods.isEmpty() && unstarted == null) {
            // An operator may leave dozens, and there is nothing to tell them apart by.
            found.sharing(job.namespace() + "/" + failed.reason());
        }
        found.observed(
                        job.key(),
                        "status.conditions",
                        "has failed with " + failed.reason() + Words.saying(failed.message()))
                .advise(
                        subject.key().equals(job.key())
                                ? "Then delete the Job and create it again: one that has failed makes no more pods."
                                : "The next run starts afresh.");
        ledger.add(
                found,
                (subject.key().equals(job.key()) ? "failed" : "has a last run that failed")
                        + (unstarted != null ? " before it started" : ""),
                0,
                failed.since());
    }

    private static boolean hasRun(Pod pod) {
        return pod.containerStatuses().stream()
                .flatMap(status -> Stream.of(status.terminated(), status.lastTerminated()))
                .anyMatch(end -> end != null && end.hasRun());
    }

    /** Null if it may have run. At its deadline a Job deletes its pods, and counts them as failed whether or not they ran. */
    private static @Nullable Explanation unstarted(Inquiry inquiry, Subject subject, Workload job, List<Pod> pods) {
        if (!pods.isEmpty()) {
            Pod pod = pods.get(pods.size() - 1);
            return pod.allContainerStatuses().isEmpty() && pod.message().isEmpty()
                    ? null
                    : ran(inquiry, subject, job, pods, Status.BLOCKED);
        }
        Condition failed = Objects.requireNonNull(job.condition("Failed"));
        if (!failed.reason().equals("DeadlineExceeded")) {
            return null;
        }
        Cause deadline = new Cause(
                job.key(),
                "spec.activeDeadlineSeconds",
                "allows " + job.specJson().integer("activeDeadlineSeconds", 0)
                        + "s, which count while it has no pod and while its pod waits");
        Workload top = subject.object() instanceof Workload owner ? owner : job;
        Pod next = TemplatePods.sample(inquiry.cluster(), job);
        Explanation obstacle = MissingPods.obstacleTo(inquiry, PodSource.of(top, job, next));
        Event warning = warning(inquiry.cluster(), job);
        boolean hadNoPod = job.reported("failed") == 0;
        if (obstacle == null && warning == null && !hadNoPod) {
            return null;
        }
        String cause = warning == null ? "berth cannot name the cause" : Words.quote(warning.message());
        Explanation found = Explanation.blocked(
                        Code.JOB_FAILED,
                        "its deadline passed " + (hadNoPod ? "before it had a pod; " : "while its pod waited; ")
                                + (obstacle == null ? cause : obstacle.headline()))
                .because(deadline);
        if (obstacle != null) {
            obstacle.causes().forEach(found::because);
            obstacle.advice().stream().limit(2).forEach(found::advise);
        } else {
            found.advise("Remove what held it up, or raise activeDeadlineSeconds.");
        }
        return warning == null
                ? found
                : found.observed(warning.subject(), "", warning.reason() + " " + inquiry.cite(warning));
    }

    /** The last sign that a pod could not be made or started, from a Job none of whose pods is known to have started. */
    private static @Nullable Event warning(Cluster cluster, Workload job) {
        List<Event> events = cluster.list(Kinds.EVENT, job.namespace()).stream()
                .filter(event -> event.subject().equals(job.key())
                        || (event.subject().kind().equals(Kinds.POD)
                                && event.subject().name().matches(Pattern.quote(job.name()) + "(-\\d+)?-\\w{5}")))
                .toList();
        return events.stream().anyMatch(event -> event.reason().equals("Started"))
                ? null
                : events.stream()
                        .filter(event -> event.reason().startsWith("Failed")
                                && !event.message().matches("Error: \\w+"))
                        .max(Comparator.comparing(Event::lastSeen))
                        .orElse(null);
    }

    private static Explanation ran(Inquiry inquiry, Subject subject, Workload job, List<Pod> pods, Status status) {
        Pod pod = pods.stream()
                .filter(each -> each.phase().equals("Failed"))
                .max(Ages.OLDEST_FIRST)
                .orElse(null);
        if (pod == null) {
            return new Explanation(
                            Code.JOB_FAILED,
                            status,
                            "it gave up with "
                                    + Objects.requireNonNull(job.condition("Failed"))
                                            .reason() + ", and no failed pod is left to tell why")
                    .advise("Look for its output where the cluster's logs are kept.");
        }
        return ofPod(inquiry, subject, pod, status);
    }

    /** Why a pod is Failed. */
    static Explanation ofPod(Inquiry inquiry, Subject subject, Pod pod, Status status) {
        StartingPod failed = new StartingPod(inquiry, PodSource.of(inquiry.cluster(), subject, pod));
        for (Container container : pod.spec().allContainers()) {
            ContainerStatus state = pod.statusOf(container);
            ContainerStatus.Terminated end =
                    state == null || container.isSidecar() || !pod.message().isEmpty() ? null : state.terminated();
            if (end != null && !end.hasRun()) {
                Explanation found = ContainerErrors.explain(failed, container, end.reason(), end.message(), status);
                return new Explanation(Code.JOB_FAILED, status, found.headline())
                        .beneath(found.causes())
                        .advise(found.advice().get(0));
            }
            if (end != null && end.exitCode() != 0) {
                Quantity limit = container.limits().get(Resources.MEMORY);
                String how = end.reason().equals("OOMKilled")
                        ? " was OOMKilled" + (limit.isZero() ? "" : " at its memory limit of " + limit)
                        : " exited with code " + end.exitCode() + Crash.meaning(end.exitCode());
                return new Explanation(Code.JOB_FAILED, status, StartingPod.named(container) + how)
                        .because(failed.reported(StartingPod.named(container) + how))
                        .advise("Mend what its log names: " + failed.logs(container, false) + ".");
            }
        }
        String said = Words.saying(pod.message());
        return new Explanation(Code.JOB_FAILED, status, "pod " + pod.name() + " failed on " + pod.nodeName() + said)
                .because(failed.reported("is Failed" + said))
                .advise("See " + failed.describe() + ".");
    }
}
