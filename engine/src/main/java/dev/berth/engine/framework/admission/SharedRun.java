package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets the replicas of a template share the steps of the chain that saw nothing in which they differ. That saves the
 * work, and leaves them with one spec in memory. The first step is the only one that may change the pod.
 */
final class SharedRun {
    private static final Function<JsonObject, AtomicReference<@Nullable Run>> BY_SPEC = spec -> new AtomicReference<>();

    /** Of a step that is not shared, all but that flag is unused. */
    private record Outcome(boolean isShared, KubeObject object, List<Refusal> refusals, List<String> warnings) {}

    /** Kept with a spec, and not changed from then on, so a race only repeats the work. */
    private record Run(
            ControlPlane plane, KubeObject given, List<AdmissionRequest.Read> reads, List<Outcome> outcomes) {
        boolean holdsFor(Cluster cluster, KubeObject pod) {
            return plane.equals(cluster.controlPlane())
                    && given.namespace().equals(pod.namespace())
                    && given.labels().json().equals(pod.labels().json())
                    && given.annotations().json().equals(pod.annotations().json())
                    && readsTheSame(cluster);
        }

        /** One that stopped after its first step goes on as a copy. */
        Run toGoOn() {
            return outcomes.size() > 1
                    ? this
                    : new Run(plane, given, new ArrayList<>(reads), new ArrayList<>(outcomes));
        }

        private boolean readsTheSame(Cluster cluster) {
            for (AdmissionRequest.Read read : reads) {
                if (!Objects.equals(read.query().apply(cluster), read.answer())) {
                    return false;
                }
            }
            return true;
        }
    }

    private final AdmissionRequest request;
    private final AtomicReference<@Nullable Run> kept;
    private final Run run;
    private int steps;

    SharedRun(Cluster cluster, AdmissionRequest request) {
        KubeObject given = request.object;
        this.request = request;
        this.kept = given instanceof Pod ? given.specJson().derive(BY_SPEC) : new AtomicReference<>();
        Run last = kept.get();
        this.run = last != null && last.holdsFor(cluster, given)
                ? last.toGoOn()
                : new Run(cluster.controlPlane(), given, new ArrayList<>(), new ArrayList<>());
    }

    void step(Consumer<AdmissionRequest> step) {
        int index = steps++;
        if (index == run.outcomes().size()) {
            run.outcomes().add(recorded(step));
            return;
        }
        Outcome outcome = run.outcomes().get(index);
        if (!outcome.isShared()) {
            step.accept(request);
            return;
        }
        if (index == 0) {
            request.replacePod(Kinds.POD.cast(outcome.object()));
        }
        if (!outcome.refusals().isEmpty() || !outcome.warnings().isEmpty()) {
            request.refusals.addAll(outcome.refusals());
            request.warnings.addAll(outcome.warnings());
        }
    }

    /** Keeps the run for the next replica, and says whether all of it will hold for that one. */
    boolean finish() {
        kept.set(run.outcomes().get(0).isShared() ? run : null);
        return !Lists.any(run.outcomes(), outcome -> !outcome.isShared());
    }

    private Outcome recorded(Consumer<AdmissionRequest> step) {
        int refusals = request.refusals.size();
        int warnings = request.warnings.size();
        request.isParticular = false;
        request.reads.clear();
        step.accept(request);
        if (!request.isParticular) {
            run.reads().addAll(request.reads);
        }
        return new Outcome(
                !request.isParticular,
                request.object,
                from(refusals, request.refusals),
                from(warnings, request.warnings));
    }

    private static <T> List<T> from(int first, List<T> all) {
        return List.copyOf(all.subList(first, all.size()));
    }
}
