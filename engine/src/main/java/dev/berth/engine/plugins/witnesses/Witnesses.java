package dev.berth.engine.plugins.witnesses;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodAffinityTerm;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.SpreadConstraint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import dev.berth.engine.framework.scheduler.PodsUnread;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.SchedulerConfiguration;
import java.lang.annotation.Target;
import java.util.List;

/**
 * A proof needs only some nodes on which the pods fit. So where all the pods of a few nodes were read, a fix is played
 * on those alone.
 */
public final class Witnesses implements PlacementRemedy {
    /** A pod got no place, and might on a node that is no witness. */
    public static final class TooFew extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient List<String> candidates;

        private TooFew(List<String> candidates) {
            this.candidates = candidates;
        }

        /** The nodes that would take the pod as far as their pods were read. */
        public List<String> candidates() {
            return candidates;
        }
    }

    /**
     * Whether pods like this one, if they all get a place on the witnesses, also do when the scheduler has every node to
     * choose from. One that goes elsewhere then leaves room to the rest. That holds under one rule that spans nodes, but
     * two may lead into a corner.
     */
    public static boolean speakFor(Cluster cluster, Pod pod) {
        if (cluster.coverage().witnesses().isEmpty()) {
            return false;
        }
        PodSpec spec = pod.spec();
        Affinity.PodRules rules = spec.affinity().pods();
        long spanning = spec.spreadConstraints().stream()
                        .filter(SpreadConstraint::required)
                        .count()
                + rules.requiredAway().stream()
                        .filter(term -> spansNodes(cluster, term))
                        .count();
        return spanning <= 1
                && rules.requiredNear().isEmpty()
                && rules.requiredAway().stream().allMatch(PodAffinityTerm::staysInOwnNamespace)
                && spec.deviceClaims().isEmpty()
                // Only other namespaces' pods may show that admission lets such a pod tolerate its nodes.
                && spec.requests().names().stream().noneMatch(Resources::isExtended)
                && cluster.plugins(SchedulerConfiguration.class).isEmpty()
                && Scheduler.startsWhereverPlaced(cluster, pod);
    }

    static boolean spansNodes(Cluster cluster, PodAffinityTerm term) {
        return cluster.nodes().topology(term.topologyKey()).largestDomain() > 1;
    }

    @Override
    public Scope scope() {
        return new Scope(Nature.RULE, List.of(PodsUnread.class));
    }

    /** Unless the pod selects no node anyway, no finding may rest on this reason, and no search may go on to a worse fix because of it. */
    @Override
    public Explanation explain(Funnel funnel) {
        if (funnel.passing(Nature.SELECTION).isEmpty()) {
            return Explanation.blocked(Code.INCOMPLETE_INPUT, "");
        }
        throw new TooFew(funnel.names(funnel.failingOnly(this)));
    }

    @Override
    public List<Move> moves(Target target, NodeReason reason) {
        return List.of();
    }
}
