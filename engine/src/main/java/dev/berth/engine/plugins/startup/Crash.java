package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A container that keeps ending, or that the runtime cannot start. */
final class Crash {
    static final String BACK_OFF = "CrashLoopBackOff";

    private static final int KILLED = 137;
    private static final int TERMINATED = 143;
    private static final int FEW_RESTARTS = 3;
    private static final int MANY_RESTARTS = 5;
    private static final Duration LONG_RUN = Duration.ofHours(1);

    /** The kubelet's delay doubles from 10s, so one of minutes follows at least four crashes in a row. */
    private static final Pattern LONG_BACK_OFF = Pattern.compile("back-off \\d+m");

    private static final Pattern DELAY = Pattern.compile("back-off (\\d{1,3}m\\d{1,2}s|\\d{1,3}s)");
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(5);

    private final StartingPod starting;
    private final Container container;
    private final ContainerStatus status;
    private final ContainerStatus.@Nullable Terminated end;
    private final String name;

    Crash(StartingPod starting, Container container, ContainerStatus status) {
        this.starting = starting;
        this.container = container;
        this.status = status;
        this.end = status.terminated() != null ? status.terminated() : status.lastTerminated();
        this.name = StartingPod.named(container);
    }

    /** Whether it is between two runs, or in one that has yet to outlast those before it. */
    boolean isLooping() {
        ContainerStatus.Waiting waiting = status.waiting();
        if (waiting != null) {
            return waiting.reason().equals(BACK_OFF);
        }
        if (end == null) {
            return false;
        }
        String policy = starting.pod().restartPolicy();
        if (status.terminated() != null) {
            boolean isService = container.isSidecar() || (!container.isInit() && policy.equals("Always"));
            return isService || (end.exitCode() != 0 && !policy.equals("Never"));
        }
        Duration run = lastRun();
        return run != null
                && (isShort(run) || (!status.isReady() && recurs()))
                && status.restartCount() >= (status.isReady() ? MANY_RESTARTS : FEW_RESTARTS - 1)
                && status.runningSince() != null
                && !starting.inquiry()
                        .isOlder(
                                status.runningSince(), status.isReady() ? run.plusSeconds(5) : run.plus(Inquiry.GRACE));
    }

    Explanation explain() {
        Explanation found = cause().rootedIn(container.name()).lasting(began());
        Duration run = lastRun();
        String ending = end == null
                ? ""
                : "; its last run ended with " + (end.reason().isEmpty() ? "" : end.reason() + ", ") + "exit code "
                        + end.exitCode() + (run == null ? "" : ", after " + Words.duration(run));
        return found.because(starting.reported(name + " has restarted " + Words.count(status.restartCount(), "time")
                + " on " + starting.pod().nodeName() + (status.waiting() == null ? "" : " and is in " + BACK_OFF)
                + ending));
    }

    /** A pod that is ready for a moment in each run has conditions that go back only to its last crash. */
    private @Nullable Instant began() {
        ContainerStatus.Terminated last = status.lastTerminated();
        Duration run = lastRun();
        if (last == null || run == null || status.restartCount() == 0 || !(isShort(run) || recurs())) {
            return null;
        }
        Instant started = starting.pod().startedAt();
        if (started != null
                && !starting.inquiry().isOlder(started, LONGEST_DELAY.plus(run).multipliedBy(status.restartCount()))) {
            // Its restarts fill its whole life.
            return started;
        }
        // Each delay is twice the one before, so those before it add up to nearly as much.
        ContainerStatus.Waiting waiting = status.waiting();
        Matcher delay = DELAY.matcher(waiting == null ? "" : waiting.message());
        Instant lastStart = last.startedAt();
        Event backOff = starting.event(container, "BackOff", message -> message.contains("restarting failed"));
        return Times.earliest(
                lastStart != null && delay.find()
                        ? lastStart.minus(Duration.parse("PT" + delay.group(1))).plusSeconds(10)
                        : lastStart,
                backOff == null ? null : backOff.firstSeen());
    }

