package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.time.Duration;

public final class Deployment extends ReplicatedWorkload {
    public static final String HASH_LABEL = "pod-template-hash";
    public static final String REVISION_ANNOTATION = "deployment.kubernetes.io/revision";

    Deployment(JsonObject json) {
        super(Kinds.DEPLOYMENT, json);
    }

    public boolean isPaused() {
        return specJson().bool("paused");
    }

    public boolean recreates() {
        return specJson().object("strategy").string("type").equals("Recreate");
    }

    public IntOrPercent maxSurge() {
        return rollingBound("maxSurge");
    }

    public IntOrPercent maxUnavailable() {
        return rollingBound("maxUnavailable");
    }

    private IntOrPercent rollingBound(String field) {
        return IntOrPercent.from(specJson().at("strategy", "rollingUpdate"), field, IntOrPercent.percent(25));
    }

    /** Ten minutes for one that states none. */
    @Override
    public Duration progressDeadline() {
        int seconds = specJson().integer("progressDeadlineSeconds", Integer.MAX_VALUE);
        return Duration.ofSeconds(seconds == Integer.MAX_VALUE ? 600 : seconds);
    }

    @Override
    public boolean isPastDeadline() {
        Condition progress = condition("Progressing");
        return progress != null
                && progress.reason().equals("ProgressDeadlineExceeded")
                && observedGeneration() >= generation();
    }

    @Override
    public boolean countsAnnotations() {
        return true;
    }
}
