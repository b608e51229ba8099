package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;

public final class DaemonSet extends Workload {
    public static final String TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

    DaemonSet(JsonObject json) {
        super(Kinds.DAEMON_SET, json);
    }

    @Override
    public int readyPods() {
        return reported("numberReady");
    }

    @Override
    public String templateGenerationKey() {
        return TEMPLATE_GENERATION;
    }
}
