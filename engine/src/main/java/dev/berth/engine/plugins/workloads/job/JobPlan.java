package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.plugins.workloads.DeletionOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Job's tally of pods, whether that ends it, and the pods that its controller would create and delete now. */
public final class JobPlan {
    /** Why a Job ends, in the words of its condition. */
    public record Ending(boolean succeeds, String reason, String message) {}

    private static final String OWN_CONTROLLER = "kubernetes.io/job-controller";

    private final Job job;
    private final JsonObject spec;
    private final Instant now;
    private final List<Pod> pods;
    private final List<Pod> active = new ArrayList<>();
    private final List<Pod> newlyEnded = new ArrayList<>();
    private final IndexSet completedIndexes;
    private final IndexSet failedIndexes;
    private final Map<Integer, Integer> failuresByIndex = new HashMap<>();
    private int succeeded;
    private int failed;
    private @Nullable Ending byPolicy;

    public JobPlan(Cluster cluster, Job job) {
        this.job = job;
        this.spec = job.specJson();
        this.now = cluster.now();
        this.pods = Members.unspentPods(cluster, job);
        this.completedIndexes = new IndexSet(job.statusJson().string("completedIndexes"), completions());
        this.failedIndexes = new IndexSet(job.statusJson().string("failedIndexes"), completions());
        // A pod is in the status's counters once it has lost its finalizer, unless it is listed as not yet counted.
        JsonObject uncounted = job.statusJson().object("uncountedTerminatedPods");
        Set<String> listed = new HashSet<>(uncounted.strings("succeeded"));
        listed.addAll(uncounted.strings("failed"));
        this.succeeded =
                job.reported("succeeded") + uncounted.array("succeeded").size();
        this.failed = job.reported("failed") + uncounted.array("failed").size();
        pods.forEach(pod -> tally(pod, JobPods.isTracked(pod) && !listed.contains(pod.uid())));
        if (JobPods.isIndexed(job)) {
            this.succeeded = completedIndexes.size();
        }
    }

    /** Whether {@code spec.managedBy} hands the Job to a controller that berth does not model. */
    public static boolean isManagedElsewhere(Job job) {
        return !job.specJson().string("managedBy", OWN_CONTROLLER).equals(OWN_CONTROLLER);
    }

    /** How many pods should be running now. */
    public int wanted() {
        if (job.isSuspended()
                || job.isFinished()
                || job.isTerminating()
                || isManagedElsewhere(job)
                || ending() != null) {
            return 0;
        }
        if (!spec.has("completions")) {
            return succeeded > 0 ? active.size() : job.parallelism();
        }
        return Math.max(0, Math.min(job.parallelism(), completions() - succeeded - failedIndexes.size()));
    }

    /** How many pods it would create now, once any delay after a failed pod is over. */
    public int missing() {
        return Math.max(
                0, wanted() - (int) pods.stream().filter(this::holdsPlace).count());
    }

    public int succeeded() {
        return succeeded;
    }

    public int failed() {
        return failed;
    }

    /** Null while the Job goes on. Its deadline counts only once its controller has marked it as passed. */
    public @Nullable Ending ending() {
        for (String type : List.of("SuccessCriteriaMet", "FailureTarget")) {
            Condition decided = job.condition(type);
            if (decided != null && decided.isTrue()) {
                return new Ending(type.equals("SuccessCriteriaMet"), decided.reason(), decided.message());
            }
        }
        Ending failure = byPolicy != null ? byPolicy : failure();
        return failure != null ? failure : success();
    }

    /** Without those that are spent, which the status has counted. */
    List<Pod> pods() {
        return pods;
    }

    List<Pod> active() {
        return active;
    }

    /** The pods that this tally is the first to count. */
    List<Pod> newlyEnded() {
        return newlyEnded;
    }

    IndexSet completedIndexes() {
        return completedIndexes;
    }

    IndexSet failedIndexes() {
        return failedIndexes;
    }

    List<Pod> nextPods(int most) {
        int count = Math.min(most, missing());
        if (!JobPods.isIndexed(job)) {
            return Collections.nCopies(count, JobPods.pod(job, 0, 0));
        }
        Set<Integer> taken = new HashSet<>();
        pods.stream().filter(this::holdsPlace).forEach(pod -> taken.add(JobPods.index(pod)));
        List<Pod> next = new ArrayList<>();
        for (int index = completedIndexes.firstAbsentFrom(0);
                next.size() < count && index < completions();
                index = completedIndexes.firstAbsentFrom(index + 1)) {
            if (!taken.contains(index) && !failedIndexes.contains(index)) {
                next.add(JobPods.pod(job, index, failuresByIndex.getOrDefault(index, 0)));
            }
        }
        return next;
    }

