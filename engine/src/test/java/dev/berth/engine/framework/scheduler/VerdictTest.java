package dev.berth.engine.framework.scheduler;

import static dev.berth.engine.framework.scheduler.Scenes.affinity;
import static dev.berth.engine.framework.scheduler.Scenes.claim;
import static dev.berth.engine.framework.scheduler.Scenes.delayedClass;
import static dev.berth.engine.framework.scheduler.Scenes.localVolume;
import static dev.berth.engine.framework.scheduler.Scenes.mounting;
import static dev.berth.engine.framework.scheduler.Scenes.node;
import static dev.berth.engine.framework.scheduler.Scenes.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.plugins.affinity.PodAffinityReason;
import dev.berth.engine.plugins.affinity.SelectorReason;
import dev.berth.engine.plugins.resources.RoomReason;
import dev.berth.engine.plugins.taints.TaintReason;
import dev.berth.engine.plugins.volumes.scheduling.ClaimReason;
import dev.berth.engine.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What berth says beyond kube-scheduler: every reason, the nearest nodes, and what it could not judge. */
class VerdictTest {
    private static final Cluster TWO_ZONES =
            Fixtures.cluster(node("a", "east", ""), node("b", "east", ""), node("c", "west", ""));

    @Test
    void givesEveryReasonOfANodeEvenWhenThePodIsStoppedEarly() {
        Cluster cluster = Fixtures.cluster(
                node(
                        "a",
                        "east",
                        "unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]"),
                pod("old", 3, "nodeName: a"));
        Verdict verdict = Scheduler.explain(cluster, pod("web", 2, "nodeSelector: {disk: ssd}, " + mounting("data")));

        assertThat(verdict.podReasons())
                .containsExactly(new ClaimReason.Missing(Kinds.CLAIM.key("default", "data"), false));
        assertThat(verdict.reasons("a"))
                .containsExactly(
                        new TaintReason.Cordoned(),
                        new TaintReason.Untolerated(new Taint("gpu", "", Taint.NO_SCHEDULE)),
                        new SelectorReason.SelectorMismatch("disk", "ssd", null),
                        new RoomReason.Insufficient("cpu", Quantity.of(2), Quantity.of(1), Quantity.of(4)));
    }

    @Test
    void namesThePodThatRepelsAcrossAZone() {
        Cluster cluster =
                TWO_ZONES.with(pod("db", 1, "nodeName: b, " + affinity("podAntiAffinity", "web", Labels.ZONE)));
        Verdict verdict = Scheduler.explain(cluster, pod("web", 1, ""));

        assertThat(verdict.reasons("a"))
                .singleElement()
                .isInstanceOfSatisfying(
                        PodAffinityReason.RepelledByPod.class,
                        reason -> assertThat(reason.other().name()).isEqualTo("db"));
        assertThat(verdict.nodesWithoutReasons()).containsExactly("c");
    }

    @Test
    void putsTheNearestGroupAndTheNearestNodeFirst() {
        Cluster cluster = TWO_ZONES
                .with(node("0-tainted", "east", "taints: [{key: gpu, effect: NoSchedule}]"))
                .with(pod("x", 4, "nodeName: a"))
                .with(pod("y", 2, "nodeName: b"))
                .with(pod("z", 3, "nodeName: c"));

        assertThat(Scheduler.explain(cluster, pod("web", 3, "")).nodeGroups())
                .extracting(NodeGroup::nodes)
                .containsExactly(List.of("b", "c", "a"), List.of("0-tainted"));
    }

    @Test
    void judgesAPlacedPodAsIfItHadLeft() {
        Cluster cluster = Fixtures.cluster(node("a", "east", ""), pod("web", 3, "nodeName: a"));

        assertThat(Scheduler.fits(cluster, pod("web", 3, ""))).isTrue();
        assertThat(Scheduler.fits(cluster, pod("web-2", 3, ""))).isFalse();
    }

    @Test
    void makesTheClaimOfAnEphemeralVolumeOnlyForAPodThatIsYetToCome() {
        Pod pod = pod(
                "web",
                1,
                "volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: "
                        + claim("any", "local").specJson() + "}}}]");
        Cluster cluster = TWO_ZONES
                .with(delayedClass("local", StorageClass.NO_PROVISIONER))
                .with(localVolume("disk", "local", "b"));

        assertThat(Scheduler.explain(cluster, pod).fitting())
                .extracting(Verdict.Fit::node)
                .containsExactly("b");
        assertThat(Scheduler.explain(cluster.with(pod), pod).podReasons())
                .containsExactly(new ClaimReason.Missing(Kinds.CLAIM.key("default", "web-tmp"), true));
    }

    @Test
    void theNodesWithAFreeVolumeFollowVolumesAndNodesAsTheyComeAndGo() {
        Random random = new Random(1);
        Pod pod = pod("db", 1, mounting("data"));
        Cluster cluster = TWO_ZONES
                .with(delayedClass("local", StorageClass.NO_PROVISIONER))
                .with(claim("data", "local"));
        for (int step = 0; step < 200; step++) {
            String host = List.of("0", "a", "b", "c").get(random.nextInt(4));
            KubeObject object = random.nextInt(6) == 0
                    ? node(host, "east", "")
                    : localVolume("disk-" + random.nextInt(4), "local", host);
            cluster = random.nextInt(3) == 0 ? cluster.without(object.key()) : cluster.with(object);
            Verdict verdict = Scheduler.explain(cluster, pod);

            assertThat(verdict.nodesWithoutReasons())
                    .containsExactlyElementsOf(cluster.list(Kinds.NODE).stream()
                            .map(KubeObject::name)
                            .filter(name -> verdict.reasons(name).isEmpty())
                            .toList());
        }
    }

