package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.core.model.CronJob;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A CronJob that may not, or does not, create its Job. There is then no Job or pod to look at. */
public final class RefusedRuns implements SubjectExaminer {
    private static final String STATE = "starts no Job";

    /** Longer than a controller's time zone, which berth cannot see, could explain. */
    private static final Duration LONG_OVERDUE = Duration.ofDays(1);

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        if (!(subject.object() instanceof CronJob cronJob) || cronJob.isSuspended()) {
            return;
        }
        Job running = cluster.controlledBy(cronJob, Kinds.JOB).stream()
                .filter(job -> !job.isFinished() && !cronJob.allowsConcurrentRuns())
                .findFirst()
                .orElse(null);
        if (running != null) {
            overdue(inquiry, cronJob, running, asked, ledger);
            return;
        }
        CronJobModel model = new CronJobModel(cluster, cronJob);
        PodSource source = PodSource.of(cronJob, model.sample());
        // The API server has accepted this template, so a fault that only berth's validation sees is berth's.
        List<Explanation> refusals = Refusals.explain(inquiry, source, cronJob, model.nextRun(), 1).stream()
                .filter(each -> each.code() != Code.POD_INVALID && each.code() != Code.NAMESPACE_UNAVAILABLE)
                .toList();
        if (refusals.isEmpty()) {
            observed(inquiry, cronJob, ledger);
            overdue(inquiry, cronJob, null, asked, ledger);
            return;
        }
        Instant due = Schedule.nextDue(cronJob);
        // A dump's clock stops at the last thing that happened, so a run that is about to be due may well have been.
        boolean isDue = due != null && due.isBefore(cluster.now().plus(Inquiry.GRACE));
        List<Job> jobs = cluster.list(Kinds.JOB, cronJob.namespace());
        long finished = jobs.stream().filter(Job::isFinished).count();
        if (!isDue && finished < jobs.size()) {
            // A Job that is under way may be gone by then.
            return;
        }
        for (Explanation found : refusals) {
            if (finished > 0 && found.code() == Code.QUOTA_EXCEEDED) {
                found.adviseFirst("Finished Jobs count too, and the namespace has " + finished
                        + ": delete them, and give such Jobs a ttlSecondsAfterFinished or a lower history limit.");
            }
            if (due != null) {
                found.beneath(new Cause(cronJob.key(), "spec.schedule", "has a run due at " + Times.format(due)));
            }
            if (isDue) {
                ledger.add(found, STATE, 1, due);
            } else {
                ledger.add(
                        found.rootedIn(found.identity()).restated(Code.CRONJOB_REFUSED, Status.RISK, found.headline()),
                        "would start no Job at its next run",
                        0,
                        null);
            }
        }
    }

    /** Runs are missed though nothing refuses them. A simulation starts none, so there it means nothing. */
    private static void overdue(Inquiry inquiry, CronJob cronJob, @Nullable Job running, boolean asked, Ledger ledger) {
        Instant ran = cronJob.lastScheduledAt();
        Duration late = asked ? Inquiry.GRACE : LONG_OVERDUE;
        Instant due = inquiry.isOlder(ran, late)
                        && !ledger.tellsOfTrouble()
                        && !inquiry.cluster().coverage().simulated()
                ? Schedule.nextDue(cronJob)
                : null;
        if (due == null || !inquiry.isOlder(due, late)) {
            return;
        }
        Explanation found = running == null
                ? Explanation.unknown(
                                Code.CONTROLLER_PENDING,
                                "a run is overdue, and berth finds nothing that would refuse it")
                        .advise(
                                "Look at its events, its startingDeadlineSeconds and its timeZone, and check that kube-controller-manager runs.")
                : Explanation.waiting(
                                Code.CONTROLLER_PENDING,
                                Words.named(running.key()) + " has not finished, and its runs may not overlap")
                        .advise(
                                "See why that Job takes so long, or delete it. An activeDeadlineSeconds would end such a run.");
        ledger.add(
                found.because(cronJob.key(), "spec.schedule", "had a run due at " + Times.format(due)), STATE, 1, due);
    }

    /** A refusal that berth cannot derive, such as a policy's. */
    private static void observed(Inquiry inquiry, CronJob cronJob, Ledger ledger) {
        Event last = inquiry.lastEvent(cronJob, "FailedCreate", "SuccessfulCreate");
        Instant ran = cronJob.lastScheduledAt();
        if (last != null
                && last.isWarning()
                && (ran == null || ran.plus(Inquiry.GRACE).isBefore(last.lastSeen()))
                && Stream.of("webhook", "ValidatingAdmissionPolicy").anyMatch(last.message()::contains)) {
            ledger.add(
                    ObservedRefusal.refused("the API server says " + Words.quote(last.message()))
                            .observed(
                                    cronJob.key(),
                                    "spec.jobTemplate",
                                    "was refused its Job " + inquiry.ago(last.lastSeen()))
                            .advise("Act on what the API server says."),
                    STATE,
                    1,
                    null);
        }
    }
}
