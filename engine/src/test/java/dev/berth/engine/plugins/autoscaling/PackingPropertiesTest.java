package dev.berth.engine.plugins.autoscaling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.plugins.workloads.daemonset.DaemonPods;
import dev.berth.engine.testing.NodePools;
import dev.berth.engine.testing.RandomPools;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On random clusters. The checks read the pools' JSON with Kubernetes' own selectors, and share no code with the packing. */
class PackingPropertiesTest {
    private static final String POOL = "karpenter.sh/nodepool";

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("berth.clusters", 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void addedNodesAreAllowedAndUsedAndNoneIsOverlooked(long seed) {
        RandomPools played = new RandomPools(seed);
        Cluster cluster = played.cluster;
        for (KubeObject pool : played.pools) {
            List<Node> own = nodesOf(cluster, pool);
            assertThat(own).as("requirements of %s", pool).allMatch(node -> allows(pool, node));
            assertThat(isWithinLimits(pool, own)).as("limits of %s", pool).isTrue();
            assertThat(own)
                    .as("empty nodes")
                    .allMatch(node -> cluster.podsOn(node.name()).stream().anyMatch(pod -> !pod.isOfDaemonSet()));
        }
        for (Pod pod : cluster.podsWithoutNode()) {
            assertThat(pod.isOfDaemonSet()).as("no room is left for %s", pod).isFalse();
            assertThat(search(played, pod).stream().limit(1))
                    .as(() -> "a node would take " + pod.specJson().without("volumes") + " among "
                            + played.pools.stream().map(KubeObject::specJson).toList())
                    .isEmpty();
        }
        assertThat(Diagnosis.of(cluster).findings())
                .filteredOn(finding -> finding.missing() > 0)
                .allMatch(Finding::isBlocked);
    }

    private static List<Node> nodesOf(Cluster cluster, KubeObject pool) {
        return cluster.list(Kinds.NODE).stream()
                .filter(node -> pool.name().equals(node.labels().get(POOL)))
                .toList();
    }

    private static boolean allows(KubeObject pool, Node node) {
        JsonObject spec = pool.specJson().at("template", "spec");
        return spec.array("requirements").map(Requirement::from).stream().allMatch(each -> each.matches(node.labels()))
                && node.taints().equals(spec.array("taints").map(Taint::from));
    }

    private static boolean isWithinLimits(KubeObject pool, List<Node> nodes) {
        Resources limits = Resources.from(pool.specJson().object("limits"));
        Resources used = nodes.stream()
                .map(Node::capacity)
                .reduce(Resources.NONE, Resources::plus)
                .with("nodes", Quantity.of(nodes.size()));
        return limits.names().stream().noneMatch(name -> used.get(name).exceeds(limits.get(name)));
    }

    /** Tries every pool, type, zone, capacity type and team. */
    private static List<Labels> search(RandomPools played, Pod pod) {
        List<Labels> found = new ArrayList<>();
        for (KubeObject pool : played.pools) {
            boolean hasTeams = pool.specJson().toString().contains("team");
            for (MachineType type : NodePools.TYPES) {
                for (MachineType.Offering offering : type.offerings()) {
                    for (String team : hasTeams ? List.of("x", "y") : List.of("")) {
                        Node node = node(pool, type, offering, team);
                        List<Node> own = new ArrayList<>(nodesOf(played.cluster, pool));
                        own.add(node);
                        if (allows(pool, node) && isWithinLimits(pool, own) && takes(played.cluster, node, pod)) {
                            found.add(node.labels());
                        }
                    }
                }
            }
        }
        return found;
    }

    private static Node node(KubeObject pool, MachineType type, MachineType.Offering offering, String team) {
        JsonObject labels = JsonObject.of(
                        Labels.HOSTNAME,
                        "tried",
                        Labels.ZONE,
                        offering.zone(),
                        "topology.ebs.csi.aws.com/zone",
                        offering.zone(),
                        "karpenter.sh/capacity-type",
                        offering.capacityType())
                .withNonEmpty("team", team);
        for (String key : type.labels().keySet()) {
            labels =
                    labels.with(key, type.labels().get(key).stream().findFirst().orElse(null));
        }
        return Kinds.NODE.view(Kinds.NODE
                .skeleton("", "tried")
                .withIn("metadata", "labels", labels)
                .with("spec", pool.specJson().at("template", "spec").only(List.of("taints")))
                .with("status", JsonObject.of("capacity", type.capacity().toJson())));
    }

    private static boolean takes(Cluster cluster, Node node, Pod pod) {
        Cluster with = cluster.with(node);
        for (DaemonSet set : cluster.list(Kinds.DAEMON_SET)) {
            DaemonPods pods = new DaemonPods(cluster, set);
            if (pods.eligibility(node) == DaemonPods.Eligibility.WANTED) {
                with = with.with(Kinds.POD.view(pods.forAnyNode()
                        .json()
                        .withIn("metadata", "name", set.name())
                        .withIn("spec", "nodeName", node.name())));
            }
        }
        return !Scheduler.fitting(with, pod, with.nodes().named(node.name())).isEmpty();
    }
}
