package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.nodes.Defect;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod in which nothing has failed, and which is not ready. Healthy pods are so too, for a while. */
final class Delay {
    private static final Duration LONG_PULL = Duration.ofMinutes(30);

    /** A Job's init containers may well be part of its work. */
    private static final Duration LONG_PREPARATION = Duration.ofHours(1);

    private final StartingPod starting;
    private final Pod pod;

    Delay(StartingPod starting) {
        this.starting = starting;
        this.pod = starting.pod();
    }

    /** Null in its first moments, and where being ready means nothing. */
    @Nullable
    Explanation explain() {
        boolean isRunning = pod.phase().equals("Running");
        Defect defect = isRunning && !isFinite() ? Defect.in(pod) : null;
        if (defect != null && defect.type() == Defect.Type.PROBE_PORT) {
            return unknownPort(Objects.requireNonNull(pod.spec().container(defect.container())), defect.value());
        }
        if (!starting.inquiry().isOlder(starting.since(), Inquiry.GRACE)
                || (isRunning && (isFinite() || pod.condition("Ready") == null))) {
            return null;
        }
        Event unprepared =
                PodState.hasStarted(pod) ? null : starting.inquiry().lastEvent(pod, "FailedPrepareDynamicResources");
        if (unprepared != null) {
            return new Explanation(
                            Code.CONTAINER_CANNOT_START,
                            starting.ofError(),
                            "node " + pod.nodeName() + " cannot prepare the devices that it was given: "
                                    + Words.quote(unprepared.message()))
                    .because(starting.said(unprepared))
                    .advise("Check the pod of the devices' driver on " + pod.nodeName()
                            + ". The kubelet keeps trying by itself.");
        }
        for (Container container : pod.spec().allContainers()) {
            ContainerStatus status = pod.statusOf(container);
            Explanation found = status == null ? null : of(container, status);
            if (found != null) {
                return found;
            }
        }
        String gate = Lists.find(pod.spec().readinessGates(), each -> !pod.is(each));
        return gate != null && isRunning ? gate(gate) : unexplained();
    }

    private Explanation unknownPort(Container container, String port) {
        Probe startup = Probe.of(container, Probe.Type.STARTUP);
        Probe probe = startup != null && startup.port().equals(port)
                ? startup
                : Objects.requireNonNull(Probe.of(container, Probe.Type.READINESS));
        String headline = StartingPod.named(container) + " has no port named " + port + ", so its "
                + probe.type().word() + " probe cannot pass";
        return probe.explain(starting, Explanation.blocked(Code.PROBE_FAILING, headline), false)
                .adviseInstead("Give the probe the port's number, or give that name to a port of the same container.");
    }

    private boolean isFinite() {
        return !pod.restartPolicy().equals("Always");
    }

    private @Nullable Explanation of(Container container, ContainerStatus status) {
        if (status.waiting() != null) {
            Explanation pulling = pulling(container);
            return pulling != null ? pulling : inHook(container);
        }
        if (!status.isRunning()) {
            return null;
        }
        if (container.isInit() && !container.isSidecar()) {
            return initializing(container, status);
        }
        Probe startup = status.isStarted() ? null : Probe.of(container, Probe.Type.STARTUP);
        Probe probe = startup != null ? startup : Probe.of(container, Probe.Type.READINESS);
        if (status.isReady()
                || probe == null
                || (startup == null && !pod.phase().equals("Running"))) {
            return null;
        }
        // The time that its init containers took does not count against it.
        Instant from =
                Times.latest(Stream.of(starting.since(), status.restartCount() == 0 ? status.runningSince() : null));
        Status verdict = starting.ofDelay(from, StartingPod.NORMAL, Probe.declaredStart(container));
        String headline = StartingPod.named(container) + " runs, but has not passed its " + probe.describe(pod)
                + starting.duration(from) + probe.outcome(starting);
        return probe.explain(starting, new Explanation(Code.PROBE_FAILING, verdict, headline), false);
    }

    private @Nullable Explanation pulling(Container container) {
        Event pull = starting.event(container, "Pulling", message -> message.contains(container.image()));
        Event done = starting.event(container, "Pulled", message -> message.contains(container.image()));
        if (pull == null || (done != null && !done.lastSeen().isBefore(pull.lastSeen()))) {
            return null;
        }
        return new Explanation(
                        Code.NOT_READY,
                        starting.ofDelay(pull.lastSeen(), LONG_PULL, Duration.ZERO),
                        "node " + pod.nodeName() + " has been pulling " + container.image()
                                + starting.duration(pull.lastSeen()))
                .rootedIn(container.image())
                .because(starting.said(pull))
                .advise(
                        "A large image takes this long, and by default a node pulls one at a time. If it is small, check the node's link to the registry, and its other pulls.");
    }

