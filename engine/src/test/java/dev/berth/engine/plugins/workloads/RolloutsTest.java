package dev.berth.engine.plugins.workloads;

import static dev.berth.engine.testing.Stage.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.workloads.statefulset.StatefulSetPlan;
import dev.berth.engine.testing.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment  | replicas: 4                                                              | 3 | 5
            Deployment  | replicas: 4, strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}} | 4 | 6
            Deployment  | replicas: 4, strategy: {type: Recreate}                                  | 0 | 4
            Deployment  | replicas: 4, minReadySeconds: 20                                         | 3 | 5
            StatefulSet | replicas: 4                                                              | 3 | 4
            StatefulSet | replicas: 4, podManagementPolicy: Parallel                               | 3 | 4
            DaemonSet   | updateStrategy: {rollingUpdate: {maxUnavailable: 2}}                     | 2 | 4
            DaemonSet   | updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}        | 4 | 5
            """)
    void anUpdateKeepsToItsBoundsAndCanBeUndone(String kind, String spec, int leastReady, int mostActive) {
        Stage stage = Stage.withNodes(4).apply(workload(Kinds.of("apps/v1", kind, true), spec, "", ""));
        List<Long> ready = new ArrayList<>();
        List<Long> active = new ArrayList<>();
        stage.simulation.onChange(change -> {
            ready.add(stage.pods().stream()
                    .filter(pod -> pod.isActive() && pod.isReady())
                    .count());
            active.add(stage.pods().stream().filter(Pod::isActive).count());
        });
        assertThat(images(stage.kubectl("set image " + kind + "/app app=app:2")
                        .kubectl("rollout status " + kind + "/app")))
                .containsOnly("app:2")
                .hasSize(4);
        assertThat(Collections.min(ready)).isEqualTo(leastReady);
        assertThat(Collections.max(active)).isEqualTo(mostActive);
        assertThat(images(stage.kubectl("rollout undo " + kind + "/app")))
                .containsOnly("app:1")
                .hasSize(4);
    }

    @Test
    void aStuckRolloutScalesInProportionAndTimesOut() {
        String strategy = "strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 2}}";
        Stage stage = Stage.withNodes(5)
                .apply(workload(Kinds.DEPLOYMENT, "replicas: 10, " + strategy, "", ""))
                .apply(workload(Kinds.DEPLOYMENT, "replicas: 10, " + strategy, "berth/never-ready: 'true'", ""));
        assertThat(stage.cluster().list(Kinds.REPLICA_SET))
                .extracting(ReplicaSet::replicas)
                .containsExactlyInAnyOrder(8, 5);
        assertThat(stage.app(Kinds.DEPLOYMENT).conditions())
                .extracting(Condition::reason)
                .contains("ProgressDeadlineExceeded");
        List<Integer> sizes = new ArrayList<>();
        stage.simulation.onChange(change -> {
            if (change.after() instanceof ReplicaSet set && change.alters(Kinds.REPLICA_SET, ReplicaSet::replicas)) {
                sizes.add(set.replicas());
            }
        });
        stage.kubectl("scale deploy/app --replicas=15");
        assertThat(sizes).containsExactly(11, 7);
    }

    @Test
    void aPausedDeploymentScalesButDoesNotRoll() {
        Stage stage =
                Stage.withNodes(1).apply(workload(Kinds.DEPLOYMENT, "", "", "")).kubectl("rollout pause deploy/app");
        assertThat(images(stage.kubectl("set image deploy/app app=app:2").kubectl("scale deploy/app --replicas=2")))
                .containsExactly("app:1", "app:1");
        assertThat(images(stage.kubectl("rollout resume deploy/app"))).containsExactly("app:2", "app:2");
        assertThatThrownBy(() -> stage.send("rollout resume deploy/app")).hasMessageEndingWith("is not paused");
    }

    @Test
    void ordinalsBelowThePartitionComeBackOnTheOldTemplateEvenWithoutRevisions() {
        Stage stage = Stage.withNodes(1)
                .apply(workload(
                        Kinds.STATEFUL_SET, "replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}", "", ""))
                .kubectl("set image sts/app app=app:2");
        Stage loaded = new Stage(Simulation.of(stage.dumpWithout(Kinds.CONTROLLER_REVISION)));
        for (Stage each : List.of(stage, loaded)) {
            assertThat(images(each.kubectl("delete pod app-0"))).containsExactly("app:1", "app:1", "app:2");
        }
    }

    @Test
    void aCorrectedTemplateDoesNotReplaceTheOrdinalThatHoldsTheSet() {
        Stage stage = Stage.withNodes(1)
                .apply(workload(Kinds.STATEFUL_SET, "replicas: 2", "", "nodeSelector: {pool: none}"))
                .apply(workload(Kinds.STATEFUL_SET, "replicas: 2", "", ""));
        assertThat(new StatefulSetPlan(stage.cluster(), stage.app(Kinds.STATEFUL_SET)).hold())
                .isEqualTo(new StatefulSetPlan.Hold(stage.pods().get(0), StatefulSetPlan.Held.CREATION));
        assertThat(stage.kubectl("delete pod app-0").pods()).hasSize(2).allMatch(Pod::isReady);
    }

    @Test
    void scalingDownTakesPendingPodsAndThenCheapOnes() {
        Stage stage = Stage.withNodes(1).apply(workload(Kinds.REPLICA_SET, "replicas: 6", "", ""));
        String dear = stage.pods().stream().filter(Pod::isReady).toList().get(1).name();
        stage.kubectl("annotate pod " + dear + " controller.kubernetes.io/pod-deletion-cost=5");
        assertThat(stage.kubectl("scale rs/app --replicas=1").pods())
                .extracting(Pod::name)
                .containsExactly(dear);
    }

    @Test
    void aPodThatLosesItsLabelIsReleasedAndReplaced() {
        Stage stage = Stage.withNodes(1)
                .apply(workload(Kinds.REPLICA_SET, "", "", ""))
                .kubectl("label pods --all app-");
        assertThat(stage.pods()).extracting(pod -> pod.owners().size()).containsExactlyInAnyOrder(0, 1);
    }

    private static List<String> images(Stage stage) {
        return stage.pods().stream()
                .map(pod -> pod.spec().allContainers().get(0).image())
                .toList();
    }
}
