package dev.berth.engine.framework.diagnosis;

import static dev.berth.engine.testing.NodePools.pool;
import static dev.berth.engine.testing.NodePools.web;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.analysis.guard.Concern;
import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.analysis.guard.WriteVerdict;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.remedy.Remedies;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.NodePools;
import dev.berth.engine.testing.Sketch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a node will come, in a real cluster whose one node is full and whose NodePool has not acted yet. */
class ScaleUpsTest {
    private static final String OWN =
            "karpenter.sh/nodepool: main, node.kubernetes.io/instance-type: m5.large, karpenter.sh/initialized: 'true'";
    private static final String BLOCKED = "blocked insufficient-resources web";
    private static final String WAITING = "waiting scale-up-pending web";
    private static final String LAUNCHED =
            "allocatable: {cpu: 2, pods: 20}, capacity: {cpu: 2, pods: 20}, conditions: [{type: Launched, status: 'True'}]";

    private static Scene full(int replicas, String pool) {
        Cluster cluster = Sketch.real(Sketch.node("n1", 1, "a"), web(replicas, ""));
        return new Scene(cluster.at(Fixtures.NOW))
                .edit(Kinds.NODE, "n1", "metadata: {labels: {" + OWN + "}}, status: {capacity: {cpu: 1}}")
                .with(NodePools.nodeClass(""), pool("main", pool));
    }

    private static Scene claiming(Scene scene, String status) {
        return scene.with(Kinds.view(Fixtures.tree(
                "{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: main-abcde, creationTimestamp: '%s', labels: {karpenter.sh/nodepool: main}}, status: {%s}}"
                        .formatted(Times.format(scene.cluster().now()), status))));
    }

    private static Scene told(Scene scene, String reason, String message) {
        return scene.event(Kinds.POD, scene.cluster().podsWithoutNode().get(0).name(), "karpenter", reason, message);
    }

    private static Plan plan(Scene scene, WhatIf step) {
        return Planner.plan(scene.cluster(), List.of(cluster -> step), false, Workers.ONE);
    }

    private static WhatIf scale(int replicas) {
        return new WhatIf.Scale(Kinds.DEPLOYMENT.key("default", "web"), replicas);
    }

    @Test
    void aPoolThatAllowsANodeMustSoonShowOne() {
        full(2, "").shows(WAITING, "NodePool main is about to add a node");
        full(2, "")
                .later(Duration.ofMinutes(3))
                .shows(BLOCKED, "yet none is on its way after 3m", "Check that Karpenter runs");
    }

    @Test
    void aClaimOnItsWayCountsAgainstTheLimitAndTakesPods() {
        claiming(full(3, "limits: {cpu: 3}"), LAUNCHED)
                .later(Duration.ofMinutes(5))
                .shows(WAITING, "has a node on its way", "main-abcde");
        claiming(full(4, "limits: {cpu: 3}"), LAUNCHED)
                .shows(BLOCKED, "is at its limit of 3 cpu", "new nodes will take 2 of these 3 pods");
        Plan plan = plan(claiming(full(2, "limits: {cpu: 3}"), LAUNCHED), scale(3));
        assertThat(plan.newNodes()).isEmpty();
        assertThat(plan.report().findings()).isEmpty();
    }

    @Test
    void aFreshPromiseDoesNotRestartTheWait() {
        Scene late = told(
                claiming(full(2, "").later(Duration.ofHours(3)), LAUNCHED),
                "Nominated",
                "Pod should schedule on: nodeclaim/main-abcde");
        late.shows(BLOCKED, "is overdue", "its node has not registered", "has waited for 3h");
    }

    @Test
    void theFirstPromiseAfterRefusalsDoes() {
        Scene refused = told(
                full(2, "").later(Duration.ofHours(3)),
                "FailedScheduling",
                "all available instance types exceed limits");
        told(claiming(refused, LAUNCHED), "Nominated", "Pod should schedule on: nodeclaim/main-abcde")
                .shows(WAITING);
    }

    @Test
    void aNominationForAPresentNodeIsNoNewNode() {
        told(full(2, ""), "Nominated", "Pod should schedule on: nodeclaim/main-old, node/n1")
                .shows(BLOCKED, "adds no node, since it expects the pod to run on n1");
    }

