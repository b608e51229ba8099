package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Where an autoscaler shows whose pools are not played, a lack of nodes is no verdict. */
final class Elasticity {
    /** A new node may end these too, depending on where it comes up and on what it has room for. */
    private static final Set<Code> PERHAPS_WANT_OF_NODES =
            EnumSet.of(Code.STORAGE_TOPOLOGY_CONFLICT, Code.VOLUME_NODE_CONFLICT, Code.ROLLOUT_DEADLOCKED);

    private Elasticity() {}

    /** {@code state} is the cluster that the finding is about. */
    static Finding weigh(Cluster state, Finding finding) {
        boolean wantsNodes = finding.isBlocked()
                && (finding.code().isWantOfNodes() || PERHAPS_WANT_OF_NODES.contains(finding.code()))
                && !Lifecycle.PER_NODE.isOf(state, finding.object().kind());
        return !wantsNodes
                ? finding
                : weigh(
                        state,
                        finding,
                        finding.obstacles().stream()
                                .flatMap(obstacle -> obstacle instanceof Obstacle.Unplaceable stuck
                                        ? Stream.of(stuck.pod())
                                        : Stream.empty())
                                .toList());
    }

    /** For a finding that one more node for one of these pods would end. */
    static Finding weigh(Cluster state, Finding finding, List<Pod> pods) {
        Derived<Cluster> facts = new Derived<>(state);
        List<String> autoscalers = pods.stream()
                .filter(pod -> !isTiedDown(state, pod))
                .flatMap(pod -> state.plugins(NodeProvider.class).stream()
                        .flatMap(provider -> provider.mayAddFor(facts, pod).stream()))
                .distinct()
                .toList();
        String names = Words.all(autoscalers);
        return autoscalers.isEmpty()
                ? finding
                : finding.doubted(
                        names + " may add a node",
                        "Check that " + names
                                + " may add a node that takes this pod: berth cannot tell from what it read.");
    }

    /** A new node cannot reach a volume on another host, nor come up in a zone whose every node is down. */
    private static boolean isTiedDown(Cluster state, Pod pod) {
        for (PersistentVolumeClaim claim : state.claimsOf(pod)) {
            PersistentVolume volume = state.volumeOf(claim);
            NodeSelector affinity = volume == null ? null : volume.nodeAffinity();
            if (volume == null || affinity == null) {
                continue;
            }

            List<Node> near = state.nodes().matching(affinity).stream()
                    .mapToObj(state.nodes()::node)
                    .toList();
            if (volume.isOnOneHost() || (near.size() > 1 && near.stream().allMatch(Node::isDown))) {
                return true;
            }
        }
        return false;
    }
}
