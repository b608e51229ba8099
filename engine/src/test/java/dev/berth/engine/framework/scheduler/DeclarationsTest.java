package dev.berth.engine.framework.scheduler;

import static dev.berth.engine.framework.scheduler.Scenes.affinity;
import static dev.berth.engine.framework.scheduler.Scenes.node;
import static dev.berth.engine.framework.scheduler.Scenes.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What filters declare of themselves spares work, and must change no answer. */
class DeclarationsTest {
    /** Passes every node, and declares nothing, so that preemption puts each pod back in turn. */
    private static final class Silent implements FilterPlugin, Check {
        @Override
        public void sign(Pod pod, List<Object> signature) {}

        @Override
        public List<QueueingHint> hints() {
            return List.of();
        }

        @Override
        public List<Check> prepare(CycleState state) {
            return List.of(this);
        }

        @Override
        public boolean admits(int node, NodeLoad load) {
            return true;
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            throw new AssertionError();
        }

        @Override
        public String complaint() {
            throw new AssertionError();
        }
    }

    @Test
    void declaredChecksLeadToTheSameVictims() {
        int evictions = 0;
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            List<KubeObject> objects = new ArrayList<>();
            for (int n = 0; n < 3; n++) {
                objects.add(node("n" + n, "zone-" + n % 2, ""));
                for (int i = 0; i < 6; i++) {
                    objects.add(pod(
                            "abc".charAt(random.nextInt(3)) + "-" + n + i,
                            i < 4 ? 1 : 0,
                            "nodeName: n" + n + ", priority: " + random.nextInt(6)));
                }
            }

            String rule = List.of(
                            "",
                            affinity("podAntiAffinity", "b", Labels.HOSTNAME),
                            "topologySpreadConstraints: [{maxSkew: 1, topologyKey: " + Labels.ZONE
                                    + ", whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: c}}}]")
                    .get(seed % 3);

            // The nodes of one cluster remember the victims of the pods that came before.
            Cluster cluster = Cluster.of(Standard.CONTROL_PLANE, objects);
            Cluster silent = Cluster.of(Standard.CONTROL_PLANE.plus(new Silent()), objects);
            for (int i = 0; i < 8; i++) {
                Pod boss = pod("c-boss", 1 + random.nextInt(3), "priority: " + (3 + random.nextInt(3)) + ", " + rule);
                KubeObject budget = Fixtures.object(
                        Kinds.DISRUPTION_BUDGET,
                        "a",
                        "{spec: {selector: {matchLabels: {app: a}}}, status: {disruptionsAllowed: " + random.nextInt(3)
                                + "}}");

                Preemption quick = Scheduler.explain(cluster.with(budget), boss).preemption();

                assertThat(quick)
                        .as("seed %d", seed)
                        .isEqualTo(Scheduler.explain(silent.with(budget), boss).preemption());
                evictions += quick instanceof Preemption.Evicts ? 1 : 0;
            }
        }
        assertThat(evictions).isGreaterThan(240);
    }

    @ParameterizedTest
    @MethodSource("dev.berth.engine.framework.scheduler.RecordedVerdictsTest#probes")
    void aProspectRestsOnNeedsAloneAndTurnsDownNoPodThatGetsAhead(Path folder) {
        Cluster cluster = Fixtures.snapshot(folder);
        assertThat(cluster.podsWithoutNode())
                .filteredOn(pod -> pod.nominatedNodeName().isEmpty())
                .isNotEmpty()
                .allSatisfy(pod -> {
                    Pod stranger = Kinds.POD.view(pod.json()
                            .with("metadata", JsonObject.of("namespace", "elsewhere", "name", "stranger"))
                            .edit(
                                    "spec",
                                    spec -> spec.without("topologySpreadConstraints")
                                            .without("volumes")));
                    Prospect prospect = Prospect.of(cluster, pod);

                    assertThat(PodShape.of(cluster, stranger).needs())
                            .isEqualTo(PodShape.of(cluster, pod).needs());
                    assertThat(Prospect.of(cluster, stranger)).isEqualTo(prospect);
                    assertThat(prospect == Prospect.OPEN
                                    || !Scheduler.explain(cluster, pod).mayGetAhead())
                            .as("%s", pod)
                            .isTrue();
                });
    }

    /** Each pod lends its needs to others, which keep their own labels, volumes and constraints. */
    @Test
    void podsThatShareAMessageWouldEachGetIt() {
        int shared = 0;
        for (Path folder : RecordedVerdictsTest.probes()) {
            Cluster cluster = Fixtures.snapshot(folder);
            List<Pod> pods = cluster.podsWithoutNode();
            for (Pod pod : pods) {
                Verdict verdict = Scheduler.explain(cluster, pod);
                String message = verdict.message();
                PodShape key = verdict.isRefusedForItsNeeds() ? verdict.messageKey(PodShape.of(cluster, pod)) : null;
                for (int i = 0; key != null && i < pods.size(); i += 7) {
                    Pod other = withNeedsOf(pod, pods.get(i));
                    Verdict own = Scheduler.explain(cluster, other);
                    if (key.equals(own.messageKey(PodShape.of(cluster, other)))) {
                        shared++;
                        assertThat(own.message())
                                .as("%s as %s", pod, pods.get(i))
                                .isEqualTo(message);
                    }
                }
            }
        }
        assertThat(shared).isGreaterThan(100);
    }

    private static Pod withNeedsOf(Pod pod, Pod other) {
        JsonObject spec = pod.specJson()
                .with("volumes", other.specJson().get("volumes"))
                .with("topologySpreadConstraints", other.specJson().get("topologySpreadConstraints"));
        return Kinds.POD.view(pod.json()
                .with(
                        "metadata",
                        pod.nominatedNodeName().isEmpty() ? other.metadata().with("name", "other") : pod.metadata())
                .with("spec", spec));
    }
}
