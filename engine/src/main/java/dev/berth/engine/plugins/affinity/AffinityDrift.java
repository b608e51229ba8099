package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.NodeLabels;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.Objects;

/** A pod that runs on a node which it would no longer choose. */
public final class AffinityDrift implements SubjectExaminer {
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        Pod astray = Lists.find(subject.placedPods(), pod -> isAstray(cluster, subject, pod));
        if (astray != null) {
            ledger.addRisk(affinityLost(cluster, subject, astray), null);
        }
    }

    private static boolean isAstray(Cluster cluster, Subject subject, Pod pod) {
        boolean selects =
                !pod.spec().nodeSelector().isEmpty() || pod.spec().affinity().requiredNodes() != null;
        return selects
                && cluster.get(Kinds.NODE.key("", pod.nodeName())) instanceof Node node
                && !pod.spec().selects(node)
                && !Lifecycle.PER_NODE.isOf(cluster, subject.key().kind());
    }

    private static Explanation affinityLost(Cluster cluster, Subject subject, Pod pod) {
        PodSource source = PodSource.of(cluster, subject, pod);
        Node node = Objects.requireNonNull(cluster.get(Kinds.NODE, pod.nodeName()));
        String lost = Words.shortened(
                Words.all(NodeLabels.requirements(pod.spec()).stream()
                        .filter(each -> !each.matches(node.labels()))
                        .toList()),
                200);
        Pod again = pod.withoutNode();
        boolean hasPlace = Scheduler.fits(cluster.without(pod.key()), again);
        Explanation found = Explanation.risk(
                Code.AFFINITY_NO_LONGER_HOLDS,
                "its node " + node.name() + " no longer has " + lost + ", and "
                        + (hasPlace ? "it would move to another node" : "no node would take it again"));
        NodeLabels.rules(cluster, source).forEach(found::because);
        return found.because(
                        node.key(),
                        "metadata.labels",
                        "runs pod " + pod.name()
                                + " all the same: Kubernetes checks these rules only when it schedules")
                .advise("Label " + node.name() + " again if it still qualifies, or correct the rule.")
                .warn("restart the pod " + (hasPlace ? "unless it may move." : "before then: it would stay Pending."));
    }
}
