package dev.berth.engine.framework.diagnosis;

import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.plugins.autoscaling.Autoscalers;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoscalersTest {
    private final Scene full = Scene.of(node("n1", 1, ""), deployment("web", 3, ""));

    @ParameterizedTest
    @CsvSource({"cluster-autoscaler, TriggeredScaleUp, Cluster Autoscaler", "karpenter, Nominated, Karpenter"})
    void aPromisedNodeIsAwaitedUntilItIsOverdue(String reporter, String reason, String name) {
        Scene promised = pendingPodIsTold(reporter, reason, "node on its way");
        promised.later(Duration.ofMinutes(3))
                .shows("waiting scale-up-pending web", name + " is adding a node", "(observed)", "node on its way");
        promised.later(Duration.ofMinutes(20))
                .shows("blocked insufficient-resources web", "the node that " + name + " promised is overdue");
    }

    @ParameterizedTest
    @CsvSource({
        "cluster-autoscaler, NotTriggerScaleUp, 1 max node group size reached",
        "cluster-autoscaler, FailedScaleUp, GCE quota exceeded",
        "karpenter, FailedScheduling, all available instance types exceed limits for nodepool default"
    })
    void aRefusalJoinsTheCauses(String reporter, String reason, String message) {
        pendingPodIsTold(reporter, reason, message)
                .shows("blocked insufficient-resources web", "adds no node for it", message, "needs 1 cpu");
    }

    @Test
    void theSchedulersOwnFailureIsNoAutoscalersWord() {
        Finding finding = Diagnosis.of(pendingPodIsTold("default-scheduler", "FailedScheduling", "0/1 nodes")
                        .cluster())
                .findings()
                .get(0);
        assertThat(Scene.text(finding)).doesNotContain("Karpenter");
    }

    @Test
    void showsByItsNodesLabels() {
        assertThat(Autoscalers.in(full.cluster()).names()).isEmpty();
        Scene scene = full.edit(Kinds.NODE, "n1", "metadata: {labels: {karpenter.sh/nodepool: default}}");
        assertThat(Autoscalers.in(scene.cluster()).names()).containsExactly("Karpenter");
        scene.shows("blocked insufficient-resources web", "Karpenter runs in this cluster, and no word from it");
    }

    private Scene pendingPodIsTold(String reporter, String reason, String message) {
        return full.event(Kinds.POD, full.cluster().podsWithoutNode().get(0).name(), reporter, reason, message);
    }
}
