package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.BackOff;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.plugins.workloads.Counters;
import dev.berth.engine.plugins.workloads.PodRequests;
import dev.berth.engine.plugins.workloads.WorkloadController;
import dev.berth.engine.plugins.workloads.job.JobPlan.Ending;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

public final class JobController extends WorkloadController<Job> implements Guarantor {
    /** Pods that have failed since the last success, which put off the next pod. */
    private record Streak(int failures, Instant until) {}

    private static final Memo<PMap<Key, Streak>> STREAKS = new Memo<>(HashTreePMap.empty());
    /** A simulated hook ends at once. Were it gone before Helm begins to watch it, Helm would wait for it in vain. */
    private static final Duration LEAST_LIFE_OF_HOOK = Duration.ofSeconds(10);

    private static final String SUSPENDED = "Suspended";

    public JobController() {
        super(Kinds.JOB, Kinds.POD, Lifecycle.FINITE, JobModel::new);
    }

    @Override
    public Duration backOff(int failures) {
        return BackOff.after(failures, Duration.ofSeconds(1), Duration.ofMinutes(1));
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        super.observe(change, queue);
        KubeObject object = change.latest();
        if (object instanceof Job && change.isRemoval()) {
            queue.remember(STREAKS, queue.recall(STREAKS).minus(object.key()));
            queue.enqueueAll(queue.cluster().controlledBy(object, Kinds.POD));
        } else if (object instanceof Pod pod && isAbandoned(queue.cluster(), pod)) {
            queue.enqueue(pod.key());
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (api.cluster().get(key) instanceof Pod pod && isAbandoned(api.cluster(), pod)) {
            stopTracking(List.of(pod), api);
        }
        super.reconcile(key, api);
    }

    /** A spent orphan is adopted when the Job starts, or when it becomes one. */
    @Override
    protected List<Pod> members(Cluster cluster, Job job) {
        return job.statusJson().has("startTime") ? Members.unspentPods(cluster, job) : Members.pods(cluster, job);
    }

    @Override
    protected boolean isAtRest(Cluster cluster, Job job) {
        if (job.isFinished()) {
            return !cluster.coverage().simulated();
        }
        JobPlan plan = new JobPlan(cluster, job);
        return plan.wanted() == plan.active().size()
                && plan.active().size() == job.reported("active")
                && plan.newlyEnded().isEmpty()
                && plan.ending() == null
                && deadline(job) == null;
    }

    @Override
    protected void sync(Job job, Api api) {
        if (JobPlan.isManagedElsewhere(job)) {
            return;
        }
        if (job.isFinished()) {
            stopTracking(Members.unspentPods(api.cluster(), job), api);
            expire(job, api);
            return;
        }
        JobPlan plan = new JobPlan(api.cluster(), job);
        countEnded(job, plan, api);
        Ending ending = plan.ending() != null ? plan.ending() : byDeadline(job, api);
        try {
            if (ending != null) {
                end(job, plan, ending, api);
            } else if (!job.isTerminating()) {
                noteSuspension(job, api);
                run(job, plan, api);
            }
        } finally {
            List<Pod> pods = Members.unspentPods(api.cluster(), job);
            api.editStatus(
                    job.key(),
                    status -> new Counters(status)
                            .unlessZero("active", Counters.count(pods, Pod::isActive))
                            .always("ready", Counters.count(pods, pod -> pod.isActive() && pod.isReady()))
                            .always(
                                    "terminating",
                                    Counters.count(pods, pod -> pod.isTerminating() && !pod.isFinished()))
                            .status());
        }
    }

    private static @Nullable Instant deadline(Job job) {
        Instant started = Times.parse(job.statusJson().string("startTime"));
        boolean runs = !job.isSuspended() && !job.is(SUSPENDED);
        return started != null && runs && job.specJson().has("activeDeadlineSeconds")
                ? started.plusSeconds(job.specJson().integer("activeDeadlineSeconds", 0))
                : null;
    }

    private static @Nullable Ending byDeadline(Job job, Api api) {
        Instant deadline = api.options().served() ? deadline(job) : null;
        if (deadline != null && deadline.isAfter(api.cluster().now())) {
            api.runAgainAt(deadline);
            return null;
        }
        return deadline == null
                ? null
                : new Ending(false, "DeadlineExceeded", "Job was active longer than specified deadline");
    }

    private static boolean isAbandoned(Cluster cluster, Pod pod) {
        return JobPods.isTracked(pod)
                && cluster.controllerOf(pod) == null
                && (pod.isTerminating() || cluster.coverage().knows(Kinds.JOB));
    }

    private static void countEnded(Job job, JobPlan plan, Api api) {
        String failed = job.countsFailuresPerIndex() ? plan.failedIndexes().toString() : null;
        api.editStatus(
                job.key(),
                status -> new Counters(status)
                        .unlessZero("succeeded", plan.succeeded())
                        .unlessZero("failed", plan.failed())
                        .status()
                        .with("uncountedTerminatedPods", JsonObject.EMPTY)
                        .withNonEmpty(
                                "completedIndexes", plan.completedIndexes().toString())
                        .with("failedIndexes", failed));
        stopTracking(plan.newlyEnded(), api);
        for (Pod pod : plan.newlyEnded()) {
            PMap<Key, Streak> streaks = api.recall(STREAKS);
            Streak earlier = streaks.get(job.key());
            int failures = earlier == null ? 1 : earlier.failures() + 1;
            Instant until =
                    api.cluster().now().plus(BackOff.after(failures, Duration.ofSeconds(10), Duration.ofMinutes(10)));
            api.remember(
                    STREAKS,
                    pod.phase().equals("Succeeded")
                            ? streaks.minus(job.key())
                            : streaks.plus(job.key(), new Streak(failures, until)));
        }
    }

    private static void run(Job job, JobPlan plan, Api api) {
        // Pods that the controller itself takes away are no failures.
        stopTracking(plan.surplus(), api);
        PodRequests.delete(job, plan.surplus(), api);

        Streak streak = api.recall(STREAKS).get(job.key());
        if (plan.missing() > 0
                && streak != null
                && streak.until().isAfter(api.cluster().now())) {
            api.runAgainAt(streak.until());
        } else if (plan.missing() > 0) {
            PodRequests.create(job, plan.nextPods(PodRequests.burst(plan.pods().size())), api);
        }
    }

    private static void noteSuspension(Job job, Api api) {
        String now = Times.format(api.cluster().now());
        if (job.isSuspended() != job.is(SUSPENDED)) {
            String reason = job.isSuspended() ? SUSPENDED : "Resumed";
            String message = "Job " + reason.toLowerCase(Locale.ROOT);
            setCondition(job, Conditions.of(SUSPENDED, job.isSuspended(), "Job" + reason, message), api);
            api.inform(job, reason, message);
        }
        if (!job.isSuspended()) {
            api.editStatus(
                    job.key(),
                    status -> job.is(SUSPENDED) ? status.with("startTime", now) : status.withDefault("startTime", now));
        }
    }

    /** The verdict stands at once; the Job is finished only when its last pod has stopped. */
    private static void end(Job job, JobPlan plan, Ending ending, Api api) {
        String verdict = ending.succeeds() ? "SuccessCriteriaMet" : "FailureTarget";
        if (!job.is(verdict)) {
            setCondition(job, Conditions.of(verdict, true, ending.reason(), ending.message()), api);
        }
        if (ending.succeeds()) {
            stopTracking(plan.active(), api);
        }
        PodRequests.delete(job, plan.active(), api);
        if (plan.pods().stream().allMatch(Pod::isFinished)) {
            setCondition(
                    job,
                    Conditions.of(ending.succeeds() ? "Complete" : "Failed", true, ending.reason(), ending.message()),
                    api);
            String now = Times.format(api.cluster().now());
            api.editStatus(
                    job.key(),
                    status -> status.withDefault("startTime", now)
                            .with("completionTime", ending.succeeds() ? now : null));
            if (ending.succeeds()) {
                api.inform(job, "Completed", "Job completed");
            } else {
                api.warn(job, ending.reason(), ending.message());
            }
        }
    }

    private static void expire(Job job, Api api) {
        Condition end = job.condition(job.is("Complete") ? "Complete" : "Failed");
        Instant ended = end == null ? null : end.since();
        if (ended != null && job.specJson().has("ttlSecondsAfterFinished") && !job.isTerminating()) {
            Instant expiry = ended.plusSeconds(job.specJson().integer("ttlSecondsAfterFinished", 0));
            Instant created = job.createdAt();
            if (api.options().served() && created != null && job.annotations().has("helm.sh/hook")) {
                expiry = Collections.max(List.of(expiry, created.plus(LEAST_LIFE_OF_HOOK)));
            }
            if (expiry.isAfter(api.cluster().now())) {
                api.runAgainAt(expiry);
            } else {
                api.deleteInForeground(job.key());
            }
        }
    }

    private static void setCondition(Job job, JsonObject condition, Api api) {
        Instant now = api.cluster().now();
        api.editStatus(
                job.key(), status -> Conditions.set(status, condition.with("lastProbeTime", Times.format(now)), now));
    }

    private static void stopTracking(List<Pod> pods, Api api) {
        for (Pod pod : pods) {
            if (JobPods.isTracked(pod) && api.cluster().get(pod.key()) != null) {
                api.edit(pod.key(), Metadata.withoutFinalizer(JobPods.TRACKING_FINALIZER));
            }
        }
    }
}