    @Test
    void aNodeThatKeepsItsStartUpTaintHoldsThePod() {
        Scene starting = claiming(
                        full(2, ""),
                        "nodeName: n2, conditions: [{type: Launched, status: 'True'}, {type: Initialized, status: Unknown, message: StartupTaint agent still exists}]")
                .with(Sketch.node("n2", 2, "a"))
                .edit(
                        Kinds.NODE,
                        "n2",
                        "metadata: {labels: {karpenter.sh/nodepool: main}}, spec: {taints: [{key: agent, effect: NoSchedule}]}");
        KubeObject claim = starting.cluster().objects().stream()
                .filter(each -> each.name().equals("main-abcde"))
                .findFirst()
                .orElseThrow();
        starting = starting.edit(claim.kind(), "main", "spec: {startupTaints: [{key: agent, effect: NoSchedule}]}");
        starting.shows(WAITING, "StartupTaint agent still exists");
        assertThat(plan(starting, scale(3)).workloads()).allMatch(change -> change.stuck() == 0);
        Scene stuck = starting.later(Duration.ofMinutes(20));
        stuck.shows(BLOCKED, "is overdue", "StartupTaint agent still exists");
        assertThat(plan(stuck, scale(3)).newNodes()).isEmpty();
    }

    @Test
    void aLaunchErrorBlocksThePodAndLeavesAPlanInDoubt() {
        String failed =
                "conditions: [{type: Launched, status: Unknown, reason: LaunchFailed, message: 'creating instance, VcpuLimitExceeded: no more'}]";
        claiming(full(2, ""), failed)
                .later(Duration.ofMinutes(4))
                .shows(BLOCKED, "fails to launch nodes", "VcpuLimitExceeded");
        assertThat(Sketch.briefly(
                        plan(claiming(full(1, ""), failed), scale(2)).report().findings()))
                .containsExactly("unknown insufficient-resources web");
    }

    @Test
    void aRefusalThatTheModelDoesNotPredictIsBelieved() {
        Scene refused = told(full(2, ""), "FailedScheduling", "no instance type has the required offering");
        refused.shows(BLOCKED, "Karpenter adds no node for it", "can start a node for it");
        Plan plan = plan(refused, scale(3));
        assertThat(plan.workloads()).singleElement().matches(change -> change.stuck() == 1);
        assertThat(AssumptionWording.lines(plan.report().assumptions()))
                .anyMatch(line -> line.contains("though it has added none for pod"));
    }

    @Test
    void aPoolIsNotActedOnWithoutKarpenterOrWhileItIsDeletedOrUnready() {
        Scene scene = full(2, "");
        Kind<?> pools = pool("main", "").kind();
        scene.with(Sketch.manifest(
                        Kinds.DEPLOYMENT, "karpenter", "spec: {replicas: 0}, status: {observedGeneration: 1}"))
                .shows(BLOCKED, "Karpenter has no ready pod");
        scene.edit(pools, "main", "metadata: {deletionTimestamp: '2026-01-05T12:00:00Z'}")
                .shows(BLOCKED, "is being deleted");
        scene.edit(pools, "main", "status: {conditions: [{type: Ready, status: 'False', reason: Unhealthy}]}")
                .shows(BLOCKED, "is not ready", "Unhealthy");
    }

    @Test
    void aPlanIsBlockedOnlyIfEveryPoolWasRead() {
        Scene limited = full(1, "limits: {cpu: 1}");
        assertThat(Sketch.briefly(plan(limited, scale(2)).report().findings())).containsExactly(BLOCKED);
        Scene partly = limited.edit(Kinds.NODE, "n1", "metadata: {labels: {karpenter.sh/nodepool: other}}")
                .with(pool("main", "limits: {cpu: 0}"));
        assertThat(Sketch.briefly(plan(partly, scale(2)).report().findings()))
                .containsExactly("unknown insufficient-resources web");
    }

    @Test
    void aPoolThatAnOlderSnapshotHidesIsNotPlayed() {
        Scene hidden = full(1, "").edit(pool("main", "").kind(), "main", "spec: null");
        assertThat(Sketch.briefly(plan(hidden, scale(2)).report().findings()))
                .containsExactly("unknown insufficient-resources web");
    }

    @Test
    void aServedClusterAddsNodesForPodsOfAnyAgeAndCountsThem() {
        Simulation served = Simulation.of(full(3, "").later(Duration.ofDays(1)).cluster(), Options.SERVE);
        served.settle();
        assertThat(served.cluster().podsWithoutNode()).isEmpty();
        assertThat(served.cluster().list(pool("main", "").kind()))
                .singleElement()
                .matches(pool -> pool.statusJson().integer("nodes", 0) == 3);
    }

