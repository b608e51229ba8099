package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** A PodDisruptionBudget. */
public final class PodDisruptionBudget extends KubeObject implements PodSelector {

    PodDisruptionBudget(JsonObject json) {
        super(Kinds.DISRUPTION_BUDGET, json);
    }

    @Override
    public LabelSelector selector() {
        return LabelSelector.from(specJson().objectOrNull("selector"));
    }

    public @Nullable IntOrPercent minAvailable() {
        return bound("minAvailable");
    }

    public @Nullable IntOrPercent maxUnavailable() {
        return bound("maxUnavailable");
    }

    public int disruptionsAllowed() {
        return statusJson().integer("disruptionsAllowed", 0);
    }

    private @Nullable IntOrPercent bound(String field) {
        return specJson().has(field) ? IntOrPercent.from(specJson(), field, IntOrPercent.count(0)) : null;
    }

    public int desiredHealthy() {
        return statusJson().integer("desiredHealthy", 0);
    }

    public int currentHealthy() {
        return statusJson().integer("currentHealthy", 0);
    }

    public int expectedPods() {
        return statusJson().integer("expectedPods", 0);
    }

    public boolean alwaysEvictsUnhealthyPods() {
        return specJson().string("unhealthyPodEvictionPolicy").equals("AlwaysAllow");
    }

    /** Whether it would allow no eviction even with all of its pods ready. */
    public boolean sparesNone() {
        return desiredHealthy() >= expectedPods();
    }

    /** Whether its controller reports that it cannot work the budget out. */
    public boolean hasFailed() {
        Condition allowed = condition("DisruptionAllowed");
        return allowed != null && allowed.reason().equals("SyncFailed");
    }
}
