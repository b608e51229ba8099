package dev.berth.engine.plugins.devices;

import static dev.berth.engine.testing.Devices.claiming;
import static dev.berth.engine.testing.Devices.gpuClass;
import static dev.berth.engine.testing.Devices.gpus;
import static dev.berth.engine.testing.Devices.slice;
import static dev.berth.engine.testing.Devices.template;
import static dev.berth.engine.testing.Sketch.apply;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.analysis.Capacity;
import dev.berth.engine.analysis.CapacitySearch;
import dev.berth.engine.analysis.NodeModel;
import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.analysis.guard.WriteVerdict;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevicesTest {
    private static final String ONE = "{name: gpu, exactly: {deviceClassName: gpu}}";

    private static Simulation cluster(KubeObject... more) {
        return apply(Sketch.simulated(node("a", 64, ""), node("plain", 64, ""), gpuClass()), more);
    }

    private static Simulation withAllGates(KubeObject... more) {
        FeatureGates gates = FeatureGates.DEFAULT.with(Stream.of(
                        DeviceKinds.EXTENDED_RESOURCE,
                        "DRADeviceTaints",
                        "DRAPartitionableDevices",
                        "DRAConsumableCapacity")
                .map(gate -> gate + "=true")
                .toList());
        return apply(
                Simulation.of(cluster().cluster().withControlPlane(Standard.CONTROL_PLANE.withGates(gates))), more);
    }

    private static String one(String fields) {
        return "{name: gpu, exactly: {deviceClassName: gpu, " + fields + "}}";
    }

    private static long placed(Simulation simulation) {
        return simulation.cluster().list(Kinds.POD).stream()
                .filter(Pod::hasNode)
                .count();
    }

    private static Finding why(Simulation simulation, String deployment) {
        List<Finding> findings = Diagnosis.of(
                        simulation.cluster(), List.of(Kinds.DEPLOYMENT.key("default", deployment)))
                .findings();
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    @Test
    void aPodWaitsForItsTemplateAndThenForTheDeviceOfAnother() {
        Simulation simulation = cluster(gpus("a", 2), deployment("old", 2, claiming("gpu")));
        assertThat(simulation.cluster().list(Kinds.POD))
                .hasSize(2)
                .allMatch(pod -> pod.conditions().isEmpty());

        apply(
                simulation,
                template("gpu", ONE),
                manifest(Kinds.PRIORITY_CLASS, "high", "value: 10"),
                deployment("new", 1, "priorityClassName: high, " + claiming("gpu")));
        Finding waiting = why(simulation, "new");
        assertThat(waiting.code()).isEqualTo(Code.DEVICES_IN_USE);
        assertThat(waiting.summary()).contains("held by Deployment default/old");

        apply(simulation, deployment("old", 1, claiming("gpu")));
        assertThat(simulation.cluster().list(Kinds.POD)).hasSize(2).allMatch(Pod::isReady);
        assertThat(simulation.cluster().list(ResourceClaim.KIND).stream().flatMap(claim -> claim.terms().stream()))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void podsShareAClaimUntilTheLastOneHasGone() {
        String shared = "resourceClaims: [{name: gpu, resourceClaimName: ours}]";
        Simulation simulation = cluster(
                gpus("a", 1),
                deployment("web", 3, shared),
                manifest(ResourceClaim.KIND, "ours", "spec: {devices: {requests: [" + ONE + "]}}"));
        assertThat(simulation.cluster().podsOn("a")).hasSize(3);

        apply(simulation, deployment("web", 1, shared));
        assertThat(simulation.cluster().list(ResourceClaim.KIND).get(0).consumers())
                .hasSize(1);

        ResourceClaim unused = apply(simulation, deployment("web", 0, shared))
                .cluster()
                .list(ResourceClaim.KIND)
                .get(0);
        assertThat(unused.isAllocated()).isFalse();
        assertThat(unused.finalizers()).isEmpty();
    }

    @Test
    void aReplicaIsJudgedByItsOwnClaimAfterTheTemplateWasReplaced() {
        Simulation simulation =
                cluster(gpus("a", 1), template("gpu", one("count: 2")), deployment("web", 1, claiming("gpu")));
        assertThatThrownBy(() -> apply(simulation, template("gpu", ONE))).hasMessageContaining("immutable");

        Simulation replaced =
                Simulation.of(simulation.cluster().without(ResourceClaimTemplate.KIND.key("default", "gpu")));
        apply(replaced, template("gpu", ONE), deployment("web", 2, claiming("gpu")));

        assertThat(placed(replaced)).isEqualTo(1);
        assertThat(why(replaced, "web").advice().get(0)).contains("Its template has changed since");
    }

    @Test
    void aQuotaRefusesTheClaim() {
        Simulation simulation = cluster(
                gpus("a", 8),
                Sketch.quota("gpu.deviceclass.resource.k8s.io/devices: '5'"),
                template("gpu", one("count: 2")),
                deployment("web", 3, claiming("gpu")));

        assertThat(placed(simulation)).isEqualTo(2);
        assertThat(why(simulation, "web").code()).isEqualTo(Code.QUOTA_EXCEEDED);
    }

    @Test
    void capacityCountsDevicesAlsoOnTheNodesThatItAdds() {
        Cluster cluster = cluster(gpus("a", 3), template("gpu", ONE), deployment("web", 1, claiming("gpu")))
                .cluster();

        Capacity capacity = CapacitySearch.of(
                        cluster,
                        List.of(),
                        List.copyOf(cluster.list(Kinds.DEPLOYMENT)),
                        new CapacitySearch.Question(8, new NodeModel("a", "", "", Resources.NONE)))
                .get(0);

        assertThat(capacity.most()).isEqualTo(3);
        assertThat(capacity.toString())
                .contains(new Capacity.MoreNodes(new NodeModel("a", "", "", Resources.NONE), 2, 8, null).toString());
    }

    @Test
    void aRolloutThatNeedsItsOwnDeviceIsDeadlocked() {
        Simulation simulation = cluster(
                gpus("a", 1),
                template("gpu", ONE),
                deployment("web", 1, claiming("gpu")),
                deployment("web", 1, "hostname: next, " + claiming("gpu")));

        assertThat(why(simulation, "web").code()).isEqualTo(Code.ROLLOUT_DEADLOCKED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            16 | 0  | NO_MATCHING_DEVICE | have the same gpu.io/numa
            1  | 30 | NO_MATCHING_DEVICE | have the same gpu.io/numa
            31 | 0  | NO_MATCHING_DEVICE | it wants 31
            33 | 0  | DEVICE_REQUEST_BROKEN | at most 32
            """)
    void aHopelessSearchEndsWithItsCause(int first, int second, Code code, String words) {
        String requests = one("count: " + first)
                + (second == 0 ? "" : ", {name: more, exactly: {deviceClassName: gpu, count: " + second + "}}");
        Finding finding = why(
                cluster(
                        gpus("a", 30),
                        template("gpu", requests, "{matchAttribute: gpu.io/numa}"),
                        deployment("web", 1, claiming("gpu"))),
                "web");

        assertThat(finding.code()).isEqualTo(code);
        assertThat(finding.toString()).contains(words);
    }

    @Test
    void aSearchPastItsBoundIsUnknown() {
        // Whichever twelve the first request takes, the second finds no sixteen on one NUMA node.
        String requests = one("count: 12") + ", {name: more, exactly: {deviceClassName: gpu, count: 16}}";
        Simulation simulation = cluster(
                gpus("a", 30),
                template("gpu", requests, "{requests: [more], matchAttribute: gpu.io/numa}"),
                deployment("web", 1, claiming("gpu")));

        assertThat(why(simulation, "web").status()).isEqualTo(Status.UNKNOWN);
    }

    @Test
    void aPodIsNotJudgedWithoutTheSlices() {
        Cluster read = cluster(template("gpu", ONE))
                .cluster()
                .withCoverage(Coverage.COMPLETE.withUnknown(ResourceSlice.KIND, Coverage.Gap.FORBIDDEN));

        Finding finding = why(apply(Simulation.of(read), deployment("web", 1, claiming("gpu"))), "web");

        assertThat(finding.status()).isEqualTo(Status.UNKNOWN);
        assertThat(finding.summary()).contains("resourceslices");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            devices: [{name: d, taints: [{key: hot, effect: NoSchedule}]}, {name: e}] | count: 1 | 2 | 1
            devices: [{name: d, taints: [{key: hot, effect: NoSchedule}]}, {name: e}] | tolerations: [{key: hot, operator: Exists}] | 2 | 2
            devices: [{name: d, allowMultipleAllocations: true, capacity: {memory: {value: 10Gi}}}] | capacity: {requests: {memory: 3Gi}} | 1 | 3
            devices: [{name: d, allowMultipleAllocations: true, capacity: {memory: {value: 10Gi, requestPolicy: {default: 1Gi, validRange: {min: 1Gi, step: 4Gi}}}}}] | capacity: {requests: {memory: 3Gi}} | 1 | 2
            sharedCounters: [{name: s, counters: {m: {value: 3}}}], devices: [{name: d, consumesCounters: [{counterSet: s, counters: {m: {value: 2}}}]}, {name: e, consumesCounters: [{counterSet: s, counters: {m: {value: 2}}}]}] | count: 1 | 2 | 1
            """)
    void aFeatureCountsOnlyBehindItsGate(String devices, String request, int off, int on) {
        KubeObject[] objects = {
            slice("a", devices), template("gpu", one(request)), deployment("web", 4, claiming("gpu"))
        };

        assertThat(placed(cluster(objects))).isEqualTo(off);
        assertThat(placed(withAllGates(objects))).isEqualTo(on);
        assertThat(why(withAllGates(objects), "web").code()).isEqualTo(Code.DEVICES_IN_USE);
    }

    @Test
    void aClassServesAnExtendedResourceWhereNoDevicePluginDoes() {
        KubeObject[] objects = {
            manifest(DeviceClass.KIND, "served", "spec: {extendedResourceName: gpu.io/card}"),
            gpus("a", 2),
            manifest(Kinds.NODE, "plugin", "status: {allocatable: {cpu: '8', pods: '110', gpu.io/card: '1'}}"),
            manifest(
                    Kinds.DEPLOYMENT,
                    "web",
                    "spec: {replicas: 4, "
                            + Sketch.template("web", "").replace("requests: {cpu: '1'}", "limits: {gpu.io/card: '1'}")
                            + "}")
        };
        assertThat(placed(cluster(objects))).isEqualTo(1);

        Simulation simulation = withAllGates(objects);
        assertThat(placed(simulation)).isEqualTo(3);
        assertThat(simulation.cluster().list(ResourceClaim.KIND)).hasSize(2);

        new Operations(simulation).scale(Kinds.DEPLOYMENT.key("default", "web"), 0);
        simulation.settle();
        assertThat(simulation.cluster().list(ResourceClaim.KIND)).isEmpty();
    }

    @Test
    void readsTheFirstBetaAlsoFromASnapshot() {
        KubeObject slice = ResourceSlice.KIND.view(slice(
                        "a",
                        "devices: [{name: d, basic: {attributes: {model: {string: x}}}}, {name: e, basic: {attributes: {model: {string: x}}}}]")
                .json()
                .with("apiVersion", "resource.k8s.io/v1beta1"));
        KubeObject template = ResourceClaimTemplate.KIND.view(template(
                        "gpu",
                        "{name: gpu, deviceClassName: gpu, count: 2, selectors: [{cel: {expression: \"device.attributes['gpu.io'].model == 'x'\"}}]}")
                .json()
                .with("apiVersion", "resource.k8s.io/v1beta1"));
        for (KubeObject object : List.of(slice, template)) {
            assertThat(Kept.in(object)
                            .rewrite(
                                    object.json(),
                                    text -> text.treatment() == Kept.Treatment.KEPT ? text.value() : "hidden"))
                    .isEqualTo(object.json());
        }

        Simulation simulation = apply(
                Simulation.of(cluster().cluster().with(slice).with(template)), deployment("web", 2, claiming("gpu")));

        assertThat(why(simulation, "web").code()).isEqualTo(Code.DEVICES_IN_USE);
        assertThat(placed(simulation)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"4, true", "5, false"})
    void vouchesOnlyForPodsThatFindADeviceWhereverTheOthersGo(int replicas, boolean isSure) {
        Cluster cluster =
                cluster(gpus("a", 3), gpus("plain", 1), template("gpu", ONE)).cluster();

        assertThat(Scheduler.surelyStart(cluster, List.of(new Arrival(Sketch.pod("web", claiming("gpu")), replicas))))
                .isEqualTo(isSure);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, false"})
    void vouchesForEachRequestByItself(String selector, boolean isSure) {
        String picky = "{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression: '%s'}}]}}";
        Cluster cluster = cluster(gpus("a", 3), template("gpu", ONE), template("picky", picky.formatted(selector)))
                .cluster();
        List<Arrival> arrivals = List.of(
                new Arrival(Sketch.pod("web", claiming("gpu")), 1),
                new Arrival(Sketch.pod("job", claiming("picky")), 1));

        assertThat(Scheduler.surelyStart(cluster, arrivals)).isEqualTo(isSure);
    }

    @Test
    void aDeletedClaimIsNotMadeAgain() {
        Simulation simulation = cluster(template("gpu", ONE), deployment("web", 1, claiming("gpu")));
        Key claim = simulation.cluster().list(ResourceClaim.KIND).get(0).key();

        Simulation without = apply(Simulation.of(simulation.cluster().without(claim)), gpus("a", 1));

        assertThat(placed(without)).isZero();
        assertThat(why(without, "web").advice()).containsExactly("Re-create the pod, so that it gets a new claim.");
    }

    @ParameterizedTest
    @CsvSource({"8, 9, 3, false", "2, 9, 3, true", "8, 2, 3, true"})
    void guardObjectsToReplicasThatWouldGetNoDevice(int devices, int quota, int replicas, boolean objects) {
        Cluster cluster = cluster(
                        gpus("a", devices),
                        Sketch.quota("gpu.deviceclass.resource.k8s.io/devices: '" + quota + "'"),
                        template("gpu", ONE),
                        deployment("web", 1, claiming("gpu")))
                .cluster();
        KubeObject scaled = new Operations(Simulation.of(cluster))
                .apply(deployment("web", replicas, claiming("gpu")))
                .object();

        assertThat(WriteVerdict.of(Tally.of(cluster), cluster.get(scaled.key()), scaled, () -> false))
                .hasSize(objects ? 1 : 0);
    }
}
