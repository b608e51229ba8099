package dev.berth.engine.framework.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeldWorkloadsTest {
    private static final Duration LONG = Duration.ofMinutes(11);

    private static Scene web(Kind<?> kind) {
        return Scene.of(
                Sketch.node("n1", 8, ""),
                Fixtures.object(
                        kind,
                        "web",
                        "spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: i}]}}}"));
    }

    private static Scene deleted(Scene scene, Kind<?> kind, String finalizer, int grace) {
        return scene.edit(
                kind,
                "web",
                "metadata: {deletionTimestamp: '%s', finalizers: [%s]}"
                        .formatted(Times.format(scene.cluster().now().plusSeconds(grace)), finalizer));
    }

    private static Scene inForeground() {
        return deleted(
                deleted(web(Kinds.DEPLOYMENT), Kinds.DEPLOYMENT, "foregroundDeletion", 0),
                Kinds.REPLICA_SET,
                "foregroundDeletion",
                0);
    }

    @Test
    void aFinalizerMayKeepAnyKindForFiveMinutes() {
        for (Kind<?> kind : List.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.DAEMON_SET, Kinds.REPLICA_SET)) {
            Scene held = deleted(web(kind), kind, "example.com/cleanup", 0);

            assertThat(held.later(Duration.ofMinutes(4)).findings()).isEmpty();
            held.later(LONG)
                    .shows("blocked workload-terminating web", "example.com/cleanup has not been removed from it");
        }
    }

    @Test
    void aDeletionInTheForegroundNamesWhatItWaitsFor() {
        deleted(inForeground(), Kinds.POD, "example.com/backup", 0)
                .later(LONG)
                .shows("blocked workload-terminating web", "example.com/backup has not been removed from pod web-");
        deleted(inForeground(), Kinds.POD, "", 0)
                .later(LONG)
                .shows(
                        "blocked workload-terminating web",
                        "node n1 has not reported the end of pod web-",
                        "Do not force-delete");
        deleted(inForeground(), Kinds.POD, "", 0)
                .later(Duration.ofMinutes(6))
                .shows("waiting workload-terminating web");
        inForeground()
                .without(Kinds.POD, "web")
                .later(LONG)
                .shows(
                        "unknown workload-terminating web",
                        "the garbage collector has not finished with ReplicaSet web-");
    }

    @Test
    void aPodMayTakeItsWholeGracePeriod() {
        assertThat(deleted(inForeground(), Kinds.POD, "", 3600).later(LONG).findings())
                .isEmpty();
    }

    @Test
    void aMemberThatStaysIsOnlyARisk() {
        Scene scene = web(Kinds.DEPLOYMENT).edit(Kinds.DEPLOYMENT, "web", "spec: {replicas: 0}");

        deleted(scene, Kinds.REPLICA_SET, "example.com/cleanup", 0)
                .later(LONG)
                .shows("risk workload-terminating web", "still has its deleted ReplicaSet web-");
    }

    @Test
    void aDeletionThatWasOnlyPlayedIsNotKnownToStall() {
        Scene before = web(Kinds.DEPLOYMENT);
        Cluster after = deleted(before, Kinds.DEPLOYMENT, "example.com/cleanup", 0)
                .later(LONG)
                .cluster();
        Finding found = Diagnosis.of(after).findings().get(0);

        assertThat(PredictionExaminer.weighAll(before.cluster(), after, found).status())
                .isEqualTo(Status.UNKNOWN);
        assertThat(PredictionExaminer.weighAll(after, after, found).status()).isEqualTo(Status.BLOCKED);
    }
}
