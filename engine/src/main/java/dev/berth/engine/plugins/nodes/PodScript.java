package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.model.Durations;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.engine.plugins.workloads.Numerals;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a simulated pod does once it has started. No container runs, so annotations say it. */
record PodScript(@Nullable Duration runTime, int exitCode, boolean becomesReady) {
    /** How long it runs, such as {@code 90s}, {@code 1h30m} or {@code 5} seconds. Without it, for ever. */
    static final String RUN_TIME = "berth/run-time";

    /** What its containers exit with; 0 unless stated. Stated alone, they exit at once. */
    static final String EXIT_CODE = "berth/exit-code";

    /** With {@code "true"}, it runs and is never ready. */
    static final String NEVER_READY = "berth/never-ready";

    private static final List<String> HOOK_MARKS = List.of("helm.sh/hook", "argocd.argoproj.io/hook");

    /** Throws {@link InvalidValueException} for an annotation that cannot be read. */
    static PodScript of(Cluster cluster, Pod pod) {
        Labels notes = pod.annotations();
        long code = notes.has(EXIT_CODE)
                ? Numerals.parse(notes.getOrEmpty(EXIT_CODE).strip(), -1)
                : 0;
        if (code < 0 || code > 255) {
            throw unreadable(pod, EXIT_CODE, "a number from 0 to 255");
        }
        String neverReady =
                Objects.requireNonNullElse(notes.get(NEVER_READY), "false").strip();
        if (!neverReady.equalsIgnoreCase("true") && !neverReady.equalsIgnoreCase("false")) {
            throw unreadable(pod, NEVER_READY, "true or false");
        }
        Workload job = Workloads.jobOf(cluster, pod);
        boolean isHook = Lists.any(
                HOOK_MARKS,
                mark -> notes.has(mark) || (job != null && job.annotations().has(mark)));
        Duration implied = notes.has(EXIT_CODE) || isHook ? Duration.ZERO : null;
        Duration runTime = notes.has(RUN_TIME) ? duration(pod) : implied;
        return new PodScript(runTime, (int) code, neverReady.equalsIgnoreCase("false"));
    }

    private static Duration duration(Pod pod) {
        Duration duration =
                Durations.parse(pod.annotations().getOrEmpty(RUN_TIME).strip());
        if (duration == null) {
            throw unreadable(pod, RUN_TIME, "a time such as 90s or 1h30m");
        }
        return duration;
    }

    private static InvalidValueException unreadable(Pod pod, String annotation, String wanted) {
        return new InvalidValueException("annotation " + annotation + " must be " + wanted + ", not \""
                + pod.annotations().get(annotation) + "\"");
    }
}
