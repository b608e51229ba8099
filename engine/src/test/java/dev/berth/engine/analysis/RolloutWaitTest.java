package dev.berth.engine.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import dev.berth.engine.testing.Stage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RolloutWaitTest {
    private static final Key DEPLOYMENT = Kinds.DEPLOYMENT.key("default", "app");
    private static final Key SET = Kinds.STATEFUL_SET.key("default", "app");
    private static final Key JOB = Kinds.JOB.key("default", "app");
    private static final String CRASHES = "berth/exit-code: '1'";
    private static final String SLOW = "berth/never-ready: 'true'";

    private final Stage stage = Stage.withNodes(1);

    @Test
    void isReadyOnlyOnceTheClusterReportsTheCurrentGeneration() {
        stage.apply(Stage.workload(Kinds.DEPLOYMENT, "replicas: 2", "", ""));
        assertThat(look(DEPLOYMENT).isReady()).isTrue();

        write(Stage.workload(Kinds.DEPLOYMENT, "replicas: 2", "version: new", ""));
        assertThat(look(DEPLOYMENT).progress().get(0).state()).endsWith("generation 2");
        stage.simulation.react();
        assertThat(look(DEPLOYMENT).progress().get(0).state())
                .isEqualTo("has 1 of 2 pods up to date, 2 old and 2 available");
        assertThat(secondsToGiveUp(DEPLOYMENT)).isEmpty();

        stage.settle();
        assertThat(look(DEPLOYMENT).isReady()).isTrue();
    }

    @Test
    void aStatefulSetIsReadyUpToItsPartitionButNotWhileItAwaitsDeletions() {
        stage.apply(Stage.workload(
                Kinds.STATEFUL_SET, "replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}", "", ""));
        stage.kubectl("set image statefulset/app app=app:2");
        assertThat(look(SET).progress().get(0).state()).endsWith("lets 1 be updated");
        assertThat(look(SET).isReady()).isTrue();

        stage.kubectl(
                "patch statefulset/app -p {\"spec\":{\"updateStrategy\":{\"type\":\"OnDelete\",\"rollingUpdate\":null}}}");
        assertThat(look(SET).isReady()).isFalse();
        assertThat(look(SET).progress().get(0).state()).contains("OnDelete");
    }

    @Test
    void givesUpOnAQuotaAtOnce() {
        stage.apply(Sketch.quota("pods: '1'"));
        start(Stage.workload(Kinds.DEPLOYMENT, "replicas: 2", "", ""));
        assertThat(secondsToGiveUp(DEPLOYMENT)).hasValue(1);
    }

    @Test
    void waitsForAQuotaThatARunningJobHolds() {
        stage.apply(Sketch.quota("pods: '2'")).apply(Stage.workload(Kinds.JOB, "", "", ""));
        start(Sketch.deployment("web", 2, ""));
        Key web = Kinds.DEPLOYMENT.key("default", "web");
        assertThat(look(web).findingsOf(web)).anyMatch(Finding::isBlocked);
        assertThat(secondsToGiveUp(web)).isEmpty();
    }

    @Test
    void waitsForAJobThatGetsItsPodsOneAfterAnother() {
        stage.apply(Sketch.quota("pods: '1'"));
        start(Stage.workload(Kinds.JOB, "parallelism: 3, completions: 3", "", ""));
        assertThat(secondsToGiveUp(JOB)).isEmpty();
    }

    @Test
    void waitsForRoomThatAnotherWorkloadIsAboutToGiveBack() {
        stage.apply(Sketch.deployment("other", 4, ""));
        start(Stage.workload(Kinds.DEPLOYMENT, "", "", ""));
        assertThat(secondsToGiveUp(DEPLOYMENT)).hasValue(15);
        write(Sketch.deployment("other", 1, ""));
        assertThat(look(DEPLOYMENT).findingsOf(DEPLOYMENT)).anyMatch(Finding::isBlocked);
        assertThat(secondsToGiveUp(DEPLOYMENT)).isEmpty();
    }

    @Test
    void givesAnAutoscalerWhosePoolsAreUnreadTimeToPromiseANode() {
        stage.apply(Sketch.deployment("cluster-autoscaler", 4, ""));
        start(Stage.workload(Kinds.DEPLOYMENT, "", "", ""));
        assertThat(secondsToGiveUp(DEPLOYMENT)).hasValue(120);
    }

    @Test
    void givesAnAccountAndASecretTimeToBeMade() {
        start(Stage.workload(Kinds.DEPLOYMENT, "", "", "serviceAccountName: later"));
        assertThat(secondsToGiveUp(DEPLOYMENT).orElseThrow()).isBetween(14, 15);

        start(Stage.workload(Kinds.STATEFUL_SET, "", "", "volumes: [{name: v, secret: {secretName: later}}]"));
        assertThat(secondsToGiveUp(SET).orElseThrow()).isBetween(119, 122);
    }

    @Test
    void doesNotHoldTheOldPodsTroubleAgainstTheRolloutThatEndsIt() {
        stage.apply(Stage.workload(Kinds.DEPLOYMENT, "", CRASHES, ""));
        stage.simulation.advance(Duration.ofMinutes(5));
        assertThat(secondsToGiveUp(DEPLOYMENT)).hasValue(1);

        start(Stage.workload(Kinds.DEPLOYMENT, "", SLOW, ""));
        assertThat(Diagnosis.of(stage.cluster()).findings()).anyMatch(Finding::isBlocked);
        assertThat(secondsToGiveUp(DEPLOYMENT)).isEmpty();
    }

    @Test
    void waitsForASlowPodThatHoldsTheLastOfTheQuota() {
        String spec = "replicas: 2, strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}";
        stage.apply(Sketch.quota("pods: '3'")).apply(Stage.workload(Kinds.DEPLOYMENT, spec, "", ""));
        write(Stage.workload(Kinds.DEPLOYMENT, spec, "version: new", ""));
        stage.simulation.react();
        assertThat(Diagnosis.of(stage.cluster().at(stage.cluster().now().plusSeconds(200)))
                        .findings())
                .anyMatch(Finding::isBlocked);
        assertThat(secondsToGiveUp(DEPLOYMENT)).isEmpty();
    }

    @Test
    void aJobIsReadyWhenCompleteAndLostWhenFailedOrDeleted() {
        stage.apply(Stage.workload(Kinds.JOB, "", "berth/run-time: 5s", ""));
        assertThat(look(JOB).isReady()).isTrue();
        stage.kubectl("delete job/app");
        assertThat(secondsToGiveUp(JOB)).hasValue(1);
        stage.apply(Stage.workload(Kinds.JOB, "backoffLimit: 0", CRASHES, ""));
        assertThat(secondsToGiveUp(JOB)).hasValue(1);
        assertThat(look(JOB).findingsOf(JOB)).extracting(Finding::code).containsExactly(Code.JOB_FAILED);
    }

    static Stream<Path> cases() {
        return Stream.of("cases", "incidents").flatMap(kind -> Fixtures.recordings(kind).stream());
    }

    /** A recording is at rest, so nothing in it is only slow. */
    @ParameterizedTest
    @MethodSource("cases")
    void givesUpOnARecordedWorkloadIfAndOnlyIfWhyFindsItBlocked(Path folder) {
        Cluster cluster = Fixtures.snapshot(folder);
        Cluster later = cluster.at(cluster.now().plusSeconds(125));
        List<Key> unready = Workloads.all(cluster).stream()
                .filter(each -> each.controller() == null && Progress.hasGoal(cluster, each))
                .map(Workload::key)
                .filter(key -> Progress.of(cluster, key).stage() == Progress.Stage.UNDER_WAY)
                .toList();
        RolloutWait wait = new RolloutWait();
        wait.at(cluster, unready);
        // A finding that has just turned blocked must be seen twice.
        wait.at(cluster.at(later.now().minusSeconds(1)), unready);
        boolean jobsRun = cluster.list(Kinds.POD).stream()
                .anyMatch(pod ->
                        pod.hasNode() && pod.isActive() && !pod.restartPolicy().equals("Always"));
        List<Key> blocked = Diagnosis.of(later, unready).findings().stream()
                .filter(Finding::isBlocked)
                .map(Finding::object)
                .distinct()
                .toList();
        List<Key> lost = wait.at(later, unready).lost();
        assertThat(blocked).containsAll(lost);
        assertThat(lost).containsAll(jobsRun ? List.of() : blocked);
    }

    /** No controller has run yet. */
    private void write(KubeObject manifest) {
        new Operations(stage.simulation).apply(manifest);
    }

    private void start(KubeObject manifest) {
        write(manifest);
        stage.simulation.advance(Duration.ZERO);
    }

    private RolloutWait.Look look(Key key) {
        return new RolloutWait().at(stage.cluster(), List.of(key));
    }

    /** If nothing changes in the cluster. Empty if it is still waiting after five minutes. */
    private OptionalInt secondsToGiveUp(Key key) {
        RolloutWait wait = new RolloutWait();
        Cluster cluster = stage.cluster();
        return IntStream.rangeClosed(0, 300)
                .filter(second -> wait.at(cluster.at(cluster.now().plusSeconds(second)), List.of(key))
                        .isLost())
                .findFirst();
    }
}
