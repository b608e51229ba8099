package dev.berth.engine.testing;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.patch.MergePatch;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Karpenter's objects, written from its documentation. */
public final class NodePools {
    public static final List<String> ZONES = List.of("a", "b", "c");

    /** Each is in every zone, and spot costs half. */
    public static final List<MachineType> TYPES = List.of(
            type("m5.large", 2, 8, "amd64", 0, "0.1"),
            type("m5.xlarge", 4, 16, "amd64", 0, "0.2"),
            type("m5.2xlarge", 8, 32, "amd64", 0, "0.4"),
            type("r5.xlarge", 4, 32, "amd64", 0, "0.3"),
            type("m6g.xlarge", 4, 16, "arm64", 0, "0.22"),
            type("g5.xlarge", 4, 16, "amd64", 1, "1"));

    private NodePools() {}

    private static MachineType type(String name, int cpu, int gibibytes, String architecture, int gpus, String price) {
        Resources size = Resources.from(
                Fixtures.tree("{cpu: %d, memory: %dGi, pods: 20, nvidia.com/gpu: %d}".formatted(cpu, gibibytes, gpus)));
        List<MachineType.Offering> offerings = new ArrayList<>();
        for (String zone : ZONES) {
            offerings.add(new MachineType.Offering(zone, "on-demand", new BigDecimal(price)));
            offerings.add(
                    new MachineType.Offering(zone, "spot", new BigDecimal(price).multiply(new BigDecimal("0.5"))));
        }
        return new MachineType(
                name,
                size,
                size,
                Map.of(
                        MachineType.LABEL,
                        List.of(name),
                        "kubernetes.io/arch",
                        List.of(architecture),
                        "kubernetes.io/os",
                        List.of("linux"),
                        "karpenter.k8s.aws/instance-cpu",
                        List.of(String.valueOf(cpu)),
                        "karpenter.k8s.aws/instance-gpu-name",
                        gpus > 0 ? List.of("a10g") : List.of()),
                offerings);
    }

    /** An empty cluster with the node class {@code main}. Without types, berth has been given no list. */
    public static Simulation cluster(List<MachineType> types, KubeObject... objects) {
        ControlPlane plane = types.isEmpty() ? Standard.CONTROL_PLANE : Standard.renting(Standard.CONTROL_PLANE, types);
        Cluster empty = Simulation.emptyCluster(plane, Fixtures.NOW).with(nodeClass(""));
        return Sketch.apply(Simulation.of(empty), objects);
    }

    /** With subnets in each zone, unless the fields say otherwise. */
    public static KubeObject nodeClass(String fields) {
        JsonObject usual = Fixtures.tree(
                "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: main}, status: {subnets: [{zone: a, zoneID: z1}, {zone: b, zoneID: z2}, {zone: c, zoneID: z3}]}}");
        return Kinds.view(MergePatch.apply(usual, Fixtures.tree("{" + fields + "}")));
    }

    /** The fields are those of its spec and of its template's spec, mixed; {@code labels} are the template's. */
    public static KubeObject pool(String name, String fields) {
        JsonObject given = Fixtures.tree("{" + fields + "}");
        List<String> own = List.of("limits", "weight", "replicas");
        JsonObject template = Fixtures.tree("nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}")
                .withAll(given.withoutAll(own).without("labels"));
        return Kinds.view(Fixtures.tree(
                        "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %s}}".formatted(name))
                .with(
                        "spec",
                        given.only(own)
                                .with(
                                        "template",
                                        JsonObject.of("metadata", given.only(List.of("labels")), "spec", template))));
    }

    /** Its pods ask for one CPU, unless the fields of their spec have {@code requests}. */
    public static KubeObject workload(Kind<?> kind, String name, int replicas, String podSpec) {
        JsonObject given = Fixtures.tree("{" + podSpec + "}");
        JsonObject requests = given.has("requests") ? given.object("requests") : JsonObject.of("cpu", "1");
        JsonObject container = JsonObject.of(
                "name",
                "app",
                "image",
                "app:1",
                "ports",
                given.get("ports"),
                "resources",
                JsonObject.of("requests", requests, "limits", requests.withoutAll(List.of("cpu", "memory"))));
        JsonObject labels = JsonObject.of("app", name);
        JsonObject template = JsonObject.of(
                "metadata",
                JsonObject.of("labels", labels),
                "spec",
                given.withoutAll(List.of("requests", "ports")).with("containers", List.of(container)));
        return kind.create(
                "default",
                name,
                JsonObject.of(
                        "replicas",
                        kind.equals(Kinds.DAEMON_SET) ? null : replicas,
                        "selector",
                        JsonObject.of("matchLabels", labels),
                        "template",
                        template));
    }

    public static KubeObject web(int replicas, String podSpec) {
        return workload(Kinds.DEPLOYMENT, "web", replicas, podSpec);
    }

    /** {@code values} are separated by commas. */
    public static String requirement(String key, String operator, String values) {
        return "{key: %s, operator: %s, values: [%s]}".formatted(key, operator, values.replaceAll("[^, ]+", "'$0'"));
    }

    public static String spread(String app, String key, String whenUnsatisfiable) {
        return "topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, whenUnsatisfiable: %s, labelSelector: {matchLabels: {app: %s}}}]"
                .formatted(key, whenUnsatisfiable, app);
    }

    /** A volume in the zone, and a claim of the same name that is bound to it. */
    public static KubeObject[] disk(String name, String zone) {
        return new KubeObject[] {
            Sketch.volume(
                    name,
                    "1Gi",
                    "storageClassName: '', nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [%s]}]}}"
                            .formatted(requirement("topology.ebs.csi.aws.com/zone", "In", zone))),
            Sketch.claim(name, "storageClassName: '', volumeName: " + name)
        };
    }
}
