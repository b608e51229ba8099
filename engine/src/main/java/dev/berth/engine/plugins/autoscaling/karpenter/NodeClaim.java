package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.finding.Words;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Karpenter's request for one machine. */
final class NodeClaim extends KubeObject {
    static final Kind<NodeClaim> KIND = Kind.global(Karpenter.API, "NodeClaim", NodeClaim.class, NodeClaim::new)
            .keeping(
                    "spec.resources.requests.* status.nodeName status.capacity.* status.allocatable.* status.conditions:Conditions "
                            + "status.conditions.lastTransitionTime " + keptOf("spec"));

    NodeClaim(JsonObject json) {
        super(KIND, json);
    }

    static String keptOf(String spec) {
        return Stream.of(
                        ("requirements.key requirements.operator requirements.values requirements.minValues taints.key taints.value taints.effect"
                                        + " startupTaints.key startupTaints.value startupTaints.effect nodeClassRef.group nodeClassRef.apiVersion nodeClassRef.kind nodeClassRef.name")
                                .split(" "))
                .map(path -> spec + "." + path)
                .collect(Collectors.joining(" "));
    }

    ClaimSpec spec() {
        return new ClaimSpec(specJson());
    }

    String pool() {
        return labels().getOrEmpty(NodePool.LABEL);
    }

    /** Empty until its node has registered. */
    String nodeName() {
        return statusJson().string("nodeName");
    }

    Resources capacity() {
        return Resources.from(statusJson().object("capacity"));
    }

    /** Until it is launched, what it asks for. */
    Resources allocatable() {
        return Resources.from(
                statusJson().has("allocatable")
                        ? statusJson().object("allocatable")
                        : specJson().at("resources", "requests"));
    }

    /** The condition in which the cloud's refusal is told. */
    @Nullable
    Condition launchError() {
        Condition launched = condition("Launched");
        return launched == null
                        || launched.isTrue()
                        || launched.message().isEmpty()
                        || launched.reason().equals("AwaitingReconciliation")
                ? null
                : launched;
    }

    /** The step that it has yet to take, with Karpenter's words for it. */
    String state() {
        if (!is("Launched")) {
            return "is not launched yet";
        }
        Condition initialized = condition("Initialized");
        if (nodeName().isEmpty()) {
            return "is launched, but its node has not registered";
        }
        return "has the node " + nodeName() + ", which is not initialized"
                + (initialized == null || initialized.message().isEmpty()
                        ? ""
                        : ": " + Words.quote(initialized.message()));
    }
}
