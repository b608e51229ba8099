package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Resident;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.workload.TemplatePods;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The DaemonSets' share of a node that is yet to come. */
final class Daemons {
    /** The {@code pod} is as admission and webhooks leave it. */
    private record Daemon(PodSpec template, Resident pod) {}

    private final List<Daemon> all = new ArrayList<>();

    Daemons(Cluster cluster) {
        for (DaemonSet set : cluster.list(Kinds.DAEMON_SET)) {
            Pod sample = TemplatePods.sample(cluster, set);
            if (!set.isTerminating() && !sample.hasNode()) {
                Pod live = cluster.findPod(
                        set.namespace(), set.selector(), pod -> pod.isControlledBy(set) && pod.isActive());
                Pod pod = live != null
                        ? live
                        : Kinds.POD.cast(Admission.review(cluster, sample).object());
                all.add(new Daemon(sample.spec(), Resident.of(pod)));
            }
        }
    }

    /** For each of the nodes, the pods that it would get. */
    List<NodeLoad> on(NodeTable nodes) {
        List<BitSet> eligible = all.stream()
                .map(daemon -> {
                    BitSet selected = nodes.selectedBy(daemon.template());
                    selected.and(nodes.toleratedBy(daemon.template().tolerations()));
                    return selected;
                })
                .toList();
        Map<BitSet, NodeLoad> shared = new HashMap<>();
        List<NodeLoad> loads = new ArrayList<>(nodes.size());
        for (int node = 0; node < nodes.size(); node++) {
            BitSet daemons = new BitSet();
            for (int daemon = 0; daemon < all.size(); daemon++) {
                daemons.set(daemon, eligible.get(daemon).get(node));
            }
            loads.add(shared.computeIfAbsent(
                    daemons,
                    some -> NodeLoad.of(some.stream()
                            .mapToObj(daemon -> all.get(daemon).pod())
                            .toList())));
        }
        return loads;
    }

    /** The node without the room that those DaemonSets will take which have no pod on it yet. */
    Node withoutTheirShare(Cluster cluster, Node node) {
        NodeTable alone = NodeTable.ofEmpty(List.of(node));
        List<Pod> present = cluster.podsOn(node.name());
        Resources left = node.allocatable();
        for (Resident due : on(alone).get(0).residents()) {
            if (present.stream().noneMatch(pod -> pod.owners().equals(due.pod().owners()))) {
                left = left.minus(due.pod().requests().with(Resources.PODS, Quantity.of(1)));
            }
        }
        return Kinds.NODE.view(node.json().withIn("status", "allocatable", left.toJson()));
    }
}
