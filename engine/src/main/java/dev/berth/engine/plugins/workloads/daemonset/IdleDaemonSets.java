package dev.berth.engine.plugins.workloads.daemonset;

import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.NodeLabels;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.taints.KnownTaint;
import dev.berth.engine.plugins.taints.TaintExplanation;
import dev.berth.engine.plugins.taints.TaintReason;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A DaemonSet that wants no pod anywhere, which kubectl shows as a healthy 0/0. */
public final class IdleDaemonSets implements SubjectExaminer {
    private static final String STATE = "can place no pod";

    /** One that selects no node is idle by design, unless it narrowly misses one or the user has asked about it. */
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        if (!(subject.object() instanceof DaemonSet set)
                || !inquiry.knows(Kinds.NODE)
                || cluster.nodes().size() == 0) {
            return;
        }
        DaemonPods pods = new DaemonPods(cluster, set);
        PodSource source = PodSource.of(set, pods.forAnyNode());
        BitSet selected = cluster.nodes().selectedBy(source.spec());
        if (selected.intersects(cluster.nodes().toleratedBy(source.spec().tolerations()))) {
            return;
        }
        Explanation found =
                selected.isEmpty() ? idle(cluster, source, asked) : excluded(cluster, source, pods, selected);
        if (found != null) {
            ledger.add(found, STATE, 0, null);
        }
    }

    private static @Nullable Explanation idle(Cluster cluster, PodSource source, boolean asked) {
        String meant = NodeLabels.requirements(source.spec()).stream()
                .filter(each -> cluster.nodes().meeting(each).isEmpty())
                .map(each -> NodeLabels.meant(cluster, each))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (meant == null && !asked) {
            return null;
        }
        Explanation found = meant == null
                ? Explanation.waiting(Code.NODE_SELECTOR_MISMATCH, "it selects no node, and is idle until one matches")
                        .advise("If it should run somewhere, label that node or correct the selector.")
                : Explanation.risk(Code.NODE_SELECTOR_MISMATCH, "it selects no node; did you mean " + meant + "?")
                        .advise("Change it to " + meant + ".");
        NodeLabels.rules(cluster, source).forEach(found::because);
        return found;
    }

    private static @Nullable Explanation excluded(Cluster cluster, PodSource source, DaemonPods pods, BitSet selected) {
        Map<Taint, List<String>> nodes = new LinkedHashMap<>();
        selected.stream()
                .mapToObj(cluster.nodes()::node)
                .forEach(node -> pods.untolerated(node)
                        .forEach(taint -> nodes.computeIfAbsent(taint, each -> new ArrayList<>())
                                .add(node.name())));
        // Virtual nodes run no DaemonSets, whatever those tolerate.
        if (nodes.keySet().stream()
                .map(taint -> KnownTaint.of(cluster, taint))
                .allMatch(known -> known != null && known.role().equals("virtual-node"))) {
            return null;
        }
        Explanation found = Explanation.risk(
                Code.DAEMONSET_EXCLUDED, "taints keep it off every node that it selects, so it shows as 0/0");
        NodeLabels.rules(cluster, source).forEach(found::because);
        nodes.entrySet().stream().limit(3).forEach(entry -> {
            Cause nearMiss = TaintExplanation.nearMiss(source, entry.getKey());
            found.because(TaintExplanation.at(entry.getValue(), "spec.taints", "has the taint " + entry.getKey()))
                    .because(
                            nearMiss != null
                                    ? nearMiss
                                    : source.at(
                                            "tolerations",
                                            "has no toleration for "
                                                    + entry.getKey().key()));
        });
        List<NodeGroup> groups = nodes.entrySet().stream()
                .map(entry -> new NodeGroup(
                        entry.getValue(), List.<NodeReason>of(new TaintReason.Untolerated(entry.getKey()))))
                .toList();
        return found.facing(new Obstacle.Unplaceable(source.pod(), groups))
                .advise("If it should run there, add a toleration for " + Words.some(nodes.keySet()) + ".")
                .warn("remove the taint: it keeps the node for other work.");
    }
}
