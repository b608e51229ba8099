package dev.berth.engine.framework.admission;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.validation.Validation;
import java.util.function.Consumer;

/**
 * The API server's chain for a new object: defaults, the mutating plugins, the kind's own preparation, validation,
 * the validating plugins, and quota last.
 */
public final class Admission {
    private Admission() {}

    /**
     * Judges the creation of an object, whether or not one of its name exists. No refusal rests on a kind that the
     * cluster's coverage does not know.
     */
    public static Review review(Cluster cluster, KubeObject sent) {
        AdmissionRequest request =
                new AdmissionRequest(cluster, null, cluster.controlPlane().view(sent), "");
        KindSpec<?> spec = KindSpec.in(cluster.controlPlane(), request.object.kind());
        SharedRun run = new SharedRun(cluster, request);
        run.step(unused -> fillIn(cluster, request));
        if (request.object instanceof Pod pod) {
            request.object = NewPods.stamped(pod, cluster.now());
        }
        request.invalid(Validation.ofMetadata(cluster.controlPlane().gates(), request.object));
        run.step(unused -> {
            request.invalid(Validation.ofContent(cluster.controlPlane().gates(), request.object, spec::validate));
            Validation.warnings(cluster.controlPlane().gates(), request.object).forEach(request::warn);
        });
        validate(cluster, request, run::step);
        return request.review(request.object, run.finish());
    }

    /** The pod's spec as {@link #review} leaves it, for a caller that does not ask whether it is admitted. */
    public static PodSpec filledIn(Cluster cluster, Pod sent) {
        AdmissionRequest request = new AdmissionRequest(cluster, null, sent, "");
        SharedRun run = new SharedRun(cluster, request);
        run.step(unused -> fillIn(cluster, request));
        run.finish();
        return Kinds.POD.cast(request.object).spec();
    }

    private static void fillIn(Cluster cluster, AdmissionRequest request) {
        KubeObject known = ReleaseFields.stripped(cluster, request.object);
        request.object = Defaults.apply(
                cluster.controlPlane(), known instanceof Pod ? known : NewObjects.prepare(cluster, known));
        mutate(cluster, request);
        if (request.object instanceof Pod pod) {
            request.object = NewPods.prepare(pod, cluster.controlPlane().gates());
        }
    }

    static void mutate(Cluster cluster, AdmissionRequest request) {
        cluster.plugins(AdmissionPlugin.class).forEach(plugin -> plugin.mutate(request));
    }

    static void validate(Cluster cluster, AdmissionRequest request, Consumer<Consumer<AdmissionRequest>> steps) {
        for (AdmissionPlugin plugin : cluster.plugins(AdmissionPlugin.class)) {
            if (!(plugin instanceof UsageLimiter)) {
                steps.accept(plugin::validate);
            }
        }
        cluster.plugins(UsageLimiter.class).forEach(limiter -> limiter.validate(request));
    }
}