    @Test
    void aFixMayWidenThePoolAndNeedsReview() {
        Cluster cluster = NodePools.cluster(
                        NodePools.TYPES,
                        pool("main", "requirements: [" + NodePools.requirement(Labels.ZONE, "In", "a") + "]"),
                        web(1, "nodeSelector: {topology.kubernetes.io/zone: c}"))
                .cluster();
        assertThat(Remedies.addWithAlternativesTo(Diagnosis.of(cluster), cluster, Workers.ONE)
                        .findings()
                        .get(0)
                        .fixes())
                .filteredOn(
                        fix -> fix.summary().equals("Let NodePool main start nodes with topology.kubernetes.io/zone=c"))
                .singleElement()
                .matches(fix -> fix.proven() && !fix.safe());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            startupTaints: [{key: agent, effect: NoSchedule}] | | has its start-up taint agent removed
            requirements: [{key: kubernetes.io/arch, operator: Exists, minValues: 2}] | | enough machine types for its minValues
            nodeClassRef: {group: karpenter.azure.com, name: unread} | | its node class unread, which was not read
            | {apiVersion: karpenter.sh/v1alpha1, kind: NodeOverlay, metadata: {name: cheap}} | whatever the NodeOverlays say
            | {apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: main}, status: {capacityReservations: [{state: active}]}} | its capacity reservations
            | | can start a machine with cpu=2 and memory=4Gi
            """)
    void whatIsNotPlayedIsAssumed(@Nullable String pool, @Nullable String more, String words) {
        Scene scene = Scene.of(Sketch.node("n1", 1, "a"), web(1, ""))
                .with(NodePools.nodeClass(""), pool("main", pool == null ? "" : pool));
        Plan plan = plan(more == null ? scene : scene.with(Kinds.view(Fixtures.tree(more))), scale(2));
        assertThat(AssumptionWording.lines(plan.report().assumptions())).anyMatch(line -> line.contains(words));
        assertThat(Sketch.briefly(plan.report().findings())).containsExactly("unknown not-modelled web");
    }

    @Test
    void aWorkloadTooLargeToPlayGetsNoNodesAndNoVerdict() {
        Plan plan = plan(full(1, ""), scale(1_000_000));
        assertThat(plan.newNodes()).isEmpty();
        assertThat(Sketch.briefly(plan.report().findings())).containsExactly("unknown scale-up-pending web");
    }

    @Test
    void guardWarnsOnlyWhereNoKnownMachineWouldCome() {
        Cluster cluster = full(1, "").cluster();
        assertThat(concerns(cluster, "")).isEmpty();
        assertThat(concerns(cluster, "nodeSelector: {kubernetes.io/arch: amd46}"))
                .singleElement()
                .asString()
                .contains("NodePool main can only start nodes whose");
        assertThat(concerns(cluster, "requests: {cpu: 40}"))
                .singleElement()
                .asString()
                .contains("only if NodePool main can start a machine with cpu=48");
    }

    private static List<String> concerns(Cluster cluster, String podSpec) {
        KubeObject written = Admission.review(cluster, NodePools.workload(Kinds.DEPLOYMENT, "api", 1, podSpec))
                .object();
        return WriteVerdict.of(Tally.of(cluster), null, written, () -> false).stream()
                .map(Concern::message)
                .toList();
    }

    @Test
    void aPreferredPodAffinityIsAssumedToChangeNoNode() {
        String near =
                "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {}}}]}}";
        Scene scene = Scene.of(Sketch.node("n1", 1, "a"), web(1, near)).with(NodePools.nodeClass(""), pool("main", ""));
        assertThat(AssumptionWording.lines(plan(scene, scale(2)).report().assumptions()))
                .anyMatch(line -> line.contains("preferred pod affinity"));
    }

    @Test
    void aPodThatNamesAFullPoolIsNotAdvisedToLabelANode() {
        Cluster cluster = Sketch.real(Sketch.node("n1", 1, "a"), web(1, "nodeSelector: {karpenter.sh/nodepool: main}"));
        Scene scene =
                new Scene(cluster.at(Fixtures.NOW)).with(NodePools.nodeClass(""), pool("main", "limits: {cpu: 0}"));
        assertThat(Diagnosis.of(scene.cluster()).findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.advice())
                        .singleElement()
                        .asString()
                        .startsWith("Raise the limit of NodePool main"));
    }
}
