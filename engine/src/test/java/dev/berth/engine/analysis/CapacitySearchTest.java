package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.apart;
import static dev.berth.engine.testing.Sketch.apply;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.pod;
import static dev.berth.engine.testing.Sketch.quota;
import static dev.berth.engine.testing.Sketch.real;
import static dev.berth.engine.testing.Sketch.simulated;
import static dev.berth.engine.testing.Sketch.statefulSet;
import static dev.berth.engine.testing.Sketch.storageClass;
import static dev.berth.engine.testing.Sketch.template;
import static dev.berth.engine.testing.Sketch.volume;
import static dev.berth.engine.testing.Sketch.withSidecars;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.engine.analysis.Capacity.Limit;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.simulation.Simulation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CapacitySearchTest {
    private static Capacity capacity(Cluster cluster, KubeObject object, Integer replicas, String like) {
        List<KubeObject> manifests = cluster.get(object.key()) == null ? List.of(object) : List.of();
        return CapacitySearch.of(
                        cluster,
                        manifests,
                        List.of(object),
                        new CapacitySearch.Question(
                                replicas, like == null ? null : new NodeModel(like, "", "", Resources.NONE)))
                .get(0);
    }

    static Stream<Arguments> limits() {
        KubeObject web = deployment("web", 2, "");
        return Stream.of(
                arguments("nodes", web, List.of(), 20, Limit.NODES),
                arguments("quota", web, List.of(quota("cpu: '7'")), 7, Limit.QUOTA),
                arguments("nodes, with quota just behind", web, List.of(quota("cpu: '21'")), 20, Limit.NODES),
                arguments(
                        "a manifest that asks for too many",
                        deployment("web", 2_000_000_000, ""),
                        List.of(),
                        20,
                        Limit.NODES),
                arguments(
                        "anti-affinity",
                        deployment("web", 1, apart("web", Labels.HOSTNAME)),
                        List.of(),
                        2,
                        Limit.SPREAD),
                arguments(
                        "volumes",
                        statefulSet("db", 1, "storageClassName: s"),
                        List.of(
                                storageClass("s", StorageClass.NO_PROVISIONER, true),
                                volume("v1", "1Gi", "storageClassName: s"),
                                volume("v2", "1Gi", "storageClassName: s")),
                        2,
                        Limit.VOLUMES),
                arguments("admission", deployment("web", 1, "serviceAccountName: nope"), List.of(), 0, Limit.ADMISSION),
                arguments("copies of a pod", pod("p", ""), List.of(), 20, Limit.NODES),
                arguments(
                        "no preemption",
                        deployment("web", 1, "priorityClassName: high"),
                        List.of(manifest(Kinds.PRIORITY_CLASS, "high", "value: 10"), deployment("low", 15, "")),
                        5,
                        Limit.NODES));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("limits")
    void findsTheMostAndWhatEndsIt(String name, KubeObject subject, List<KubeObject> others, int most, Limit limit) {
        Simulation simulation =
                apply(simulated(node("a", 10, ""), node("b", 10, "")), others.toArray(KubeObject[]::new));
        Capacity capacity = capacity(simulation.cluster(), subject, null, null);
        assertThat(capacity.most() + " " + capacity.limit()).as(name).isEqualTo(most + " " + limit);
    }

    @Test
    void addedNodesGiveTheirDaemonSetsRoomFirst() {
        Deployment web = deployment("web", 2, "");
        Cluster cluster = real(
                node("a", 4, ""), manifest(Kinds.DAEMON_SET, "agent", "spec: {" + template("agent", "") + "}"), web);
        assertThat(capacity(cluster, web, 3, "a").growth().fewest()).isZero();
        assertThat(capacity(cluster, web, 18, "a").growth().fewest()).isEqualTo(5);
        assertThat(capacity(cluster, web, 19, "a").growth().fewest()).isEqualTo(6);
    }

    @Test
    void countsEachReplicaWithTheSidecarsOfTheLiveOnes() {
        Deployment web = deployment("web", 1, "");
        Cluster cluster = withSidecars(real(node("a", 10, ""), web));
        assertThat(capacity(cluster, web, null, null).most()).isEqualTo(3);
        assertThat(CapacitySearch.notes(cluster, List.of(web)))
                .singleElement()
                .asString()
                .contains("the container proxy");
    }

    @Test
    void noNumberOfNodesPassesAQuota() {
        Deployment web = deployment("web", 2, "");
        Capacity.MoreNodes growth = capacity(real(node("a", 2, ""), quota("cpu: '9'"), web), web, 12, "a")
                .growth();
        assertThat(growth.fewest()).isNull();
        assertThat(growth.reached() + " " + growth.why().code()).isEqualTo("9 QUOTA_EXCEEDED");
    }

    @Test
    void givesNoNumberWhereNodesWereNotRead() {
        Deployment web = deployment("web", 0, "");
        Cluster cluster = real(web).withCoverage(Coverage.COMPLETE.withUnknown(Kinds.NODE, Coverage.Gap.FORBIDDEN));
        assertThat(capacity(cluster, web, null, null).limit()).isEqualTo(Limit.UNKNOWN);
    }
}
