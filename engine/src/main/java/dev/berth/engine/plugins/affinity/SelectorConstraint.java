package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.RuntimeClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.NodeLabels;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.NodeMoves;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import dev.berth.engine.plugins.managed.PodNodeSelector;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import java.lang.annotation.Target;
import java.util.BitSet;
import java.util.List;

/** Which nodes a pod's nodeSelector and required node affinity allow, and what is wrong if they allow none. */
public final class SelectorConstraint implements PlacementRemedy {
    @Override
    public Scope scope() {
        return new Scope(
                Nature.SELECTION,
                List.of(
                        SelectorReason.SelectorMismatch.class,
                        SelectorReason.AffinityMismatch.class,
                        SelectorReason.OtherNodeNamed.class),
                "didn't match Pod's node affinity",
                "didn't match node selector");
    }

    @Override
    public Explanation explain(Funnel funnel) {
        Cluster cluster = funnel.cluster();
        PodSource source = funnel.source();
        List<String> selected = funnel.passing(Nature.SELECTION);
        if (source.isDaemon() && !selected.isEmpty()) {
            return Explanation.blocked(Code.NODE_SELECTOR_MISMATCH, "")
                    .because(new Cause(source.object(), "its pod for " + selected.get(0) + " can run nowhere else"));
        }
        Explanation found = selected.isEmpty()
                ? selectsNothing(cluster, source)
                : Explanation.blocked(Code.NODE_SELECTOR_MISMATCH, "");
        return found.beneath(NodeLabels.rules(cluster, source));
    }

    private static Explanation selectsNothing(Cluster cluster, PodSource source) {
        List<Requirement> wanted = NodeLabels.requirements(source.spec());
        Requirement absent =
                Lists.find(wanted, each -> cluster.nodes().meeting(each).isEmpty());
        if (absent == null) {
            String headline = wanted.isEmpty()
                    ? "its node affinity matches no node"
                    : "no one node meets all of its rules at once: " + Words.shortened(Words.all(wanted), 200);
            boolean sameKey = wanted.stream().map(Requirement::key).distinct().count() < wanted.size();
            String ending = sameKey ? ", so list alternatives as values of one expression." : ".";
            String rule = source.spec().nodeSelector().isEmpty()
                    ? "the expressions of one term must all hold" + ending
                    : "nodeSelector and node affinity must both hold.";
            return Explanation.blocked(Code.NODE_SELECTOR_MISMATCH, headline)
                    .advise("Drop or correct the rule that is not needed; " + rule + source.howToChange());
        }
        String meant = NodeLabels.meant(cluster, absent);
        String lacking = absent + ", which no node has" + (meant == null ? "" : "; did you mean " + meant + "?");
        String namespace = source.pod().namespace();
        if (LabelSelector.matching(PodNodeSelector.addedIn(cluster, namespace))
                .requirements()
                .contains(absent)) {
            return Explanation.blocked(
                            Code.NODE_SELECTOR_MISMATCH,
                            "its namespace " + namespace + " adds the nodeSelector " + lacking)
                    .sharing(namespace + " " + absent)
                    .advise("Correct the annotation " + PodNodeSelector.ANNOTATION + " of namespace " + namespace
                            + " and then delete the Pending pods, which keep the selector that they were given. Or add a node with "
                            + absent + ".");
        }
        RuntimeClass runtime = NodeLabels.runtimeAdding(cluster, source.spec(), absent);
        String asker = runtime == null ? "it" : "its " + Words.named(runtime.key());
        Explanation found = Explanation.blocked(Code.NODE_SELECTOR_MISMATCH, asker + " asks for " + lacking)
                .sharing(runtime == null ? absent.toString() : runtime.key().toString());
        if (runtime != null) {
            return found.advise("Label a node that has the runtime " + runtime.handler() + " with " + absent
                            + ", or correct " + Words.named(runtime.key())
                            + " and then delete the Pending pods, which keep the selector that they were given.")
                    .warn(
                            "drop runtimeClassName, or label a node that lacks the runtime: the pod would lose its isolation, or fail to start.");
        }
        if (meant != null) {
            return found.advise("Change it to " + meant + "." + source.howToChange());
        }
        String orLabel = NodeMoves.statesFact(absent.key()) ? "" : ", or label one that is right for it";
        return found.advise(
                "Add a node with " + absent + orLabel + ". Or ask for what the nodes have." + source.howToChange());
    }

    @Override
    public List<Move> moves(Target target, NodeReason reason) {
        SelectorMoves moves = new SelectorMoves(
                target.situation(),
                target.template(),
                target.node(),
                contradictsData(target.situation().cluster(), target.obstacle().pod()));
        if (reason instanceof SelectorReason.SelectorMismatch mismatch) {
            return moves.forEntry(mismatch.key(), mismatch.wanted());
        }
        return reason instanceof SelectorReason.AffinityMismatch mismatch
                ? moves.forAffinity(mismatch.unmet())
                : List.of();
    }

    private static boolean contradictsData(Cluster cluster, Pod pod) {
        BitSet selected = cluster.nodes().selectedBy(pod.spec());
        boolean selectsAny = !selected.isEmpty();
        for (PersistentVolumeClaim claim : cluster.claimsOf(pod)) {
            PersistentVolume volume = cluster.volumeOf(claim);
            if (claim.isBound() && volume != null) {
                selected.and(VolumeMatcher.nodesReaching(cluster.nodes(), volume));
            }
        }
        return selectsAny && selected.isEmpty();
    }
}