    private Explanation cause() {
        if (end != null
                && (end.reason().equals("OOMKilled")
                        || (!end.hasRun() && end.message().contains("OOM-killed")))) {
            return outOfMemory();
        }
        if (end != null && !end.hasRun()) {
            return ContainerErrors.explain(starting, container, end.reason(), end.message(), lasting());
        }
        Event hook = starting.event(container, "FailedPostStartHook", message -> true);
        if (hook != null && isOfLastRun(hook)) {
            return ContainerErrors.explain(starting, container, ContainerErrors.HOOK, hook.message(), lasting());
        }
        List<Probe> killers = Stream.of(Probe.Type.STARTUP, Probe.Type.LIVENESS)
                .map(type -> Probe.of(container, type))
                .filter(Objects::nonNull)
                .toList();
        for (Probe probe : killers) {
            Event kill = starting.event(
                    container,
                    "Killing",
                    message -> message.contains("failed " + probe.type().word() + " probe"));
            if ((kill != null && isOfLastRun(kill)) || (wasStopped() && isOfLastRun(probe.lastFailure(starting)))) {
                return killedBy(
                        probe,
                        "the kubelet keeps restarting " + name + ", which fails its " + probe.describe(starting.pod())
                                + probe.outcome(starting));
            }
        }
        for (Probe probe : killers) {
            if (wasStopped() && matches(probe)) {
                return killedBy(
                        probe,
                        name + " is stopped (exit code "
                                + Objects.requireNonNull(end).exitCode() + ") just when its "
                                + probe.describe(starting.pod()) + " would give up, so that probably fails");
            }
        }
        String exit = end == null
                ? " is in " + BACK_OFF
                : " keeps exiting with code " + end.exitCode() + meaning(end.exitCode());
        return new Explanation(
                        Code.CRASH_LOOP,
                        lasting(),
                        name
                                + exit
                                + NearMiss.unit(
                                        Resources.MEMORY, container.limits().get(Resources.MEMORY)))
                .because(starting.at(container, "image", name + " runs " + container.image()))
                .advise(
                        end != null && end.exitCode() == 0
                                ? "Keep its main process in the foreground. Work that is meant to end belongs in a Job or an init container."
                                : "Mend what the log of its last run names. berth reads no logs.")
                .advise(logs());
    }

    private Explanation killedBy(Probe probe, String headline) {
        return probe.explain(
                        starting, new Explanation(Code.PROBE_FAILING, lasting(), headline), status.terminated() == null)
                .advise("The probe gives it " + Words.duration(probe.patience()) + " to start. If it needs longer, "
                        + (probe.type() == Probe.Type.STARTUP ? "raise failureThreshold." : "add a startupProbe."));
    }

    private Explanation outOfMemory() {
        Quantity own = container.limits().get(Resources.MEMORY);
        Quantity shared = starting.pod().spec().podLevelLimits().get(Resources.MEMORY);
        if (own.isZero() && shared.isZero()) {
            return new Explanation(
                            Code.OUT_OF_MEMORY,
                            lasting(),
                            name + " is OOMKilled with no limit of its own, so node "
                                    + starting.pod().nodeName() + " ran out of memory")
                    .because(starting.at(
                            container,
                            "resources",
                            name + " requests " + container.requests().get(Resources.MEMORY)
                                    + " of memory, and has no limit"))
                    .advise("Request the memory that it really uses, so that it gets a node which has that much.")
                    .advise(logs());
        }
        Quantity limit = own.isZero() ? shared : own;
        String slip = NearMiss.unit(Resources.MEMORY, limit);
        Explanation found = new Explanation(
                        Code.OUT_OF_MEMORY,
                        lasting(),
                        name + " is OOMKilled at " + (own.isZero() ? "the pod's" : "its") + " memory limit of " + limit
                                + slip)
                .because(
                        own.isZero()
                                ? starting.source().at("resources.limits.memory", "limits the pod to " + limit)
                                : starting.at(container, "resources.limits.memory", "limits " + name + " to " + limit));
        Container written = starting.source().written().container(container.name());
        if (!own.isZero()
                && written != null
                && written.limits().get(Resources.MEMORY).isZero()) {
            starting.cluster()
                    .list(Kinds.LIMIT_RANGE, starting.pod().namespace())
                    .forEach(range -> found.because(
                            range.key(), "spec.limits", "may have set that limit, as the template states none"));
        }
        if (!own.isZero()) {
            String raised = slip.isEmpty()
                    ? limit.times(2).toString()
                    : limit.toString().replace("m", "Mi");
            found.facing(new Correction(
                    container.name(),
                    List.of("resources", "limits", Resources.MEMORY),
                    Json.of(raised),
                    Cost.COMPLETION,
                    "raise the memory limit of " + container.name() + " from " + limit + " to " + raised));
        }
        return found.advise("Raise the limit, or make the program use less: check its heap size, and whether it leaks.")
                .advise(logs())
                .warn("add nodes or free memory on this one: the limit holds however much the node has.");
    }

