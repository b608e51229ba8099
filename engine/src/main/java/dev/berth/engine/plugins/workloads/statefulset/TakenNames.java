package dev.berth.engine.plugins.workloads.statefulset;

import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.MissingPodsExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.workload.Demand;
import org.jspecify.annotations.Nullable;

/** A pod that is not the StatefulSet's has the name of its next one. The controller retries, and records no event. */
public final class TakenNames implements MissingPodsExaminer {
    @Override
    public @Nullable Explanation notCreated(Inquiry inquiry, Demand demand) {
        if (!(demand.creator() instanceof StatefulSet set)
                || !(inquiry.cluster().get(demand.pod().key()) instanceof Pod other)
                || (other.isTerminating() && !inquiry.isOlder(other.deletionDeadline(), Inquiry.GRACE))) {
            return null;
        }
        Explanation found = Explanation.blocked(
                        Code.POD_NAME_TAKEN, "a pod that is not its own has the name " + other.name())
                .because(set.key(), "names its pods by their ordinals, and needs " + other.name() + " next");
        OwnerReference owner = other.controller();
        if (other.isTerminating()) {
            return found.because(other.key(), "metadata.deletionTimestamp", "was deleted, and is still there")
                    .advise("Find out what keeps it: berth why pod/" + other.name() + " -n " + other.namespace());
        }
        if (owner != null) {
            return found.because(
                            other.key(),
                            "metadata.ownerReferences",
                            "belongs to " + (owner.name().equals(set.name()) ? "another " : "") + owner.kind() + " "
                                    + owner.name())
                    .advise("Give the StatefulSet another name, or delete that pod if nothing needs it.");
        }
        return found.because(
                        other.key(),
                        "metadata.labels",
                        "does not match the StatefulSet's selector " + set.selector() + ", so it is not adopted")
                .advise(
                        "If it is the StatefulSet's, as after a deletion with --cascade=orphan, give it those labels. Otherwise delete it, or give the StatefulSet another name.");
    }
}