    /** The kubelet reports nothing of a container until its postStart hook has returned. */
    private @Nullable Explanation inHook(Container container) {
        boolean hasReachedIt =
                starting.event(container, "Started", message -> message.endsWith(" " + container.name())) != null
                        || (pod.is("Initialized")
                                && pod.spec().allContainers().size() == 1
                                && starting.cluster().eventsAbout(pod).isEmpty());
        if (!container.json().object("lifecycle").has("postStart") || !hasReachedIt) {
            return null;
        }
        return new Explanation(
                        Code.NOT_READY,
                        starting.ofDelay(starting.since(), StartingPod.NORMAL, Duration.ZERO),
                        "the postStart hook of " + StartingPod.named(container)
                                + " has probably not returned, and the kubelet waits for it")
                .because(starting.at(
                        container, "lifecycle.postStart", StartingPod.named(container) + " has a postStart hook"))
                .advise("Make the hook end by itself: it has no timeout, and holds up the containers after it.");
    }

    private Explanation initializing(Container container, ContainerStatus status) {
        Instant from = status.runningSince();
        return new Explanation(
                        Code.INIT_UNFINISHED,
                        starting.ofDelay(from, isFinite() ? LONG_PREPARATION : StartingPod.NORMAL, Duration.ZERO),
                        "init container " + container.name() + " has run" + starting.duration(from)
                                + " without finishing, so the containers after it do not start")
                .rootedIn(container.name())
                .because(starting.at(
                        container,
                        "command",
                        "init container " + container.name() + " (" + container.image() + ") must exit with 0 first"))
                .because(starting.reported("init container " + container.name() + " still runs on " + pod.nodeName()))
                .advise("See what it waits for, and bring that up or correct its address: "
                        + starting.logs(container, false) + ".")
                .advise("If it is meant to keep running, make it a sidecar with restartPolicy: Always.");
    }

    private Explanation gate(String gate) {
        Condition condition = pod.condition(gate);
        String state = condition == null
                ? "has never been set"
                : "is " + condition.status() + Words.saying(condition.message());
        String detail = "has the readiness gate " + gate;
        Instant from = Stream.of(pod.condition("ContainersReady"))
                .filter(Objects::nonNull)
                .map(Condition::since)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(starting.since());
        return new Explanation(
                        Code.READINESS_GATE_UNMET,
                        starting.ofDelay(from, StartingPod.NORMAL, Duration.ZERO),
                        "its containers are ready, but its readiness gate " + gate + " " + state)
                .rootedIn(gate)
                .because(
                        starting.source().written().readinessGates().contains(gate)
                                ? starting.source().at("readinessGates", detail)
                                : new Cause(pod.key(), "spec.readinessGates", detail + ", which a webhook added"))
                .because(starting.reported("its condition " + state
                        + (condition == null || condition.reason().isEmpty() ? "" : " (" + condition.reason() + ")")))
                .advise(
                        condition == null
                                ? "Check that the controller which sets this condition runs, and that the object for which it does so still exists."
                                : "Make the pod pass the check of the controller that sets this condition. For a load balancer, compare its health check's port and path with the pod's, and see that the firewall lets it through.")
                .advise(starting.logs(
                                pod.spec()
                                        .allContainers()
                                        .get(pod.spec().allContainers().size() - 1),
                                false) + " shows whether the checks arrive.");
    }

    private Explanation unexplained() {
        String state = pod.phase().equals("Running") ? "has not been ready" : "has not started";
        Explanation found = new Explanation(
                Code.NOT_READY,
                starting.ofDelay(starting.since(), StartingPod.NORMAL, Duration.ZERO),
                "pod " + pod.name() + " " + state + " on " + pod.nodeName() + starting.duration(starting.since())
                        + ", and berth cannot name the cause");
        for (ContainerStatus status : pod.allContainerStatuses()) {
            ContainerStatus.Waiting waiting = status.waiting();
            if (waiting != null) {
                found.because(starting.reported("container " + status.name() + " waits in " + waiting.reason()));
            }
        }
        return Shortfalls.withEvidence(starting.inquiry(), pod, found)
                .advise("See " + starting.describe() + ", and the kubelet's log on " + pod.nodeName() + ".");
    }
}
