package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.LabelSelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

final class ClusterQueue extends QuotaOwner {
    static final Kind<ClusterQueue> KIND = Kind.global(
                    Kueue.API, "ClusterQueue", ClusterQueue.class, ClusterQueue::new, "cq")
            .keeping(KEPT
                    + "spec.cohort spec.cohortName spec.namespaceSelector:Selector spec.queueingStrategy spec.stopPolicy "
                    + "spec.flavorFungibility.whenCanBorrow spec.preemption.withinClusterQueue spec.preemption.reclaimWithinCohort "
                    + "spec.admissionChecks spec.admissionChecksStrategy.admissionChecks.name spec.admissionChecksStrategy.admissionChecks.onFlavors "
                    + "spec.admissionScope.admissionMode status.reservingWorkloads status.pendingWorkloads");

    ClusterQueue(JsonObject json) {
        super(KIND, json);
    }

    /** The field is {@code cohort} in v1beta1. */
    @Override
    String cohort() {
        return specJson().string("cohortName", specJson().string("cohort"));
    }

    LabelSelector namespaceSelector() {
        return LabelSelector.from(specJson().objectOrNull("namespaceSelector"));
    }

    /** Whether a workload that does not fit keeps all later ones waiting. */
    boolean isStrict() {
        return specJson().string("queueingStrategy").equals("StrictFIFO");
    }

    boolean avoidsBorrowing() {
        return specJson().object("flavorFungibility").string("whenCanBorrow").equals("TryNextFlavor");
    }

    /** Never, or which of its own workloads a waiting one may preempt. */
    String preemptsWithin() {
        return specJson().object("preemption").string("withinClusterQueue", Kueue.NEVER);
    }

    /** Never, or which of the workloads that borrow in its cohort a waiting one may preempt. */
    String reclaims() {
        return specJson().object("preemption").string("reclaimWithinCohort", Kueue.NEVER);
    }

    boolean ordersByUsage() {
        return specJson().object("admissionScope").string("admissionMode").startsWith("UsageBased");
    }

    List<String> checksOn(Collection<String> flavors) {
        List<String> checks = new ArrayList<>(specJson().strings("admissionChecks"));
        for (JsonObject rule : specJson().object("admissionChecksStrategy").objects("admissionChecks")) {
            if (rule.strings("onFlavors").isEmpty() || !Collections.disjoint(rule.strings("onFlavors"), flavors)) {
                checks.add(rule.string("name"));
            }
        }
        return checks;
    }

    List<String> resources() {
        return groups().stream().flatMap(group -> group.resources().stream()).toList();
    }

    List<String> flavors() {
        return groups().stream().flatMap(group -> group.flavors().stream()).toList();
    }

    boolean reportsWorkloads() {
        return statusJson().integer("reservingWorkloads", 0) + statusJson().integer("pendingWorkloads", 0) > 0;
    }
}
