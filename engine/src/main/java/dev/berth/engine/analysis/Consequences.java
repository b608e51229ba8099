package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.diagnosis.PredictionExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Reads the outcome of a simulation. Plan, capacity, audit and guard all ask here, so they say the same of one state. */
record Consequences(Cluster before) {

    /** The diagnosis of these objects in a simulation's cluster, of which {@link #weighed} has yet to be asked. */
    static List<Finding> diagnosed(Cluster played, Collection<Key> objects) {
        return objects.isEmpty()
                ? List.of()
                : Diagnosis.of(Oversized.released(played, objects), objects).findings().stream()
                        .filter(finding -> objects.contains(finding.object()) && !Oversized.isArtefact(played, finding))
                        // A simulation starts no scheduled run, so one that is overdue says nothing.
                        .filter(finding -> finding.code() != Code.CONTROLLER_PENDING
                                || !Lifecycle.PERIODIC.isOf(
                                        played, finding.object().kind()))
                        .toList();
    }

    /** The finding without its virtual time, and as an unknown where something that is not simulated could end it. */
    Finding weighed(Cluster played, Finding finding) {
        return Elasticity.weigh(played, doubted(played, finding)).undated();
    }

    Finding doubted(Cluster played, Finding finding) {
        return PredictionExaminer.weighAll(before, played, finding);
    }

    /**
     * What the diagnosis found in an imagined state, told as a consequence of that. An unknown stays one.
     *
     * @param consequence what the object would do, such as {@code lose its pod}
     * @param trial what was simulated, such as {@code restart}
     * @param isImagined whether an object is in a state that only the trial gave it
     */
    static Explanation imagined(Finding found, Code code, String consequence, String trial, Predicate<Key> isImagined) {
        boolean isSure = found.status() == Status.BLOCKED;
        Explanation told = Explanation.of(
                        found.object(),
                        code,
                        isSure ? Status.RISK : Status.UNKNOWN,
                        (isSure ? "would " : "may ") + consequence)
                .why("in a simulated " + trial + ", " + found.headline());
        for (Cause cause : found.causes()) {
            told.because(
                    isImagined.test(cause.object())
                            ? new Cause(cause.object(), cause.field(), "(simulated) " + cause.detail())
                            : cause);
        }
        return told.on(found.nodes()).missing(found.missing());
    }
}
