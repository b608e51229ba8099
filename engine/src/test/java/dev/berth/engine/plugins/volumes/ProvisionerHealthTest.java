package dev.berth.engine.plugins.volumes;

import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.driver;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.over;
import static dev.berth.engine.testing.Sketch.storageClass;
import static dev.berth.engine.testing.Sketch.template;
import static dev.berth.engine.testing.Sketch.volume;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.plugins.volumes.ProvisionerHealth.State;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProvisionerHealthTest {
    private static final String EBS = "ebs.csi.aws.com";
    private static final String NFS = "example.com/nfs";

    private static PersistentVolume madeBy(String provisioner, String spec) {
        return Kinds.VOLUME.view(Bindings.annotated(
                volume("made", "1Gi", spec).json(), PersistentVolume.PROVISIONED_BY_ANNOTATION, provisioner));
    }

    private static KubeObject registered(String node, String drivers) {
        return manifest(Kinds.CSI_NODE, node, "spec: {drivers: [" + drivers + "]}");
    }

    static Stream<Arguments> signs() {
        KubeObject handed = Kinds.CLAIM.view(Bindings.annotated(
                claim("c", "storageClassName: s").json(), PersistentVolumeClaim.PROVISIONER_ANNOTATION, NFS));
        KubeObject nfsClass = storageClass("s", NFS, false);
        KubeObject event = manifest(
                Kinds.EVENT,
                "e",
                "involvedObject: {kind: PersistentVolumeClaim, namespace: default, name: c}, source: {component: '"
                        + NFS + "_pod_1'}");
        KubeObject nodePlugin = manifest(
                Kinds.DAEMON_SET,
                "node",
                "spec: {"
                        + template(
                                "node",
                                "volumes: [{name: v, hostPath: {path: /var/lib/kubelet/plugins/csi.example.com}}]")
                        + "}");
        KubeObject unlistedController = over(
                deployment("ctl", 0, ""),
                Kinds.DEPLOYMENT,
                "template: {spec: {containers: [{name: a, image: 'app:1'}, {name: b, image: 'sig-storage/csi-provisioner:5'}]}}");
        Pod controllerPod = Kinds.POD.view(
                Sketch.pod("ctl", "").json().withIn("metadata", "labels", JsonObject.of("app", "ebs-csi-controller")));
        return Stream.of(
                arguments("a CSI driver with no sign", EBS, List.of(), State.ABSENT),
                arguments("a CSIDriver", EBS, List.of(driver(EBS)), State.ALIVE),
                arguments(
                        "a built-in type counts as its driver",
                        "kubernetes.io/aws-ebs",
                        List.of(driver(EBS)),
                        State.ALIVE),
                arguments(
                        "volumes from before the migration",
                        "kubernetes.io/aws-ebs",
                        List.of(madeBy("kubernetes.io/aws-ebs", "")),
                        State.ABSENT),
                arguments("registered on a node", EBS, List.of(registered("n", "{name: " + EBS + "}")), State.ALIVE),
                arguments("volumes in a dump without CSI objects", EBS, List.of(madeBy(EBS, "")), State.ALIVE),
                arguments(
                        "volumes of an uninstalled driver",
                        EBS,
                        List.of(madeBy(EBS, ""), registered("n", "")),
                        State.ABSENT),
                arguments(
                        "a listed controller without pods",
                        EBS,
                        List.of(driver(EBS), deployment("ebs-csi-controller", 2, "")),
                        State.CONTROLLER_DOWN),
                arguments(
                        "a listed controller's unready pod, in a dump of pods without namespaces",
                        EBS,
                        List.of(driver(EBS), controllerPod),
                        State.CONTROLLER_DOWN),
                arguments(
                        "an unlisted controller without pods",
                        "csi.example.com",
                        List.of(driver("csi.example.com"), nodePlugin, unlistedController),
                        State.CONTROLLER_DOWN),
                arguments("needs no CSIDriver, and had no claim", "rancher.io/local-path", List.of(), State.UNKNOWN),
                arguments("ignores a claim", NFS, List.of(nfsClass, handed), State.ABSENT),
                arguments("answers a claim", NFS, List.of(nfsClass, handed, event), State.ALIVE));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("signs")
    void weighsSignsOfLife(String name, String provisioner, List<KubeObject> objects, State expected) {
        assertThat(ProvisionerHealth.of(Cluster.of(Standard.CONTROL_PLANE, objects), provisioner)
                        .state())
                .as(name)
                .isEqualTo(expected);
    }

    @Test
    void doesNotCallAbsentWhatCouldNotBeRead() {
        Cluster cluster = Cluster.empty(Standard.CONTROL_PLANE)
                .withCoverage(Coverage.COMPLETE.withUnknown(Kinds.CSI_DRIVER, Coverage.Gap.FORBIDDEN));
        assertThat(ProvisionerHealth.of(cluster, EBS).state()).isEqualTo(State.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({
        "ebs.csi.aws.com, ReadWriteMany, Filesystem, NO",
        "ebs.csi.aws.com, ReadWriteMany, Block, UNKNOWN",
        "efs.csi.aws.com, ReadWriteMany, Filesystem, YES",
        "other.example.com, ReadWriteOnce, Filesystem, YES",
        "other.example.com, ReadWriteMany, Filesystem, UNKNOWN",
        "example.com/nfs, ReadWriteMany, Filesystem, YES"
    })
    void knowsAccessModes(String provisioner, String accessMode, String volumeMode, Answer expected) {
        Cluster cluster = Fixtures.cluster(madeBy(NFS, "accessModes: [ReadWriteMany]"));
        assertThat(ProvisionerHealth.of(cluster, provisioner).gives(accessMode, volumeMode))
                .isEqualTo(expected);
    }

    @Test
    void aNodePluginIsMissingOnlyWhereOthersShowOne() {
        Cluster cluster = Fixtures.cluster(driver(EBS), registered("b", ""));
        assertThat(ProvisionerHealth.of(cluster, EBS).isRegisteredOn("b")).isEqualTo(Answer.UNKNOWN);
        ProvisionerHealth health = ProvisionerHealth.of(cluster.with(registered("a", "{name: " + EBS + "}")), EBS);
        assertThat(List.of(health.isRegisteredOn("a"), health.isRegisteredOn("b")))
                .containsExactly(Answer.YES, Answer.NO);
    }

    @Test
    void usersExtendTheDataFileInWhichEachEntryHasASource() {
        Ecosystem extended =
                new Ecosystem(Fixtures.tree("drivers: {mine.example.com: {accessModes: [ReadWriteMany]}}"));
        Cluster cluster = Cluster.empty(Standard.CONTROL_PLANE).withCoverage(Coverage.COMPLETE.withEcosystem(extended));
        assertThat(ProvisionerHealth.of(cluster, "mine.example.com").gives("ReadWriteMany", "Filesystem"))
                .isEqualTo(Answer.YES);
        JsonObject shipped = Ecosystem.BUILT_IN.section("drivers");
        assertThat(shipped.keys())
                .allSatisfy(name ->
                        assertThat(shipped.object(name).string("source")).startsWith("https://"));
    }
}
