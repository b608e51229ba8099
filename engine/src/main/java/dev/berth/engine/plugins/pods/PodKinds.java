package dev.berth.engine.plugins.pods;

import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.validation.PodRules;
import dev.berth.engine.framework.admission.validation.PodUpdateRules;

/** Pods, and the events about them and all else. */
public final class PodKinds {
    public static final KindSpec<Pod> POD = KindSpec.of(Kinds.POD, Absence.TRACELESS)
            .validation(PodRules::checkPod)
            .specUpdateValidation(PodUpdateRules::check);

    /** Only the events about claims bear on guard's verdicts: they are a provisioner's signs of life. */
    public static final KindSpec<Event> EVENT =
            KindSpec.of(Kinds.EVENT, Absence.TRACED).mirroring("involvedObject.kind=" + Kinds.CLAIM.name());

    private PodKinds() {}
}
