package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object that makes pods from a template. */
public abstract class Workload extends KubeObject {
    /** The condition that holds the refusal of its pods. */
    public static final String REPLICA_FAILURE = "ReplicaFailure";

    public static final String FAILED_DELETE = "FailedDelete";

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
        return updateStrategy().equals("OnDelete");
    }

    public final String updateStrategy() {
        return specJson().object("updateStrategy").string("type");
    }

    /** The bounds of a StatefulSet's or a DaemonSet's update. */
    public final JsonObject rollingUpdate() {
        return specJson().at("updateStrategy", "rollingUpdate");
    }

    /** Whether it has been told to make no pods for now, as only some kinds can be. */
    public boolean isSuspended() {
        return false;
    }

    public int readyPods() {
        return reported("readyReplicas");
    }

    /** How long a rollout may make no progress; null for a kind that sets no bound. */
    public @Nullable Duration progressDeadline() {
        return null;
    }

    /** Whether its controller has given up waiting for the present template. */
    public boolean isPastDeadline() {
        return false;
    }

    /** The Service that gives its pods their DNS names; most kinds have none. */
    public final String serviceName() {
        return specJson().string("serviceName");
    }

    /** How often a container may fail before its controller takes notice. */
    public int backoffLimit() {
        return 1;
    }

    /** Whether the API server makes up its selector, from its uid. */
    public boolean generatesSelector() {
        return false;
    }

    /** Whether a deletion that names no policy leaves its pods behind. */
    public boolean orphansByDefault() {
        return false;
    }

    /** Whether a change to its annotations is a new generation, since its controller copies them. */
    public boolean countsAnnotations() {
        return false;
    }

    /** The annotation in which the API server counts its templates; empty if it does not. */
    public String templateGenerationKey() {
        return "";
    }

    /** Whether its status says that its controller has yet to act on its spec. */
    public final boolean isBehind() {
        return statusJson().has("observedGeneration") && observedGeneration() < generation();
    }
}
