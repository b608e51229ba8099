package dev.berth.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.CsiDriver;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.patch.MergePatch;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import java.util.List;

/** Small clusters at rest, from one line an object. */
public final class Sketch {
    private Sketch() {}

    /** A cluster that began empty, so that its provisioners are played. */
    public static Simulation simulated(KubeObject... objects) {
        return apply(Simulation.of(Simulation.emptyCluster(Standard.CONTROL_PLANE, Fixtures.NOW)), objects);
    }

    /** The same objects, as if they had been read from a real cluster. */
    public static Cluster real(KubeObject... objects) {
        return simulated(objects).cluster().withCoverage(Coverage.COMPLETE);
    }

    /** The cluster rests after each object. */
    public static Simulation apply(Simulation simulation, KubeObject... objects) {
        for (KubeObject object : objects) {
            new Operations(simulation).apply(object);
            assertThat(simulation.settle().rested()).isTrue();
        }
        return simulation;
    }

    public static <T extends KubeObject> T manifest(Kind<T> kind, String name, String yaml) {
        return kind.view(MergePatch.apply(kind.skeleton("default", name), Fixtures.tree("{" + yaml + "}")));
    }

    /** An empty zone leaves the label out. */
    public static Node node(String name, int cpu, String zone) {
        return manifest(
                Kinds.NODE,
                name,
                "metadata: {labels: {kubernetes.io/hostname: %s%s}}, status: {allocatable: {cpu: '%d', memory: 64Gi, pods: '110'}}"
                        .formatted(name, zone.isEmpty() ? "" : ", topology.kubernetes.io/zone: " + zone, cpu));
    }

    /** Each pod asks for one CPU. {@code podSpec} holds further fields of its spec. */
    public static Deployment deployment(String name, int replicas, String podSpec) {
        return manifest(
                Kinds.DEPLOYMENT, name, "spec: {replicas: %d, %s}".formatted(replicas, template(name, podSpec)));
    }

    /** Each pod has a claim {@code data}; {@code claimSpec} holds further fields of its spec. */
    public static StatefulSet statefulSet(String name, int replicas, String claimSpec) {
        return manifest(
                Kinds.STATEFUL_SET,
                name,
                "spec: {replicas: %d, %s, volumeClaimTemplates: [{metadata: {name: data}, spec: %s}]}"
                        .formatted(
                                replicas,
                                template(name, ""),
                                claim("data", claimSpec).specJson()));
    }

    public static Pod pod(String name, String podSpec) {
        return manifest(Kinds.POD, name, "spec: " + podSpec(podSpec));
    }

    public static String mounting(String claim) {
        return "volumes: [{name: data, persistentVolumeClaim: {claimName: " + claim + "}}]";
    }

    /** ReadWriteOnce and 1Gi, unless {@code spec} says otherwise. */
    public static PersistentVolumeClaim claim(String name, String spec) {
        return over(
                manifest(
                        Kinds.CLAIM,
                        name,
                        "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"),
                Kinds.CLAIM,
                spec);
    }

    /** A ReadWriteOnce hostPath, unless {@code spec} says otherwise. */
    public static PersistentVolume volume(String name, String size, String spec) {
        return over(
                manifest(
                        Kinds.VOLUME,
                        name,
                        "spec: {accessModes: [ReadWriteOnce], capacity: {storage: %s}, hostPath: {path: /mnt/data}}"
                                .formatted(size)),
                Kinds.VOLUME,
                spec);
    }

    public static StorageClass storageClass(String name, String provisioner, boolean waitsForConsumer) {
        return manifest(
                Kinds.STORAGE_CLASS,
                name,
                "provisioner: %s, volumeBindingMode: %s"
                        .formatted(provisioner, waitsForConsumer ? "WaitForFirstConsumer" : "Immediate"));
    }

    public static CsiDriver driver(String name) {
        return manifest(Kinds.CSI_DRIVER, name, "spec: {}");
    }

    public static ResourceQuota quota(String hard) {
        return manifest(Kinds.QUOTA, "team", "spec: {hard: {" + hard + "}}");
    }

    /** The object with these fields merged into its spec; a null removes one. */
    public static <T extends KubeObject> T over(T object, Kind<T> kind, String spec) {
        return kind.view(MergePatch.apply(object.json(), Fixtures.tree("spec: {" + spec + "}")));
    }

    public static String template(String app, String podSpec) {
        return "selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %s}}, spec: %s}"
                .formatted(app, app, podSpec(podSpec));
    }

    public static String podSpec(String more) {
        return "{containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}" + mountIn(more) + "}], "
                + more + "}";
    }

    /** The further field by which a container mounts the spec's volume {@code v}, if that holds a ConfigMap or a Secret. */
    public static String mountIn(String podSpec) {
        return podSpec.matches("(?s).*\\{name: v, (secret|configMap|projected):.*")
                ? ", volumeMounts: [{name: v, mountPath: /v}]"
                : "";
    }

    public static String apart(String app, String topologyKey) {
        return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %s, labelSelector: {matchLabels: {app: %s}}}]}}"
                .formatted(topologyKey, app);
    }

    /** As if a webhook had given each pod a container {@code proxy} of two CPUs. */
    public static Cluster withSidecars(Cluster cluster) {
        JsonObject proxy = Fixtures.tree("{name: proxy, image: proxy, resources: {requests: {cpu: '2'}}}");
        Cluster injected = cluster;
        for (Pod pod : cluster.list(Kinds.POD)) {
            injected = injected.with(Kinds.POD.view(pod.json()
                    .edit(
                            "spec",
                            spec -> spec.with(
                                    "containers", spec.array("containers").plus(proxy)))));
        }
        return injected;
    }

    /** Each finding as {@code status code object}. */
    public static List<String> briefly(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.status().id() + " " + finding.code().id() + " "
                        + finding.object().name())
                .toList();
    }
}
