package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.scheduler.Preemption;
import dev.berth.engine.framework.scheduler.SchedulerProfile;
import dev.berth.engine.framework.scheduler.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Explains a pod that every node turns down. */
final class NoNodeFits {
    private NoNodeFits() {}

    static Explanation explain(Inquiry inquiry, PodSource source, List<NodeGroup> failing, Verdict verdict) {
        Preemption preemption = verdict.preemption();
        Funnel funnel = new Funnel(inquiry.facts(), source, failing);
        Explanation root = funnel.root().explain(funnel);
        Explanation found = new Explanation(
                        root.code(), root.status() == Status.UNKNOWN ? Status.UNKNOWN : Status.BLOCKED, root.headline())
                .warnedBy(root)
                .sharing(root.shared());
        root.advice().forEach(found::advise);
        for (Constraint constraint : funnel.relevant()) {
            Explanation part = constraint.equals(funnel.root()) ? root : constraint.explain(funnel);
            part.causes().forEach(found::because);
            boolean wouldDo = constraint.nature() == Constraint.Nature.CONDITION
                    && !funnel.failingOnly(constraint).isEmpty();
            if (funnel.comesAfterRoot(constraint) || wouldDo) {
                part.advice().stream().limit(1).forEach(found::advise);
                found.warnedBy(part);
            } else if (constraint.nature() == Constraint.Nature.DATA) {
                found.warnedBy(part);
            }
        }
        if (funnel.root().nature() == Constraint.Nature.ROOM && !(preemption instanceof Preemption.Evicts)) {
            found.because(whyNoPreemption(inquiry.cluster(), source, funnel, preemption));
        }
        // Where the pod's choice of nodes is all that is wrong, how full the others are is beside the point.
        List<NodeGroup> shown =
                Funnel.isOnlySelection(inquiry.cluster(), failing) ? verdict.fixedNodeGroups() : finalistsFirst(funnel);
        return StalePod.weigh(inquiry, source, found.on(shown).facing(new Obstacle.Unplaceable(source.pod(), failing)));
    }

    private static List<NodeGroup> finalistsFirst(Funnel funnel) {
        List<NodeGroup> shown = new ArrayList<>(funnel.finalists());
        if (!funnel.source().isDaemon()) {
            funnel.all().stream()
                    .filter(group -> !funnel.finalists().contains(group))
                    .forEach(shown::add);
        }
        return shown;
    }

    private static Cause whyNoPreemption(Cluster cluster, PodSource source, Funnel funnel, Preemption preemption) {
        PodSpec spec = source.spec();
        String className = spec.priorityClassName();
        if (preemption instanceof Preemption.Disabled) {
            return new Cause(
                    SchedulerProfile.keyOf(spec),
                    "plugins",
                    "has DefaultPreemption disabled, so the pod evicts nobody");
        }
        if (preemption instanceof Preemption.Never) {
            String detail = "has preemptionPolicy Never, so the pod evicts nobody, whatever their priority";
            return className.isEmpty()
                    ? source.at("preemptionPolicy", detail)
                    : new Cause(Kinds.PRIORITY_CLASS.key("", className), "preemptionPolicy", detail);
        }
        NodeTable nodes = cluster.nodes();
        int own = spec.priority();
        boolean anyLower = nodes.mayHoldPodsBelow(own)
                && nodes.numbers(funnel.names(funnel.finalists())).stream()
                        .anyMatch(node -> nodes.load(node).lowestPriority() < own);
        String priority = "priority " + spec.priority() + (className.isEmpty() ? "" : " (" + className + ")");
        return source.at(
                "priorityClassName",
                "cannot preempt: "
                        + (anyLower
                                ? "evicting all pods below its " + priority + " would still not be enough"
                                : "no pod there is below its " + priority));
    }
}
