package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;

public final class Job extends Workload {

    Job(JsonObject json) {
        super(Kinds.JOB, json);
    }

    public int parallelism() {
        return specJson().integer("parallelism", 1);
    }

    @Override
    public boolean isSuspended() {
        return specJson().bool("suspend");
    }

    @Override
    public boolean isFinished() {
        return is("Complete") || is("Failed");
    }

    /** Where none is stated, one for each pod that runs at once. */
    public int completions() {
        return specJson().integer("completions", parallelism());
    }

    public boolean hasManualSelector() {
        return specJson().bool("manualSelector");
    }

    public boolean countsFailuresPerIndex() {
        return specJson().has("backoffLimitPerIndex");
    }

    @Override
    public int backoffLimit() {
        return specJson().integer("backoffLimit", countsFailuresPerIndex() ? Integer.MAX_VALUE : 6);
    }

    @Override
    public boolean generatesSelector() {
        return !hasManualSelector();
    }

    @Override
    public boolean orphansByDefault() {
        return true;
    }
}