    private String logs() {
        return starting.logs(container, status.terminated() == null) + " shows the log of that run.";
    }

    private Status lasting() {
        ContainerStatus.Waiting waiting = status.waiting();
        Duration run = lastRun();
        // A container without a readiness probe is ready for a moment in each run, so the condition's time is no guide.
        boolean isRepeated = (recurs() || (status.restartCount() >= FEW_RESTARTS && (run == null || isShort(run))))
                && starting.inquiry().isOlder(starting.pod().startedAt(), Inquiry.GRACE);
        return isRepeated
                        || (waiting != null
                                && LONG_BACK_OFF.matcher(waiting.message()).find())
                ? Status.BLOCKED
                : starting.ofError();
    }

    /** Whether runs that take their time keep ending too: none has become ready, or there is one an hour. */
    private boolean recurs() {
        Instant unready = starting.since();
        boolean wasNeverReady = !starting.pod().isReady()
                && end != null
                && end.startedAt() != null
                && unready != null
                && unready.isBefore(end.startedAt());
        return (wasNeverReady
                        && status.restartCount() >= FEW_RESTARTS - 1
                        && starting.inquiry().isOlder(unready, StartingPod.NORMAL))
                || (status.restartCount() >= MANY_RESTARTS
                        && starting.pod().startedAt() != null
                        && !starting.inquiry()
                                .isOlder(starting.pod().startedAt(), LONG_RUN.multipliedBy(status.restartCount())));
    }

    /** For a container that is ready: whether it was OOMKilled lately, and restarts often. */
    boolean outgrowsItsMemory() {
        return end != null
                && end.reason().equals("OOMKilled")
                && recurs()
                && !starting.inquiry().isOlder(end.finishedAt(), LONG_RUN);
    }

    /** A program that handles the kubelet's signal exits with 0. */
    private boolean wasStopped() {
        return end != null && List.of(0, KILLED, TERMINATED).contains(end.exitCode());
    }

    private boolean isOfLastRun(@Nullable Event event) {
        return event != null
                && (end == null
                        || end.startedAt() == null
                        || !event.lastSeen().plus(StartingPod.NORMAL).isBefore(end.startedAt()));
    }

    /** Whether the last run took as long as the probe waits. One that ignores the signal gets its grace period too. */
    private boolean matches(Probe probe) {
        Duration run = lastRun();
        if (run == null || end == null) {
            return false;
        }
        long grace =
                end.exitCode() == KILLED ? starting.pod().specJson().integer("terminationGracePeriodSeconds", 30) : 0;
        return run.toSeconds() > 1
                && Math.abs(run.toSeconds() - grace - probe.patience().toSeconds())
                        <= probe.json().integer("periodSeconds", 10) + 1;
    }

    private @Nullable Duration lastRun() {
        // A container that never ran is said to have started in 1970.
        return end == null
                        || end.startedAt() == null
                        || end.finishedAt() == null
                        || end.startedAt().equals(Instant.EPOCH)
                ? null
                : Duration.between(end.startedAt(), end.finishedAt());
    }

    private static boolean isShort(Duration run) {
        return run.compareTo(StartingPod.NORMAL) < 0;
    }

    static String meaning(int exitCode) {
        return switch (exitCode) {
            case 0 -> ", though it is meant to keep running";
            case 126 -> " (a shell's code for a command that may not be run)";
            case 127 -> " (a shell's code for a command that is not found)";
            case 132 -> " (SIGILL: it needs instructions that this processor lacks)";
            case 134 -> " (SIGABRT: it aborts itself)";
            case KILLED -> " (SIGKILL: from a failed probe, or for lack of memory)";
            case 139 -> " (SIGSEGV: a segmentation fault)";
            case 255 -> " (also the runtime's code for a program that is built for another processor)";
            case TERMINATED -> " (SIGTERM: something tells it to stop)";
            default -> "";
        };
    }
}
