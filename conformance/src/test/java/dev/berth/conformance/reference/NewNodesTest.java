package dev.berth.conformance.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.conformance.harness.Clients;
import dev.berth.conformance.harness.ControlPlane;
import dev.berth.conformance.harness.ControlPlane.Part;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.remedy.Blueprint;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.testing.RandomPools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * A real scheduler judges the nodes that berth would add to random clusters: {@code -Dberth.clusters=50} for more.
 * The clusters share a control plane, each with a namespace and a node label of its own. A pod is held to its node by
 * a resource that only this node has, which unlike an affinity leaves its spread as it is.
 */
class NewNodesTest {
    private static final String CLUSTER = "example.com/cluster";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final List<JsonObject> ground = new ArrayList<>();
    /** Nodes and pods by turns, since a node in a new zone changes what a spread allows. */
    private final Map<Integer, List<JsonObject>> stages = new TreeMap<>();

    private final List<JsonObject> blocked = new ArrayList<>();
    private final Map<Key, String> expected = new TreeMap<>();
    private int added;

    @Test
    void eachPodFitsTheNodeThatBerthNamesAndNoBlockedPodFitsAny() {
        int clusters = Integer.getInteger("berth.clusters", 5);
        for (int seed = 0; seed < clusters; seed++) {
            add("seed-" + seed, new RandomPools(seed));
        }
        try (ControlPlane plane = ControlPlane.startWithout(Part.CONTROLLERS, Part.STANDINS)) {
            Clients admin = plane.admin();
            create(admin, ground);
            stages.forEach((stage, objects) -> {
                create(admin, objects);
                long deadline = System.nanoTime() + PATIENCE.toNanos();
                while (stage % 2 == 1
                        && !admin.get("pods", "-A", "--field-selector=spec.nodeName=")
                                .array("items")
                                .isEmpty()
                        && System.nanoTime() < deadline) {
                    admin.rest(Duration.ofMillis(200));
                }
            });
            create(admin, blocked);
            admin.rest();
            Map<Key, String> actual = new TreeMap<>();
            for (Pod pod : admin.get("pods", "-A").array("items").map(Kinds.POD::view)) {
                Condition verdict = Objects.requireNonNull(pod.condition("PodScheduled"), pod + " was not judged");
                actual.put(
                        pod.key(),
                        pod.hasNode() || "".equals(expected.get(pod.key())) ? pod.nodeName() : verdict.message());
            }
            System.out.printf(
                    "%d clusters, %d added nodes, %d placed pods, %d blocked pods%n",
                    clusters, added, expected.size() - blocked.size(), blocked.size());
            assertThat(actual.keySet()).isEqualTo(expected.keySet());
            actual.entrySet().removeAll(expected.entrySet());
            assertThat(actual).as("pods that fare otherwise").isEmpty();
        }
        assertThat(added).isGreaterThan(clusters);
    }

    private void add(String name, RandomPools played) {
        Cluster cluster = played.cluster;
        ground.add(Kinds.NAMESPACE.skeleton("", name));
        ground.add(Kinds.SERVICE_ACCOUNT.skeleton(name, "default"));
        added += cluster.nodes().derive(AddedNode.ALL).size();
        for (KubeObject volume : cluster.list(Kinds.VOLUME)) {
            ground.add(manifest(volume).edit("spec", spec -> spec.without("claimRef")));
        }
        for (KubeObject claim : cluster.list(Kinds.CLAIM)) {
            ground.add(manifest(claim)
                    .withIn("metadata", "namespace", name)
                    .withIn("metadata", "annotations", claim.annotations().json()));
        }
        int stage = 0;
        for (Key key : played.history) {
            KubeObject object = Objects.requireNonNull(cluster.get(key));
            stage += (stage % 2 == 1) == (object instanceof Pod) ? 0 : 1;
            stages.computeIfAbsent(stage, unused -> new ArrayList<>())
                    .add(object instanceof Pod pod ? pod(name, pod) : node(name, (Node) object));
        }
        cluster.podsWithoutNode().forEach(pod -> blocked.add(pod(name, pod)));
    }

    private static void create(Clients admin, List<JsonObject> objects) {
        admin.kubectl()
                .input(JsonObject.of("apiVersion", "v1", "kind", "List", "items", objects)
                        .toString())
                .output("create", "--validate=false", "-f", "-");
    }

    private static JsonObject node(String cluster, Node node) {
        JsonObject size = node.allocatable().toJson().with("example.com/" + node.name(), "1000");
        return manifest(node)
                .editIn("metadata", "labels", labels -> labels.with(CLUSTER, cluster))
                .with("status", JsonObject.of("capacity", size));
    }

    private JsonObject pod(String namespace, Pod pod) {
        expected.put(Kinds.POD.key(namespace, pod.name()), pod.nodeName());
        JsonObject pin = pod.hasNode() ? JsonObject.of("example.com/" + pod.nodeName(), "1") : JsonObject.EMPTY;
        // No controller takes this taint off a new node.
        JsonObject toleration = JsonObject.of("key", "node.kubernetes.io/not-ready", "operator", "Exists");
        return manifest(pod)
                .withIn("metadata", "namespace", namespace)
                .edit(
                        "spec",
                        spec -> spec.without("nodeName")
                                .withIn("nodeSelector", CLUSTER, namespace)
                                .with("tolerations", spec.array("tolerations").plus(toleration))
                                .editEach(
                                        "containers",
                                        container -> container.editIn(
                                                "resources", "limits", limits -> limits.withAll(pin))));
    }

    private static JsonObject manifest(KubeObject object) {
        return Blueprint.of(object, List.of()).json().edit("metadata", metadata -> metadata.without("ownerReferences"));
    }
}
