package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.real;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaBoundsTest {
    private static final Key WEB = Kinds.DEPLOYMENT.key("default", "web");

    private static KubeObject autoscaler(int fewest, int most) {
        return manifest(
                Kinds.AUTOSCALER,
                "web",
                "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: %d, maxReplicas: %d}"
                        .formatted(fewest, most));
    }

    private static Plan plan(Cluster cluster, WhatIf step) {
        return Planner.plan(cluster, List.of(state -> step), false, Workers.ONE);
    }

    @Test
    void aMinimumThatDoesNotFitBlocks() {
        Plan plan = plan(
                real(node("a", 4, "")),
                new WhatIf.Apply(Delivery.of("chart", List.of(deployment("web", 1, ""), autoscaler(5, 9)))));
        assertThat(briefly(plan.report().findings())).containsExactly("blocked insufficient-resources web");
        assertThat(plan.report().notes())
                .contains(
                        "Deployment default/web ends with 5 replicas, the fewest that HorizontalPodAutoscaler web allows.");
    }

    @ParameterizedTest
    @CsvSource({"1, 3, 1", "4, 4, 3", "7, 5, 3", "0, 0, 0"})
    void aCountOutOfBoundsHoldsOnlyForAMoment(int asked, int ready, int lowest) {
        Cluster cluster = real(node("a", 8, ""), deployment("web", 3, ""), autoscaler(3, 5));
        Plan.WorkloadChange web =
                plan(cluster, new WhatIf.Scale(WEB, asked)).workloads().get(0);
        assertThat(List.of(web.ready(), web.lowestReady())).containsExactly(ready, lowest);
    }

    @Test
    void capacityLooksPastTheMaximum() {
        Cluster cluster = real(node("a", 8, ""), deployment("web", 2, ""), autoscaler(2, 3));
        assertThat(CapacitySearch.of(
                        cluster, List.of(), List.of(cluster.get(WEB)), new CapacitySearch.Question(null, null)))
                .extracting(Capacity::most)
                .containsExactly(8);
    }
}
