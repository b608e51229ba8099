package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodAffinityTerm;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.NodeLabels;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Explains a required pod affinity that no node meets. */
public final class PodAffinityConstraint implements PlacementRemedy {
    @Override
    public Scope scope() {
        return new Scope(Nature.RULE, List.of(PodAffinityReason.PodAffinityUnmet.class), "pod affinity rules");
    }

    @Override
    public Explanation explain(Funnel funnel) {
        Cluster cluster = funnel.cluster();
        PodSource source = funnel.source();
        PodAffinityReason.PodAffinityUnmet unmet = Funnel.reasons(
                        funnel.groupsFor(this), PodAffinityReason.PodAffinityUnmet.class)
                .get(0);
        PodAffinityTerm term = unmet.term();
        String rule = "must share its " + term.topologyKey() + " with a pod that has " + term.selector();
        List<Pod> anywhere = cluster.namespacesWith(Kinds.POD).stream()
                .sorted()
                .flatMap(namespace -> cluster.podsMatching(namespace, term.selector()).stream())
                .filter(pod -> pod.hasNode() && !pod.isFinished())
                .toList();
        List<Pod> inScope = anywhere.stream()
                .filter(pod -> AffinityTerms.covers(term, source.pod().namespace(), pod.namespace(), cluster))
                .toList();
        String state;
        if (NodeLabels.isOnNoNode(cluster, term.topologyKey())) {
            state = "no node has the label " + term.topologyKey() + NodeLabels.keyHint(cluster, term.topologyKey());
        } else if (!inScope.isEmpty()) {
            state = "such pods run only on "
                    + Words.some(inScope.stream()
                            .map(Pod::nodeName)
                            .distinct()
                            .sorted()
                            .toList());
        } else if (anywhere.isEmpty()) {
            state = "no such pod runs" + labelHint(funnel, term.selector());
        } else {
            state = "the only such pods are in namespace "
                    + Words.some(
                            anywhere.stream().map(Pod::namespace).distinct().toList())
                    + ", where the rule does not look";
        }
        return Explanation.blocked(Code.POD_AFFINITY_UNMET, "it " + rule + ", and " + state)
                .because(source.at(
                        "affinity.podAffinity." + Affinity.REQUIRED + "[" + unmet.index() + "]", rule + "; " + state))
                .advise(
                        "Get such a pod running where this one may go, correct the rule's labelSelector, namespaces or topologyKey, or make it preferred."
                                + source.howToChange());
    }

    private static String labelHint(Funnel funnel, LabelSelector selector) {
        List<Pod> pods = funnel.cluster().list(Kinds.POD, funnel.source().pod().namespace());
        for (Requirement requirement : selector.requirements()) {
            Set<String> values = pods.stream()
                    .map(pod -> pod.labels().get(requirement.key()))
                    .filter(Objects::nonNull)
                    .collect(Collectors.toCollection(TreeSet::new));
            if (requirement.values().size() == 1
                    && !values.contains(requirement.values().get(0))) {
                return NearMiss.hint(requirement.values().get(0), values);
            }
        }
        return "";
    }

    @Override
    public List<Move> moves(Target target, NodeReason reason) {
        PodAffinityReason.PodAffinityUnmet unmet = (PodAffinityReason.PodAffinityUnmet) reason;
        return new PodAffinityMoves(target).affinity(unmet.index(), unmet.term());
    }
}
