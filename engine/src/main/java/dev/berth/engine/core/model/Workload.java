package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.util.List;

/** An object that makes pods from a template. */
public abstract class Workload extends KubeObject {
    /** The condition that holds the refusal of its pods. */
    public static final String REPLICA_FAILURE = "ReplicaFailure";

    protected Workload(Kind<?> kind, JsonObject json) {
        super(kind, json);
    }

    public PodTemplate template() {
        return new PodTemplate(specJson().object("template"));
    }

    /** Where the template is, for pointing at one of its fields. */
    public String templateField() {
        return "spec.template";
    }

    public final List<String> templatePath() {
        return List.of(templateField().split("\\.", -1));
    }

    /** The claims that it makes for each replica; most kinds have none. */
    public final List<JsonObject> claimTemplates() {
        return specJson().objects("volumeClaimTemplates");
    }

    public final LabelSelector selector() {
        return LabelSelector.from(specJson().objectOrNull("selector"));
    }

    /** Whether it has ended for good, as only some kinds do. */
    public boolean isFinished() {
        return false;
    }

    public final int minReadySeconds() {
        return specJson().integer("minReadySeconds", 0);
    }

    public final long observedGeneration() {
        return statusJson().number("observedGeneration", 0);
    }

    /** A counter of its status, such as {@code readyReplicas}. */
    public final int reported(String counter) {
        return statusJson().integer(counter, 0);
    }

    public int revisionHistoryLimit() {
        return specJson().integer("revisionHistoryLimit", 10);
    }

    /** Whether it replaces a pod only once somebody has deleted that. */
    public final boolean updatesOnDelete() {
        return specJson().object("updateStrategy").string("type").equals("OnDelete");
    }

    /** The bounds of a StatefulSet's or a DaemonSet's update. */
    public final JsonObject rollingUpdate() {
        return specJson().at("updateStrategy", "rollingUpdate");
    }
}