    static Stream<Arguments> unknowns() {
        Cluster claimed = TWO_ZONES.with(claim("data", "local"));
        Cluster delayed = claimed.with(delayedClass("local", StorageClass.NO_PROVISIONER));
        return Stream.of(
                argumentSet("a claim", TWO_ZONES, mounting("data"), Kinds.CLAIM),
                argumentSet("a claim's class", claimed, mounting("data"), Kinds.STORAGE_CLASS),
                argumentSet("free volumes", delayed, mounting("data"), Kinds.VOLUME),
                argumentSet("the pod to be near", TWO_ZONES, affinity("podAffinity", "db", Labels.ZONE), Kinds.POD));
    }

    @ParameterizedTest
    @MethodSource("unknowns")
    void doesNotBlameWhatWasNotRead(Cluster cluster, String spec, Kind<?> kind) {
        Cluster partial = cluster.withCoverage(Coverage.COMPLETE.withUnknown(kind, Coverage.Gap.FORBIDDEN));
        Verdict verdict = Scheduler.explain(partial, pod("web", 1, spec));

        assertThat(Scheduler.fits(cluster, pod("web", 1, spec))).isFalse();
        assertThat(verdict.fits()).isTrue();
        assertThat(verdict.assumptions()).containsExactly(Assumption.ofKind(kind, Assumption.Why.FORBIDDEN, ""));
    }

    @Test
    void tellsNoNodesFromUnknownNodes() {
        Cluster unread = Cluster.empty(Standard.CONTROL_PLANE)
                .withCoverage(Coverage.COMPLETE.withUnknown(Kinds.NODE, Coverage.Gap.FORBIDDEN));

        assertThat(Scheduler.explain(Cluster.empty(Standard.CONTROL_PLANE), pod("web", 1, ""))
                        .message())
                .isEqualTo("no nodes available to schedule pods");
        assertThat(Scheduler.explain(unread, pod("web", 1, "")).message()).isEmpty();
    }

    @Test
    void namesWhatIsNotModelled() {
        Verdict verdict = Scheduler.explain(
                TWO_ZONES, pod("web", 1, "schedulerName: gang,  " + mounting("data")), List.of(claim("data", "")));

        assertThat(verdict.assumptions())
                .containsExactly(
                        new Assumption(Assumption.SCHEDULER.key("", "gang"), Assumption.Why.OTHER_SCHEDULER),
                        new Assumption(Kinds.CLAIM.key("default", "data"), Assumption.Why.CLAIM_NOT_BOUND));
    }

    @Test
    void theGkeSchedulerPacks() {
        Cluster cluster = TWO_ZONES.with(pod("old", 4, "nodeName: a")).with(pod("small", 1, "nodeName: c"));
        Verdict verdict =
                Scheduler.explain(cluster, pod("web", 1, "schedulerName: gke.io/optimize-utilization-scheduler"));

        assertThat(verdict.assumptions()).isEmpty();
        assertThat(verdict.fitting()).extracting(Verdict.Fit::node).containsExactly("c", "b");
        assertThat(choose(cluster, pod("web", 1, ""))).isEqualTo("b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "key: eks.amazonaws.com/compute-type, value: fargate",
                "key: virtual-kubelet.io/provider, value: azure"
            })
    void aVirtualNodeIsNoRoomEvenForAPodThatMayPreempt(String taint) {
        Cluster cluster = Fixtures.cluster(
                node("virtual", "east", "taints: [{" + taint + ", effect: NoSchedule}]"),
                pod("low", 4, "nodeName: virtual"));

        Verdict verdict = Scheduler.explain(cluster, pod("web", 1, "priority: 10"));

        assertThat(verdict.fits()).isFalse();
        assertThat(verdict.preemption())
                .isInstanceOfSatisfying(
                        Preemption.Useless.class,
                        useless -> assertThat(useless.notHelpful()).isOne());
        assertThat(Scheduler.explain(cluster, pod("web", 1, "schedulerName: fargate-scheduler"))
                        .assumptions())
                .containsExactly(new Assumption(
                        Assumption.SCHEDULER.key("", "fargate-scheduler"), Assumption.Why.OTHER_SCHEDULER));
    }

    @Test
    void aShapeIgnoresNamesAndTokenVolumesButNotClaims() {
        PodShape first = PodShape.of(
                Cluster.empty(Standard.CONTROL_PLANE), pod("web-1", 1, "volumes: [{name: token-x, projected: {}}]"));

        assertThat(PodShape.of(
                        Cluster.empty(Standard.CONTROL_PLANE),
                        pod("web-2", 1, "volumes: [{name: token-y, projected: {}}]")))
                .isEqualTo(first);
        assertThat(PodShape.of(Cluster.empty(Standard.CONTROL_PLANE), pod("web-2", 2, "")))
                .isNotEqualTo(first);
        assertThat(PodShape.of(Cluster.empty(Standard.CONTROL_PLANE), pod("web-2", 1, mounting("data"))))
                .isNotEqualTo(first);
    }

    @Test
    void aSampleOfALargeClusterStillFindsTheOneNodeThatFits() {
        List<KubeObject> nodes = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            nodes.add(node("n" + i, "zone" + i % 3, i == 217 ? "" : "unschedulable: true"));
        }
        Cluster cluster = Cluster.of(Standard.CONTROL_PLANE, nodes);

        assertThat(IntStream.range(0, 20).mapToObj(i -> choose(cluster, pod("web-" + i * 37, 1, ""))))
                .containsOnly("n217");
    }

    private static String choose(Cluster cluster, Pod pod) {
        return cluster.nodes()
                .node(Scheduler.explain(cluster, pod)
                        .pick(bound -> Math.floorMod(pod.name().hashCode(), bound)))
                .name();
    }
}
