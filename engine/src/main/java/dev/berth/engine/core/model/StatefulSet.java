package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;

public final class StatefulSet extends ReplicatedWorkload {
    public static final String REVISION_LABEL = "controller-revision-hash";

    StatefulSet(JsonObject json) {
        super(Kinds.STATEFUL_SET, json);
    }

    public boolean isOrdered() {
        return !specJson().string("podManagementPolicy").equals("Parallel");
    }

    public int partition() {
        return rollingUpdate().integer("partition", 0);
    }

    public int firstOrdinal() {
        return specJson().object("ordinals").integer("start", 0);
    }

    public String currentRevision() {
        return statusJson().string("currentRevision");
    }

    public String updateRevision() {
        return statusJson().string("updateRevision");
    }

    /** Whether a rolling update may take down more than one pod at a time. */
    public boolean statesMaxUnavailable() {
        return rollingUpdate().has("maxUnavailable");
    }

    public int maxUnavailable() {
        return Math.max(
                1,
                IntOrPercent.from(rollingUpdate(), "maxUnavailable", IntOrPercent.count(1))
                        .roundedDown(replicas()));
    }

    public boolean statesRollingUpdate() {
        return specJson().object("updateStrategy").has("rollingUpdate");
    }
}
