package dev.berth.engine.framework.scheduler;

import static dev.berth.engine.framework.scheduler.Scenes.affinity;
import static dev.berth.engine.framework.scheduler.Scenes.claim;
import static dev.berth.engine.framework.scheduler.Scenes.delayedClass;
import static dev.berth.engine.framework.scheduler.Scenes.localVolume;
import static dev.berth.engine.framework.scheduler.Scenes.mounting;
import static dev.berth.engine.framework.scheduler.Scenes.node;
import static dev.berth.engine.framework.scheduler.Scenes.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.remedy.Commands;
import dev.berth.engine.framework.simulation.Budget;
import dev.berth.engine.framework.simulation.Deletion;
import dev.berth.engine.framework.simulation.Kubectl;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.WritePath;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulingQueueTest {
    private static final Cluster EMPTY = Simulation.emptyCluster(Standard.CONTROL_PLANE, Fixtures.NOW);
    private static final String URGENT = "priorityClassName: urgent";
    private static final String POLITE = "priorityClassName: polite";

    private final Simulation simulation =
            Simulation.of(EMPTY.with(Fixtures.object(Kinds.PRIORITY_CLASS, "urgent", "value: 100"))
                    .with(Fixtures.object(Kinds.PRIORITY_CLASS, "polite", "{value: 50, preemptionPolicy: Never}")));

    private void settleWith(KubeObject... objects) {
        Stream.of(objects).forEach(simulation::create);
        assertThat(simulation.settle().rested()).isTrue();
    }

    private Pod stored(String name) {
        return simulation.cluster().get(Kinds.POD, "default", name);
    }

    private void delete(Kind<?> kind, String name) {
        simulation.delete(kind.key("default", name));
    }

    private List<String> events(String pod) {
        return simulation.cluster().eventsAbout(stored(pod)).stream()
                .map(event -> event.reason() + ": " + event.message())
                .toList();
    }

    @Test
    void placesTheHigherPriorityFirst() {
        settleWith(node("a", "east", ""), pod("early", 3, ""), pod("late", 3, POLITE));

        assertThat(stored("late").nodeName()).isEqualTo("a");
        assertThat(events("late")).contains("Scheduled: Successfully assigned default/late to a");
        assertThat(stored("early").condition("PodScheduled").reason()).isEqualTo("Unschedulable");
    }

    @Test
    void givesFreedRoomToAParkedPodBeforeANewerOneOfLowerPriority() {
        settleWith(node("a", "east", ""), pod("old", 4, ""));
        settleWith(pod("parked", 4, POLITE));
        simulation.write(cluster -> WritePath.delete(cluster, stored("old").key(), Deletion.NOW));
        settleWith(pod("newer", 4, ""));

        assertThat(stored("parked").nodeName()).isEqualTo("a");
        assertThat(stored("newer").hasNode()).isFalse();
    }

    @Test
    void aNewNodeTakesAsManyParkedPodsAsFitAndTheRestHearTheNewCount() {
        settleWith(pod("web-1", 2, ""), pod("web-2", 2, ""), pod("web-3", 2, ""));
        settleWith(node("a", "east", ""));

        assertThat(simulation.cluster().podsOn("a")).hasSize(2);
        assertThat(stored("web-3").condition("PodScheduled").message())
                .startsWith("0/1 nodes are available: 1 Insufficient cpu.");
    }

    @Test
    void aPodFollowsTheOneThatItSeeks() {
        settleWith(
                node("a", "east", ""),
                node("b", "west", ""),
                pod("web", 1, affinity("podAffinity", "db", Labels.ZONE)));
        settleWith(pod("db", 1, ""));

        assertThat(stored("web").nodeName()).isNotEmpty().isEqualTo(stored("db").nodeName());
    }

    @Test
    void aPreemptorKeepsItsNominatedRoomFromAPodThatWouldFitBesideTheVictim() {
        settleWith(node("a", "east", ""), pod("victim", 3, ""));
        Map<String, Pod> lastSeen = new HashMap<>();
        List<String> said = new ArrayList<>();
        simulation.onChange(change -> {
            if (change.latest() instanceof Pod pod) {
                lastSeen.put(pod.name(), pod);
            } else if (change.latest() instanceof Event event) {
                said.add(event.message());
            }
        });
        settleWith(pod("boss", 4, URGENT), pod("small", 1, ""));

        assertThat(lastSeen.get("victim").condition("DisruptionTarget").reason())
                .isEqualTo("PreemptionByScheduler");
        assertThat(said).contains("Preempted by pod " + stored("boss").uid() + " on node a");
        assertThat(stored("boss").nodeName()).isEqualTo("a");
        assertThat(lastSeen.get("small").hasNode()).isFalse();
    }

    @Test
    void roomThatWasReservedForADeletedPodGoesToAParkedOne() {
        Pod nominee = pod("boss", 4, "priority: 100, schedulerName: gang");
        Simulation held = Simulation.of(EMPTY.with(node("a", "east", ""))
                .with(Kinds.POD.view(nominee.json().with("status", JsonObject.of("nominatedNodeName", "a")))));
        held.create(pod("small", 1, ""));
        held.settle();
        assertThat(held.cluster().podsOn("a")).isEmpty();

        held.delete(nominee.key());
        held.settle(Budget.within(Duration.ZERO));

        assertThat(held.cluster().podsOn("a")).extracting(Pod::name).containsExactly("small");
    }

    @Test
    void eachPreemptorOfOneShapeGetsItsOwnVictim() {
        settleWith(node("a", "east", ""), node("b", "east", ""), pod("low-1", 4, ""), pod("low-2", 4, ""));
        settleWith(pod("boss-1", 4, URGENT), pod("boss-2", 4, URGENT));

        assertThat(simulation.cluster().list(Kinds.POD)).extracting(Pod::name).containsExactly("boss-1", "boss-2");
        assertThat(simulation.cluster().podsWithoutNode()).isEmpty();
    }

    @Test
    void podsThatComeTogetherTakeDifferentLocalVolumes() {
        settleWith(
                node("a", "east", ""),
                node("b", "east", ""),
                delayedClass("local", StorageClass.NO_PROVISIONER),
                localVolume("on-a", "local", "a"),
                localVolume("on-b", "local", "b"),
                claim("one", "local"),
                claim("two", "local"));
        settleWith(pod("one", 1, mounting("one")), pod("two", 1, mounting("two")));

        for (String name : List.of("one", "two")) {
            assertThat(simulation.cluster().get(Kinds.CLAIM, "default", name).volumeName())
                    .isEqualTo("on-" + stored(name).nodeName());
        }
    }

    @Test
    void aPodThatAwaitsProvisioningHoldsItsRoomUntilItIsDeleted() {
        Simulation real = Simulation.of(EMPTY.withCoverage(Coverage.COMPLETE));
        Stream.of(
                        node("a", "east", ""),
                        delayedClass("slow", "absent.example.com"),
                        claim("data", "slow"),
                        pod("db", 3, mounting("data")),
                        pod("web", 3, ""))
                .forEach(real::create);
        real.settle();

        assertThat(real.cluster().get(Kinds.CLAIM, "default", "data").selectedNode())
                .isEqualTo("a");
        assertThat(real.cluster().podsWithoutNode()).hasSize(2);

        real.delete(Kinds.POD.key("default", "db"));
        real.settle();
        assertThat(real.cluster().podsOn("a")).extracting(Pod::name).containsExactly("web");
    }

    @ParameterizedTest
    @ValueSource(strings = {"schedulerName: gang", "resourceClaims: [{name: gpu, resourceClaimName: gpu}]"})
    void saysNothingOfAPodThatItCannotJudge(String spec) {
        settleWith(node("a", "east", ""), pod("web", 1, spec));

        assertThat(stored("web").hasNode()).isFalse();
        assertThat(stored("web").conditions()).isEmpty();
    }

    @Test
    void theSeedBreaksTies() {
        settleWith(node("a", "east", ""), node("b", "east", ""));
        simulation.create(pod("web", 1, ""));
        Set<String> chosen = new HashSet<>();
        for (int seed = 0; seed < 20; seed++) {
            Simulation fork = simulation.withSeed(seed);
            fork.settle();
            chosen.add(fork.cluster().get(Kinds.POD, "default", "web").nodeName());
        }

        assertThat(chosen).containsExactlyInAnyOrder("a", "b");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void atRestNoNodeIsOvercommittedAndEveryMessageIsFresh(long seed) {
        Random random = new Random(seed);
        List<String> specs = List.of(
                "",
                "",
                URGENT,
                POLITE,
                affinity("podAntiAffinity", "web", Labels.HOSTNAME),
                affinity("podAffinity", "db", Labels.ZONE),
                "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]");
        for (int step = 0; step < 40; step++) {
            List<Pod> pods = simulation.cluster().list(Kinds.POD);
            if (step % 10 == 3) {
                simulation.create(node("n" + step, "zone" + step % 4, ""));
            } else if (!pods.isEmpty() && random.nextInt(4) == 0) {
                delete(Kinds.POD, pods.get(random.nextInt(pods.size())).name());
            } else {
                simulation.create(pod(
                        (random.nextBoolean() ? "web-" : "db-") + step,
                        1 + random.nextInt(3),
                        specs.get(random.nextInt(specs.size()))));
            }
            if (random.nextBoolean()) {
                settleWith();
                assertAtRest(simulation.cluster());
            }
        }
    }

    private static void assertAtRest(Cluster cluster) {
        for (int node = 0; node < cluster.nodes().size(); node++) {
            assertThat(cluster.nodes().free(node, Resources.CPU).signum()).isNotNegative();
        }
        for (Pod pod : cluster.podsWithoutNode()) {
            assertThat(pod.condition("PodScheduled").message())
                    .isEqualTo(Scheduler.explain(cluster, pod).message());
        }
    }

    @Test
    void aPodThatNoDepartureCouldHelpIsTriedAgainWhenANodeChanges() {
        settleWith(node("a", "east", ""), pod("old", 1, ""), pod("picky", 1, "nodeSelector: {disk: fast}"));
        Simulation brief = Simulation.of(simulation.cluster(), Options.DEFAULT.brief());
        brief.settle();
        brief.delete(stored("old").key());
        brief.settle();
        assertThat(brief.cluster().podsOn("a")).isEmpty();

        new Kubectl(brief, Budget.DEFAULT).run(Commands.on("label", Kinds.NODE.key("", "a"), "disk=fast"));
        brief.settle();

        assertThat(brief.cluster().podsOn("a")).extracting(Pod::name).containsExactly("picky");
    }
}
