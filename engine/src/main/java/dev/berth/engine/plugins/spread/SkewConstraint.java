package dev.berth.engine.plugins.spread;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.SpreadConstraint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.diagnosis.Constraint;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.NodeLabels;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import dev.berth.engine.framework.scheduler.SchedulerProfile;
import dev.berth.engine.plugins.taints.TaintReason;
import java.lang.annotation.Target;
import java.util.BitSet;
import java.util.List;

/** Explains a spread constraint that no node keeps. */
public final class SkewConstraint implements PlacementRemedy {
    @Override
    public Scope scope() {
        return new Scope(
                Nature.RULE,
                List.of(SpreadReason.SpreadSkew.class, SpreadReason.SpreadLabelMissing.class),
                "topology spread constraints");
    }

    @Override
    public Explanation explain(Funnel funnel) {
        Cluster cluster = funnel.cluster();
        PodSource source = funnel.source();
        List<NodeGroup> groups = funnel.groupsFor(this);
        List<SpreadReason.SpreadSkew> skews = Funnel.reasons(groups, SpreadReason.SpreadSkew.class);
        if (skews.isEmpty()) {
            SpreadReason.SpreadLabelMissing missing = Funnel.reasons(groups, SpreadReason.SpreadLabelMissing.class)
                    .get(0);
            String lacks = " lacks the label " + missing.topologyKey() + " that it must spread by";
            return Explanation.blocked(
                            Code.SPREAD_UNSATISFIABLE,
                            funnel.finalistsPhrase()
                                    + lacks
                                    + (NodeLabels.isOnNoNode(cluster, missing.topologyKey())
                                            ? NodeLabels.keyHint(cluster, missing.topologyKey())
                                            : ""))
                    .because(at(
                            source,
                            "[" + missing.index() + "].topologyKey",
                            "must spread by " + missing.topologyKey() + ", and skips nodes without that label"))
                    .advise("Label the nodes with " + missing.topologyKey()
                            + ", correct the topologyKey, or use whenUnsatisfiable: ScheduleAnyway."
                            + howToChange(source));
        }
        SpreadReason.SpreadSkew skew = skews.get(0);
        SpreadConstraint constraint = skew.constraint();
        String field = "[" + skew.index() + "]";
        Explanation found = Explanation.blocked(
                Code.SPREAD_UNSATISFIABLE,
                funnel.finalistsPhrase() + " would break its spread over " + constraint.topologyKey()
                        + whySkewed(funnel, skew));
        found.because(at(
                source,
                field,
                "must spread over " + constraint.topologyKey() + " with maxSkew " + constraint.maxSkew() + "; "
                        + skew.domain() + " has " + Words.count(skew.count(), "pod")
                        + ", and the emptiest domain counts as " + skew.least()));
        String relax = "raise maxSkew, or use whenUnsatisfiable: ScheduleAnyway." + howToChange(source);
        if (skew.emptiest().isEmpty()) {
            return found.because(at(
                            source,
                            field + ".minDomains",
                            "has minDomains " + constraint.minDomains()
                                    + "; with fewer domains than that, the emptiest counts as 0"))
                    .advise((isConfined(funnel, constraint.topologyKey())
                                    ? "Its own rules allow no further domain, so lower"
                                    : "Add nodes in more domains, lower")
                            + " minDomains, " + relax);
        }
        return emptiestDomain(funnel, found, skew, relax);
    }

    /** A pod that states no constraints has those of its scheduler's profile. */
    private static Cause at(PodSource source, String field, String detail) {
        return source.spec().spreadConstraints().isEmpty()
                ? new Cause(
                        SchedulerProfile.keyOf(source.spec()),
                        "pluginConfig[PodTopologySpread].args.defaultConstraints" + field,
                        "says that the pod " + detail)
                : source.at("topologySpreadConstraints" + field, detail);
    }

    private static String howToChange(PodSource source) {
        return source.spec().spreadConstraints().isEmpty()
                ? " The constraint is a default of the scheduler profile "
                        + source.spec().schedulerName()
                        + ": change it there, or give the pod topologySpreadConstraints of its own."
                : source.howToChange();
    }

    private static String whySkewed(Funnel funnel, SpreadReason.SpreadSkew skew) {
        if (skew.emptiest().isEmpty()) {
            return ", because it has fewer domains than its minDomains of "
                    + skew.constraint().minDomains();
        }
        return ", because " + Words.some(skew.emptiest()) + " counts too and "
                + (funnel.dataIsInOneDomain(skew.constraint().topologyKey())
                        ? "the pod's data is in " + skew.domain()
                        : "cannot take a pod");
    }

    private static boolean isConfined(Funnel funnel, String topologyKey) {
        return NodeLabels.requirements(funnel.source().spec()).stream()
                .anyMatch(each -> each.key().equals(topologyKey) && each.operator() == Requirement.Operator.IN);
    }

    private static Explanation emptiestDomain(
            Funnel funnel, Explanation found, SpreadReason.SpreadSkew skew, String relax) {
        Cluster cluster = funnel.cluster();
        PodSource source = funnel.source();
        SpreadConstraint constraint = skew.constraint();
        String domain = skew.emptiest().get(0);
        NodeTable nodes = cluster.nodes();
        BitSet there = nodes.meeting(Requirement.equalTo(constraint.topologyKey(), domain));
        NodeGroup group =
                Lists.find(funnel.all(), each -> nodes.numbers(each.nodes()).intersects(there));
        if (group == null) {
            return found.advise("Make room in " + domain + ", " + relax);
        }
        boolean tainted = !constraint.honorsTaints()
                && !Funnel.reasons(List.of(group), TaintReason.Untolerated.class)
                        .isEmpty();
        there.and(nodes.numbers(group.nodes()));
        String node = nodes.name(there.nextSetBit(0));
        found.because(
                Kinds.NODE.key("", node),
                (node.equals(domain) ? "is that domain" : "is in that domain, " + domain) + ", and "
                        + String.join("; ", NodeReason.describeAll(group.reasons()))
                        + (tainted ? ". Spreading counts tainted nodes unless nodeTaintsPolicy is Honor" : ""));
        return tainted
                ? found.advise(
                                "Set nodeTaintsPolicy: Honor on the constraint, so that nodes which the pod cannot use are not counted."
                                        + howToChange(source))
                        .warn("remove or tolerate the taint to even out the spread.")
                : found.advise(otherWay(funnel, group, skew) + ", " + relax);
    }

    private static String otherWay(Funnel funnel, NodeGroup emptiest, SpreadReason.SpreadSkew skew) {
        String domain = skew.emptiest().get(0);
        boolean barredByData = emptiest.reasons().stream()
                .anyMatch(reason -> Constraint.of(funnel.cluster(), reason).nature() == Nature.DATA);
        return barredByData
                ? "Its volume cannot follow it to " + domain + ", so move another pod out of " + skew.domain()
                : "Make room for the pod in " + domain;
    }

    @Override
    public List<Move> moves(Target target, NodeReason reason) {
        SpreadMoves moves = new SpreadMoves(target.situation(), target.template(), target.node());
        if (reason instanceof SpreadReason.SpreadSkew skew) {
            return moves.spread(skew.index(), skew.constraint().topologyKey(), skew);
        }
        SpreadReason.SpreadLabelMissing missing = (SpreadReason.SpreadLabelMissing) reason;
        return moves.spread(missing.index(), missing.topologyKey(), null);
    }
}
