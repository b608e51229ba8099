package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.plugins.autoscaling.Pool;
import org.jspecify.annotations.Nullable;

final class NodePool extends KubeObject {
    static final String LABEL = "karpenter.sh/nodepool";
    static final String TEMPLATE = "spec.template.spec";

    static final Kind<NodePool> KIND = Kind.global(Karpenter.API, "NodePool", NodePool.class, NodePool::new)
            .keeping(
                    "spec.weight spec.replicas spec.limits.* spec.template.metadata.labels.* status.resources.* status.conditions:Conditions "
                            + "spec.disruption.consolidateAfter spec.disruption.budgets.* "
                            + "status.conditions.observedGeneration status.conditions.lastTransitionTime "
                            + NodeClaim.keptOf(TEMPLATE));

    NodePool(JsonObject json) {
        super(KIND, json);
    }

    /** What its NodeClaims are made from. */
    ClaimSpec template() {
        return new ClaimSpec(specJson().at("template", "spec"));
    }

    /** A snapshot of an earlier berth has no more of it than its metadata, or hides its text. */
    boolean isLegible() {
        return specJson().has("template")
                && template().json().object("nodeClassRef").string("name").matches("[-.a-z0-9]+");
    }

    Labels nodeLabels() {
        return new Labels(specJson().at("template", "metadata", "labels"));
    }

    int weight() {
        return specJson().integer("weight", 0);
    }

    /** It keeps a number of nodes, whatever pods there are. */
    boolean neverConsolidates() {
        return specJson().object("disruption").string("consolidateAfter").equals("Never");
    }

    /** Whether a budget without a schedule lets no underused node go. */
    boolean sparesNoNode() {
        return specJson().object("disruption").objects("budgets").stream()
                .anyMatch(budget -> budget.string("nodes").matches("0+%?")
                        && !budget.has("schedule")
                        && (budget.strings("reasons").isEmpty()
                                || budget.strings("reasons").contains("Underutilized")));
    }

    boolean isStatic() {
        return specJson().has("replicas");
    }

    Resources limits() {
        return Resources.from(specJson().object("limits"));
    }

    Resources reportedUse() {
        return Resources.from(statusJson().object("resources"));
    }

    /** The condition, if it is False and about the spec as it is now. */
    @Nullable
    Condition failing(String type) {
        Condition condition = condition(type);
        return condition != null
                        && condition.status().equals("False")
                        && condition.json().number("observedGeneration", generation()) >= generation()
                ? condition
                : null;
    }

    static JsonObject using(JsonObject status, Resources capacity) {
        return status.with("resources", capacity.toJson())
                .with("nodes", capacity.get(Pool.NODES).value());
    }
}
