package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Latest;
import dev.berth.engine.framework.diagnosis.PodState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The status of a pod at each stage of its life, as a kubelet reports it. */
public final class PodStatuses {
    private static final String SCHEDULED = "PodScheduled";
    private static final Function<JsonArray, String> NAMES = containers ->
            containers.map(container -> container.string("name")).stream().collect(Collectors.joining(" ", "[", "]"));

    private static final Latest<JsonObject> RUNNING = new Latest<>();

    private PodStatuses() {}

    /** The replicas that start in one second share one status. */
    static JsonObject running(Pod pod, boolean ready, Instant now) {
        List<Object> inputs = List.of(
                pod.statusJson(),
                pod.specJson().array("containers"),
                pod.specJson().array("initContainers"),
                ready,
                now);
        return RUNNING.get(inputs, () -> started(pod, ready, now));
    }

    private static JsonObject started(Pod pod, boolean ready, Instant now) {
        String time = Times.format(now);
        JsonObject state = JsonObject.of("running", JsonObject.of("startedAt", time));
        JsonObject done = terminatedState(0, time, time);
        JsonObject status = withContainers(
                        pod, true, container -> container.isInit() && !container.isSidecar() ? done : state)
                .with("phase", "Running")
                .withDefault("startTime", time);
        // A kubelet lists PodScheduled after its own conditions.
        Condition scheduled = pod.condition(SCHEDULED);
        status = readiness(
                pod, condition(Conditions.remove(status, SCHEDULED), "Initialized", true, "", "", now), ready, now);
        return scheduled != null && scheduled.isTrue()
                ? status.appending("conditions", scheduled.json())
                : condition(status, SCHEDULED, true, "", "", now);
    }

    /** No container has started. The one that is named, if any, waits for that reason. */
    static JsonObject held(Pod pod, String refused, ContainerStatus.Waiting why, Instant now) {
        boolean hasInit = pod.spec().allContainers().stream().anyMatch(Container::isInit);
        JsonObject idle = JsonObject.of("reason", hasInit ? "PodInitializing" : "ContainerCreating");
        JsonObject failed = JsonObject.of("reason", why.reason(), "message", why.message());
        JsonObject status = withContainers(
                pod,
                false,
                container -> JsonObject.of("waiting", container.name().equals(refused) ? failed : idle));
        return readiness(pod, status, false, now);
    }

    /** The pod's status with a first report on each container. */
    private static JsonObject withContainers(Pod pod, boolean ready, Function<Container, JsonObject> stateOf) {
        List<JsonObject> init = new ArrayList<>(0);
        List<JsonObject> main = new ArrayList<>(1);
        for (Container container : pod.spec().allContainers()) {
            JsonObject state = stateOf.apply(container);
            (container.isInit() ? init : main)
                    .add(JsonObject.of("name", container.name(), "image", container.image(), "imageID", "")
                            .with("lastState", JsonObject.EMPTY)
                            .with("restartCount", 0)
                            .with("ready", ready)
                            .with("started", state.has("running"))
                            .with("state", state));
        }
        return pod.statusJson().withNonEmpty("initContainerStatuses", init).with("containerStatuses", main);
    }

    /** A pod that fails for another reason is not healed by a new ConfigMap or Secret. */
    static boolean mayAwaitReference(Pod pod) {
        return !PodState.hasStarted(pod) || ContainerStatus.CONFIG_ERROR.equals(PodState.failure(pod));
    }

    static JsonObject readiness(Pod pod, JsonObject status, boolean ready, Instant now) {
        String message = ready
                ? ""
                : "containers with unready status: "
                        + pod.specJson().array("containers").derive(NAMES);
        return ready(status, ready, ready ? "" : "ContainersNotReady", message, now);
    }

    static JsonObject finished(Pod pod, int exitCode, Instant now) {
        String time = Times.format(now);
        UnaryOperator<JsonObject> stop = container -> container.object("state").has("running")
                ? container
                        .with("started", false)
                        .with(
                                "state",
                                terminatedState(
                                        exitCode,
                                        container.at("state", "running").string("startedAt"),
                                        time))
                : container;
        JsonObject status = pod.statusJson()
                .with("phase", exitCode == 0 ? "Succeeded" : "Failed")
                .editEach("initContainerStatuses", stop)
                .editEach("containerStatuses", stop);
        return ready(status, false, exitCode == 0 ? "PodCompleted" : "PodFailed", "", now);
    }

    /** Its containers have exited and wait to be restarted, as they will until someone changes the pod. */
    static JsonObject crashLooping(Pod pod, int exitCode, int restarts, Instant now) {
        String time = Times.format(now);
        JsonObject last = terminatedState(exitCode, pod.statusJson().string("startTime"), time);
        String where = " pod=" + pod.name() + "_" + pod.namespace() + "(" + pod.uid() + ")";
        JsonObject status = pod.statusJson().editEach("containerStatuses", container -> {
            String message = "back-off 5m0s restarting failed container=" + container.string("name") + where;
            return container
                    .with("started", false)
                    .with("restartCount", restarts)
                    .with("lastState", last)
                    .with(
                            "state",
                            JsonObject.of("waiting", JsonObject.of("reason", "CrashLoopBackOff", "message", message)));
        });
        return readiness(pod, status, false, now);
    }

    static boolean isCrashLooping(Pod pod) {
        return pod.containerStatuses().stream().anyMatch(container -> container.waiting() != null);
    }

    private static JsonObject ready(JsonObject status, boolean ready, String reason, String message, Instant now) {
        JsonObject marked = status.editEach("containerStatuses", container -> container.with("ready", ready));
        return condition(
                condition(marked, "Ready", ready, reason, message, now),
                "ContainersReady",
                ready,
                reason,
                message,
                now);
    }

    private static JsonObject condition(
            JsonObject status, String type, boolean holds, String reason, String message, Instant now) {
        return Conditions.setOfPod(status, Conditions.of(type, holds, reason, message), now);
    }

    private static JsonObject terminatedState(int exitCode, String from, String to) {
        return JsonObject.of(
                "terminated",
                JsonObject.of("exitCode", exitCode)
                        .with("reason", exitCode == 0 ? "Completed" : "Error")
                        .with("startedAt", from)
                        .with("finishedAt", to));
    }
}