    /** Active pods beyond what is wanted, those of an index past the end first. */
    List<Pod> surplus() {
        List<Pod> ranked = DeletionOrder.firstToGo(active, List.of(), now);
        ranked.sort(Comparator.comparing(pod -> JobPods.index(pod) < completions()));
        long beyond = JobPods.isIndexed(job)
                ? ranked.stream()
                        .filter(pod -> JobPods.index(pod) >= completions())
                        .count()
                : 0;
        return ranked.subList(0, (int) Math.max(beyond, active.size() - wanted()));
    }

    private int completions() {
        return spec.integer("completions", Integer.MAX_VALUE);
    }

    private boolean awaitsTermination() {
        return spec.string("podReplacementPolicy").equals("Failed") || spec.has("podFailurePolicy");
    }

    private boolean holdsPlace(Pod pod) {
        return awaitsTermination() ? !pod.isFinished() : pod.isActive();
    }

    private void tally(Pod pod, boolean isUncounted) {
        int index = JobPods.index(pod);
        if (pod.isActive()) {
            active.add(pod);
        } else if (pod.phase().equals("Succeeded")) {
            if (isUncounted) {
                newlyEnded.add(pod);
                succeeded++;
                if (index >= 0 && index < completions()) {
                    completedIndexes.add(index);
                }
            }
        } else if (!holdsPlace(pod)) {
            tallyFailure(pod, index, isUncounted);
        }
    }

    private void tallyFailure(Pod pod, int index, boolean isUncounted) {
        FailurePolicy.Ruling ruling = FailurePolicy.on(job, pod);
        int counts = ruling.action().equals("Ignore") ? 0 : 1;
        int ofIndex = failuresByIndex.merge(index, JobPods.earlierFailures(pod) + counts, Math::max);
        if (!isUncounted) {
            return;
        }
        newlyEnded.add(pod);
        failed += counts;
        if (ruling.action().equals("FailJob")) {
            byPolicy = new Ending(false, "PodFailurePolicy", ruling.message());
        }
        if (index >= 0
                && (ruling.action().equals("FailIndex")
                        || ofIndex > spec.integer("backoffLimitPerIndex", Integer.MAX_VALUE))) {
            failedIndexes.add(index);
        }
    }

    private @Nullable Ending failure() {
        int limit = job.backoffLimit();
        if (failed > limit || restarts() >= Math.max(1, limit)) {
            return new Ending(false, "BackoffLimitExceeded", "Job has reached the specified backoff limit");
        }
        if (failedIndexes.size() > spec.integer("maxFailedIndexes", Integer.MAX_VALUE)) {
            return new Ending(
                    false,
                    "MaxFailedIndexesExceeded",
                    "Job has exceeded the specified maximal number of failed indexes");
        }
        return failedIndexes.size() > 0 && failedIndexes.size() + succeeded >= completions()
                ? new Ending(false, "FailedIndexes", "Job has failed indexes")
                : null;
    }

    private long restarts() {
        if (!job.template().spec().json().string("restartPolicy").equals("OnFailure")) {
            return 0;
        }
        return pods.stream()
                .filter(pod -> !pod.isFinished())
                .flatMap(pod -> pod.allContainerStatuses().stream())
                .mapToLong(ContainerStatus::restartCount)
                .sum();
    }

    private @Nullable Ending success() {
        List<JsonObject> rules = spec.object("successPolicy").objects("rules");
        for (int i = 0; i < rules.size(); i++) {
            IndexSet named = new IndexSet(rules.get(i).string("succeededIndexes", "0-" + completions()), completions());
            if (succeeded > 0
                    && completedIndexes.sharedWith(named) >= rules.get(i).integer("succeededCount", named.size())) {
                return new Ending(true, "SuccessPolicy", "Matched rules at index " + i);
            }
        }
        return active.isEmpty() && succeeded >= spec.integer("completions", 1)
                ? new Ending(true, "CompletionsReached", "Reached expected number of succeeded pods")
                : null;
    }
}
