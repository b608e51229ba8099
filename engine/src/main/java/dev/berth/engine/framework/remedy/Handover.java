package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Owners;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change that berth can play, but for which it cannot give the user commands: why not, and what to do instead. */
record Handover(String doubt, Step.Manual step) {
    /** Null if the commands that were played will do. */
    static @Nullable Handover of(Cluster cluster, KubeObject stored, List<Edit> edits, boolean inPlace) {
        Key top = Owners.topOf(cluster, stored);
        String name = Words.named(stored.key());
        String changes = String.join("; ", edits.stream().map(Edit::describe).toList());
        if (!top.equals(stored.key()) && !Lifecycle.PERIODIC.isOf(cluster, top.kind())) {
            return new Handover(
                    "berth cannot edit " + Words.named(top) + ", from which " + name + " is made.",
                    new Step.Manual("Change " + Words.named(top) + " so that, in what it makes, this is done: "
                            + changes + "."));
        }
        if (inPlace || !Redaction.isRedacted(stored)) {
            return null;
        }
        EditRules rules = EditRules.of(cluster, stored);
        String how = rules != null && rules.orphansPods()
                ? " with --cascade=orphan, and its Pending pods and never-bound claims,"
                : "";
        return new Handover(
                "The snapshot hides values of " + name + ", so it cannot be re-created from there.",
                new Step.Manual("In your manifest of " + name + ": " + changes + ". Then delete it" + how
                        + " and apply the manifest."));
    }
}
