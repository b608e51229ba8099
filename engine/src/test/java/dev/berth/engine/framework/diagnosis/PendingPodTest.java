package dev.berth.engine.framework.diagnosis;

import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.mounting;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.over;
import static dev.berth.engine.testing.Sketch.pod;
import static dev.berth.engine.testing.Sketch.template;

import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.testing.Fixtures;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PendingPodTest {
    private static final String UNSCHEDULABLE =
            "status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, lastTransitionTime: '2026-01-05T12:00:00Z', message: '%s'}]}";

    private static Node tainted(String name, String key) {
        return over(node(name, 4, ""), Kinds.NODE, "taints: [{key: " + key + ", effect: NoSchedule}]");
    }

    private static String asking(String resources) {
        return "containers: [{name: app, image: 'app:1', resources: {" + resources + "}}]";
    }

    private static Pod podAsking(String resources) {
        return over(pod("app", ""), Kinds.POD, asking(resources));
    }

    private static DaemonSet daemons(String name) {
        return manifest(Kinds.DAEMON_SET, name, "spec: {" + template(name, "tolerations: [{operator: Exists}]") + "}");
    }

    @Test
    void tellsOfFragmentationAndOfWhoHoldsTheRoom() {
        Scene.of(node("n1", 2, ""), node("n2", 2, ""), deployment("web", 2, ""), podAsking("requests: {cpu: '2'}"))
                .shows(
                        "blocked insufficient-resources app",
                        "at most 1 free",
                        "2 cpu free between them",
                        "Deployment default/web",
                        "cannot preempt");
    }

    @Test
    void aDaemonSetsSurgePodWaitsForTheOldPodsPort() {
        String spec =
                "spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}, selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}},"
                        + " spec: {containers: [{name: app, image: 'app:%d', ports: [{containerPort: 9100, hostPort: 9100}]}]}}}";
        Scene.of(
                        node("n1", 2, ""),
                        manifest(Kinds.DAEMON_SET, "agent", spec.formatted(1)),
                        manifest(Kinds.DAEMON_SET, "agent", spec.formatted(2)))
                .shows("blocked rollout-deadlocked agent", "9100", "Set maxSurge to 0");
    }

    @Test
    void aCorrectedStatefulSetIsNotBlamedForItsOldPod() {
        Scene.of(
                        node("n1", 2, ""),
                        manifest(
                                Kinds.STATEFUL_SET,
                                "db",
                                "spec: {" + template("db", "nodeSelector: {pool: new}") + "}"),
                        manifest(Kinds.STATEFUL_SET, "db", "spec: {" + template("db", "") + "}"))
                .shows(
                        "blocked node-selector-mismatch db",
                        "db-0 still has an earlier template",
                        "Pod/default/db-0 spec.nodeSelector.pool",
                        "Delete pod db-0");
    }

    @Test
    void hintsAtUnits() {
        Scene.of(node("n1", 2, ""), podAsking("requests: {cpu: '500'}"))
                .shows("blocked insufficient-resources app", "did you mean 500m?");
        Scene.of(node("n1", 2, ""), podAsking("limits: {memory: 400m}"))
                .crashing("app")
                .shows("waiting crash-loop app", "did you mean 400Mi?");
    }

    @Test
    void findsAClaimInAnotherNamespace() {
        Scene.of(node("n1", 2, ""), pod("app", mounting("data")))
                .with(manifest(Kinds.CLAIM, "data", "metadata: {namespace: other}"))
                .shows("blocked claim-missing app", "in namespace other");
    }

    @Test
    void anotherSchedulersSilenceIsUnknownAndItsRefusalBlocks() {
        Scene scene = Scene.of(node("n1", 2, ""), pod("app", "schedulerName: volcano"));
        scene.shows("unknown other-scheduler app", "volcano");
        scene.edit(Kinds.POD, "app", UNSCHEDULABLE.formatted("pod group is not ready"))
                .shows("blocked other-scheduler app", "(observed)", "pod group is not ready");
    }

    @Test
    void gkesSchedulerHasTheDefaultFilters() {
        Scene.of(tainted("n1", "dedicated"), pod("app", "schedulerName: gke.io/optimize-utilization-scheduler"))
                .shows("blocked untolerated-taint app", "dedicated");
    }

    @Test
    void aFargateNodeIsNoRoom() {
        Scene.of(tainted("fargate-1", "eks.amazonaws.com/compute-type"), pod("app", ""))
                .shows("blocked untolerated-taint app", "virtual nodes are not meant for ordinary pods");
    }

    @Test
    void aStartUpTaintNamesItsAgent() {
        Scene.of(tainted("n1", "node.cilium.io/agent-not-ready"), daemons("cilium"), pod("app", ""))
                .crashing("cilium")
                .shows(
                        "blocked nodes-unavailable app",
                        "start-up taint",
                        "DaemonSet/default/cilium",
                        "CrashLoopBackOff",
                        "cleared by Cilium",
                        "Do not tolerate");
    }

    @Test
    void aDeviceThatNoNodeOffersNamesItsPlugin() {
        Pod gpu = podAsking("limits: {nvidia.com/gpu: '1'}");
        Scene.of(node("n1", 2, ""), gpu)
                .shows("blocked insufficient-resources app", "NVIDIA device plugin), and none is to be seen");
        Scene.of(node("n1", 2, ""), daemons("nvidia-device-plugin"), gpu)
                .crashing("nvidia")
                .shows("blocked insufficient-resources app", "no node offers any", "0 of 1 pod ready");
    }

    @Test
    void withoutNodesItGivesThePodsOwnCondition() {
        Scene.of(tainted("n1", "dedicated"), pod("app", ""))
                .lacking(Kinds.NODE)
                .shows(
                        "blocked refusal-observed app",
                        "(observed)",
                        "untolerated taint",
                        "the dump lacks them",
                        "berth snapshot");
    }

    @Test
    void showsBothVerdictsWhereTheyDiffer() {
        Scene.of(tainted("n1", "dedicated"), pod("app", ""))
                .edit(Kinds.POD, "app", UNSCHEDULABLE.formatted("0/1 nodes are available: 1 Insufficient memory."))
                .shows("blocked untolerated-taint app", "differs from berth's", "Insufficient memory");
    }

    @Test
    void whereTheModelFindsRoomAndTheClusterLongHasNotTheClusterIsRight() {
        Scene scene = Scene.of(tainted("n1", "dedicated"), pod("app", ""))
                .edit(Kinds.NODE, "n1", "spec: {taints: null}")
                .edit(Kinds.POD, "app", UNSCHEDULABLE.formatted("0/1 nodes are available: 1 rejected by extender."));
        new Scene(scene.cluster().at(Fixtures.NOW.plusSeconds(60))).shows("waiting not-yet-scheduled app");
        scene.later(Duration.ofHours(1))
                .shows("blocked refusal-observed app", "rejected by extender", "it now fits on n1");
    }

    @Test
    void findsThePodsThatAnAffinityOverlooksInADumpWithoutNamespaces() {
        String affinity =
                "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, namespaces: [other], labelSelector: {matchLabels: {app: db}}}]}}";
        Scene.of(node("n1", 4, ""), deployment("db", 1, ""), pod("app", affinity))
                .lacking(Kinds.NAMESPACE)
                .shows("blocked pod-affinity-unmet app", "the only such pods are in namespace default");
    }
}
