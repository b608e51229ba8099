package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.plugins.workloads.Counters;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status that a Deployment should have, given those of its ReplicaSets. */
final class DeploymentStatus {
    private static final String PROGRESSING = "Progressing";
    private static final String COMPLETE = "NewReplicaSetAvailable";
    private static final String TIMED_OUT = "ProgressDeadlineExceeded";
    private static final String PAUSED = "DeploymentPaused";

    private final Rollout rollout;
    private final Deployment deployment;
    private final Instant now;
    private final Counters counters;

    DeploymentStatus(Rollout rollout, Cluster cluster) {
        this.rollout = rollout;
        this.deployment = rollout.deployment();
        this.now = cluster.now();
        ReplicaSet newest = rollout.newReplicaSet();
        long available = rollout.reported("availableReplicas");
        this.counters = new Counters(deployment.statusJson())
                .unlessZero("observedGeneration", deployment.generation())
                .unlessZero("replicas", rollout.reported("replicas"))
                .unlessZero("updatedReplicas", newest == null ? 0 : newest.reported("replicas"))
                .unlessZero("readyReplicas", rollout.reported("readyReplicas"))
                .unlessZero("availableReplicas", available)
                .terminating(cluster, () -> rollout.reported(Counters.TERMINATING))
                .unlessZero(
                        "unavailableReplicas",
                        Math.min(Integer.MAX_VALUE, Math.max(0, Rollout.total(rollout.oldestFirst()) - available)));
    }

    boolean isAtRest() {
        return counters.agreeWith(deployment, "replicas", "readyReplicas", "availableReplicas")
                && deadlineOf(deployment.statusJson()) == null;
    }

    boolean isComplete() {
        return new ReplicaCounts(
                        deployment.replicas(),
                        counted("replicas"),
                        counted("updatedReplicas"),
                        counted("readyReplicas"),
                        counted("availableReplicas"))
                .isComplete();
    }

    /** When the rollout will have stood still for too long. */
    @Nullable
    Instant deadline() {
        return deployment.isPaused() || deployment.isTerminating() || rollout.onlyScales()
                ? null
                : deadlineOf(updated());
    }

    JsonObject updated() {
        boolean enough = counted("availableReplicas") >= deployment.replicas() - rollout.maxUnavailable();
        JsonObject status = set(
                withPause(counters.status()),
                enough
                        ? Conditions.of(
                                "Available", true, "MinimumReplicasAvailable", "Deployment has minimum availability.")
                        : Conditions.of(
                                "Available",
                                false,
                                "MinimumReplicasUnavailable",
                                "Deployment does not have minimum availability."),
                now);
        return deployment.isTerminating() || rollout.onlyScales() ? status : withReplicaFailure(withProgress(status));
    }

    static JsonObject progress(
            Deployment deployment, JsonObject status, boolean holds, String reason, String message, Instant now) {
        return hasDeadline(deployment) ? set(status, Conditions.of(PROGRESSING, holds, reason, message), now) : status;
    }

    private JsonObject withPause(JsonObject status) {
        String reason = progressReason(status);
        if (!hasDeadline(deployment) || reason.equals(TIMED_OUT) || deployment.isPaused() == reason.equals(PAUSED)) {
            return status;
        }
        JsonObject condition = deployment.isPaused()
                ? Conditions.of(PROGRESSING, false, PAUSED, "Deployment is paused")
                : Conditions.of(PROGRESSING, false, "DeploymentResumed", "Deployment is resumed");
        return set(status, condition.with("status", "Unknown"), now);
    }

    private JsonObject withProgress(JsonObject status) {
        if (!hasDeadline(deployment)) {
            return Conditions.remove(status, PROGRESSING);
        }
        // Once it has completed, losing pods is no lack of progress.
        if (counted("replicas") == counted("updatedReplicas")
                && progressReason(status).equals(COMPLETE)) {
            return status;
        }
        ReplicaSet newest = rollout.newReplicaSet();
        String subject =
                newest == null ? "Deployment \"" + deployment.name() + "\"" : "ReplicaSet \"" + newest.name() + "\"";
        if (isComplete()) {
            return progress(deployment, status, true, COMPLETE, subject + " has successfully progressed.", now);
        }
        if (hasMoved()) {
            return put(
                    status, Conditions.of(PROGRESSING, true, "ReplicaSetUpdated", subject + " is progressing."), now);
        }
        Instant deadline = deadlineOf(status);
        return deadline != null && !now.isBefore(deadline)
                ? progress(deployment, status, false, TIMED_OUT, subject + " has timed out progressing.", now)
                : status;
    }

    private boolean hasMoved() {
        return counted("replicas") - counted("updatedReplicas")
                        < deployment.reported("replicas") - deployment.reported("updatedReplicas")
                || Stream.of("updatedReplicas", "readyReplicas", "availableReplicas")
                        .anyMatch(counter -> counted(counter) > deployment.reported(counter));
    }

    private JsonObject withReplicaFailure(JsonObject status) {
        for (ReplicaSet set : rollout.newestFirst()) {
            Condition failure = set.condition(Workload.REPLICA_FAILURE);
            if (failure != null) {
                return set(status, failure.json().without("lastTransitionTime"), now);
            }
        }
        return Conditions.remove(status, Workload.REPLICA_FAILURE);
    }

    private @Nullable Instant deadlineOf(JsonObject status) {
        Condition progress = Condition.in(status, PROGRESSING);
        if (progress == null
                || !hasDeadline(deployment)
                || List.of(COMPLETE, TIMED_OUT, PAUSED).contains(progress.reason())) {
            return null;
        }
        Instant since = Times.parse(progress.json().string("lastUpdateTime"));
        return since == null ? null : since.plusSeconds(allowedSeconds(deployment) + 1L);
    }

    private int counted(String counter) {
        return counters.status().integer(counter, 0);
    }

    private static String progressReason(JsonObject status) {
        Condition progress = Condition.in(status, PROGRESSING);
        return progress == null ? "" : progress.reason();
    }

    private static int allowedSeconds(Deployment deployment) {
        return deployment.specJson().integer("progressDeadlineSeconds", Integer.MAX_VALUE);
    }

    private static boolean hasDeadline(Deployment deployment) {
        return allowedSeconds(deployment) != Integer.MAX_VALUE;
    }

    /** A condition whose status and reason stay keeps its old message. */
    private static JsonObject set(JsonObject status, JsonObject condition, Instant now) {
        Condition old = Condition.in(status, condition.string("type"));
        boolean stays = old != null
                && old.status().equals(condition.string("status"))
                && old.reason().equals(condition.string("reason"));
        return stays ? status : put(status, condition, now);
    }

    /** A Deployment's conditions stand in the order in which they last changed. */
    private static JsonObject put(JsonObject status, JsonObject condition, Instant now) {
        String type = condition.string("type");
        Condition changed = Objects.requireNonNull(Condition.in(Conditions.set(status, condition, now), type));
        JsonObject others = Conditions.remove(status, type);
        return others.appending("conditions", changed.json().with("lastUpdateTime", Times.format(now)));
    }

    static boolean hasTimedOut(Deployment deployment) {
        return progressReason(deployment.statusJson()).equals(TIMED_OUT);
    }
}
