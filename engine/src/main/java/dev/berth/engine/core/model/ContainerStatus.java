package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the kubelet reports of one container. */
public record ContainerStatus(JsonObject json) {
    public static final String CONFIG_ERROR = "CreateContainerConfigError";

    public record Waiting(String reason, String message) {
        public boolean isError() {
            return !List.of("", "ContainerCreating", "PodInitializing").contains(reason);
        }
    }

    public record Terminated(
            int exitCode,
            String reason,
            String message,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt) {
        /** If not, the runtime wrote the message. Otherwise the container did, and it may hold anything. */
        public boolean hasRun() {
            return !List.of("StartError", "ContainerCannotRun", "ContainerStatusUnknown")
                    .contains(reason);
        }
    }

    public String name() {
        return json.string("name");
    }

    /** Which build of its image it got; empty before the pull. */
    public String digest() {
        return json.string("imageID").replaceFirst("^[^@]*(@|$)", "");
    }

    public boolean isReady() {
        return json.bool("ready");
    }

    /** Whether it runs and has passed its startup probe. */
    public boolean isStarted() {
        return json.bool("started");
    }

    public int restartCount() {
        return json.integer("restartCount", 0);
    }

    public boolean isRunning() {
        return json.object("state").has("running");
    }

    public @Nullable Instant runningSince() {
        return Times.parse(json.at("state", "running").string("startedAt"));
    }

    public @Nullable Waiting waiting() {
        JsonObject waiting = json.object("state").objectOrNull("waiting");
        return waiting == null ? null : new Waiting(waiting.string("reason"), waiting.string("message"));
    }

    public @Nullable Terminated terminated() {
        return terminatedIn("state");
    }

    /** How the run before this one ended. */
    public @Nullable Terminated lastTerminated() {
        return terminatedIn("lastState");
    }

    /** The requests that the kubelet has granted, which lag behind an in-place resize; null if it reports none. */
    public @Nullable Resources granted() {
        return json.has("resources")
                ? Resources.from(json.at("resources", "requests"))
                        .max(Resources.from(json.object("allocatedResources")))
                : null;
    }

    private @Nullable Terminated terminatedIn(String state) {
        JsonObject end = json.object(state).objectOrNull("terminated");
        return end == null
                ? null
                : new Terminated(
                        end.integer("exitCode", 0),
                        end.string("reason"),
                        end.string("message"),
                        Times.parse(end.string("startedAt")),
                        Times.parse(end.string("finishedAt")));
    }

    /** The limits that it runs with, which lag behind an in-place resize; null if it reports none. */
    @Nullable
    Resources appliedLimits() {
        return json.has("resources") ? Resources.from(json.at("resources", "limits")) : null;
    }
}
