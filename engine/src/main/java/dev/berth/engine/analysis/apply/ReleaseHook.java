package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Written;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object that is made for one moment of a release, and waited for if it is a Job or a pod.
 *
 * @param deleted when the tool deletes it
 */
record ReleaseHook(KubeObject manifest, Set<Moment> deleted) {
    enum Moment {
        BEFORE_CREATION("beforehookcreation"),
        ON_SUCCESS("hooksucceeded"),
        ON_FAILURE("hookfailed");

        /** Helm writes it with hyphens, and Argo CD with capitals. */
        private final String policy;

        Moment(String policy) {
            this.policy = policy;
        }
    }

    static ReleaseHook of(KubeObject manifest, List<String> policies) {
        Set<Moment> moments = EnumSet.noneOf(Moment.class);
        for (Moment moment : Moment.values()) {
            if (policies.isEmpty()
                    ? moment == Moment.BEFORE_CREATION
                    : policies.stream()
                            .anyMatch(policy -> policy.replace("-", "").equalsIgnoreCase(moment.policy))) {
                moments.add(moment);
            }
        }
        return new ReleaseHook(manifest, manifest.kind().name().equals(InstallOrder.DEFINITION) ? Set.of() : moments);
    }

    /** A weight or a wave. What is not a number counts as 0. */
    static int number(KubeObject object, String annotation) {
        String text = object.annotations().getOrEmpty(annotation);
        return text.matches("[+-]?\\d{1,9}") ? Integer.parseInt(text) : 0;
    }

    /** The hook as it was made, with its generated name; null if it could not be. */
    @Nullable
    ReleaseHook start(Applying run, Merge merge) {
        if (deleted.contains(Moment.BEFORE_CREATION)
                && !run.clear(manifest.key(), "as a hook it must go before it is made again")) {
            run.count(Applying.Result.REFUSED);
            return null;
        }
        Written written = run.write(manifest, merge);
        if (written == null) {
            return null;
        }
        run.count(Applying.Result.HOOKS);
        return new ReleaseHook(written.object(), deleted);
    }

    /** Waits for it. One that is only in doubt, as where an autoscaler may add a node, is taken to finish. */
    boolean finishes(Applying run) {
        if (!Lifecycle.FINITE.isOf(run.cluster(), manifest.kind()) && !(manifest instanceof Pod)) {
            return true;
        }
        List<KubeObject> products = run.productsOf(manifest);
        if (!run.stage().rest()) {
            return false;
        }
        Key key = manifest.key();
        KubeObject now = run.cluster().get(key);
        if (now == null
                || now.is("Complete")
                || (now instanceof Pod pod && pod.phase().equals("Succeeded"))) {
            run.assumeMade(products, manifest);
            return true;
        }
        List<Finding> stuck = run.stage().diagnose(List.of(key));
        boolean isBlocked = stuck.stream().anyMatch(Finding::isBlocked);
        boolean hasEnded = now.is("Failed")
                || (now instanceof Pod pod && pod.isFinished())
                || (now instanceof Workload job && job.isSuspended());
        boolean fails = isBlocked || hasEnded;
        if (deleted.contains(fails ? Moment.ON_FAILURE : Moment.ON_SUCCESS)) {
            // It will be gone when the plan looks.
            stuck.forEach(run.rejections()::add);
        }
        if (isBlocked) {
            run.warn("The release would fail at its hook, " + Words.named(key) + ", which never finishes.");
        } else if (hasEnded) {
            run.rejections()
                    .add(Rejections.blocked(key, "is a hook, and would not succeed")
                            .because(key, "fails or is suspended, and the release waits for its success"));
        }
        return !fails;
    }

    void deleteIf(Moment moment, Applying run) {
        if (deleted.contains(moment)) {
            run.delete(manifest.key());
        }
    }
}
