package dev.berth.engine.plugins.taints;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Toleration;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Cordons;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Taints and cordons: whose they are, why the pod's tolerations miss them, and what clears them. */
public final class TaintExplanation {
    private static final int MOST_TAINTS = 3;

    private final Cluster cluster;
    private final PodSource source;
    private final Funnel funnel;

    TaintExplanation(Funnel funnel) {
        this.cluster = funnel.cluster();
        this.source = funnel.source();
        this.funnel = funnel;
    }

    public Explanation untolerated(TaintConstraint constraint) {
        Map<Taint, List<String>> nodes = nodesByTaint(constraint);
        Taint first = nodes.keySet().iterator().next();
        String which = nodes.size() == 1 ? "the taint " + first + ", which" : "a taint that";
        Explanation explanation = Explanation.blocked(
                Code.UNTOLERATED_TAINT, funnel.finalistsPhrase() + " has " + which + " the pod does not tolerate");
        boolean repairable = false;
        for (Taint taint : nodes.keySet().stream().limit(MOST_TAINTS).toList()) {
            Cause nearMiss = nearMiss(source, taint);
            // That the control plane takes no ordinary pods is news to nobody, and the table of nodes says it.
            if (constraint == TaintConstraint.TAINT || funnel.root().equals(constraint) || nearMiss != null) {
                explanation.because(
                        at(Objects.requireNonNull(nodes.get(taint)), "spec.taints", "has the taint " + taint));
                explanation.because(
                        nearMiss != null ? nearMiss : source.at("tolerations", "has no toleration for " + taint.key()));
            }
            repairable |= nearMiss != null;
        }
        if (repairable) {
            explanation.advise(
                    "Correct the toleration so that it matches " + first + "; operator: Exists matches any value.");
        } else if (constraint == TaintConstraint.TAINT) {
            explanation.advise("If the pod belongs there, add a toleration for " + first
                    + ", once whoever reserved the node agrees. Otherwise aim it at other nodes.");
        } else {
            explanation.advise(
                    "Add a worker node that the pod may use; control-plane and virtual nodes are not meant for ordinary pods.");
        }
        return explanation
                .sharing(funnel.sharedCause(Words.some(nodes.keySet())))
                .warn(
                        "remove the taint or tolerate every taint: it keeps the node for other work, and any pod could then land there.");
    }

    public Explanation unavailable() {
        Map<Taint, List<String>> nodes = nodesByTaint(TaintConstraint.UNAVAILABLE);
        Explanation explanation = Explanation.blocked(
                Code.NODES_UNAVAILABLE,
                funnel.finalistsPhrase() + " "
                        + Words.either(nodes.keySet().stream()
                                .map(this::state)
                                .distinct()
                                .limit(MOST_TAINTS)
                                .toList()));
        nodes.entrySet().stream()
                .limit(MOST_TAINTS)
                .forEach(entry -> tell(explanation, entry.getKey(), entry.getValue()));
        return explanation.sharing(funnel.sharedCause(Words.some(nodes.keySet())));
    }

    private void tell(Explanation explanation, Taint taint, List<String> nodes) {
        if (taint.equals(NodeUnschedulable.CORDON)) {
            nodes.stream()
                    .collect(Collectors.groupingBy(funnel.cordons()::purpose, TreeMap::new, Collectors.toList()))
                    .forEach((purpose, alike) -> cordon(explanation, purpose, alike));
            return;
        }
        KnownTaint known = Objects.requireNonNull(KnownTaint.of(cluster, taint));
        explanation.because(at(nodes, "spec.taints", "has the taint " + taint + condition(nodes.get(0))));
        for (Workload agent : PodState.workloadsNamed(cluster, known.pods())) {
            List<Pod> pods = PodState.podsOf(cluster, agent);
            String there = pods.stream()
                    .filter(pod -> pod.intendedNode().equals(nodes.get(0)))
                    .findFirst()
                    .map(pod -> "its pod " + pod.name() + " there is " + PodState.of(pod))
                    .orElse("it has no pod on " + nodes.get(0));
            String state = Lifecycle.PER_NODE.isOf(cluster, agent.kind()) ? there : "it " + PodState.of(pods);
            explanation.because(agent.key(), "should clear that taint; " + state);
        }
        explanation
                .advise("Find out why " + taint.key() + " stays on " + Words.some(nodes) + "."
                        + (known.clearedBy().isEmpty() ? "" : " It is cleared by " + known.clearedBy() + "."))
                .warn("tolerate or remove " + taint.key() + ": the node is not fit to run the pod while it is there.");
    }

    private void cordon(Explanation explanation, Cordons.Purpose purpose, List<String> nodes) {
        String names = Words.some(nodes);
        String state = switch (purpose) {
            case MAINTENANCE -> "is cordoned";
            case PLANNED -> "is cordoned by this plan";
            case CONTROL_PLANE -> "is a cordoned control-plane node";
            case REPLACED -> "is cordoned, and seems to have been replaced";
        };
        String advice = switch (purpose) {
            case MAINTENANCE ->
                "Uncordon " + names + " once the work on " + (nodes.size() == 1 ? "it" : "them") + " is over.";
            case PLANNED -> "Before you take " + names + " out of service, see that another node can take the pod.";
            case CONTROL_PLANE ->
                "Leave " + names + " cordoned if that is what keeps ordinary pods off the control plane.";
            case REPLACED -> "Only if " + names + " is not being retired after all, put it back in service.";
        };
        explanation.because(at(nodes, "spec.unschedulable", state)).advise(advice);
    }

    private String condition(String nodeName) {
        Node node = Objects.requireNonNull(cluster.get(Kinds.NODE, nodeName));
        return node.conditions().stream()
                .filter(each -> each.type().equals("Ready") != each.isTrue()
                        && !each.message().isEmpty())
                .findFirst()
                .map(each -> "; " + each.type() + " is " + each.status() + ": " + Words.quote(each.message()))
                .orElse("");
    }

    private String state(Taint taint) {
        return switch (Objects.requireNonNull(KnownTaint.of(cluster, taint)).role()) {
            case "cordon" -> "is cordoned";
            case "not-ready" -> "is not ready";
            case "pressure" -> "is under pressure (" + taint.key() + ")";
            case "start-up" -> "still has its start-up taint " + taint.key();
            default -> "is being taken away (" + taint.key() + ")";
        };
    }

    private Map<Taint, List<String>> nodesByTaint(TaintConstraint constraint) {
        Map<Taint, List<NodeGroup>> found = new LinkedHashMap<>();
        for (NodeGroup group : funnel.groupsFor(constraint)) {
            for (NodeReason reason : group.reasons()) {
                if (constraint.covers(cluster, reason)) {
                    Taint taint = reason instanceof TaintReason.Untolerated untolerated
                            ? untolerated.taint()
                            : NodeUnschedulable.CORDON;
                    found.computeIfAbsent(taint, each -> new ArrayList<>()).add(group);
                }
            }
        }
        Map<Taint, List<String>> listed = new LinkedHashMap<>();
        found.forEach((taint, groups) -> listed.put(taint, funnel.names(groups)));
        return listed;
    }

    public static Cause at(List<String> nodes, String field, String detail) {
        List<String> others = nodes.subList(1, nodes.size());
        return new Cause(
                Kinds.NODE.key("", nodes.get(0)),
                field,
                detail + (others.isEmpty() ? "" : ", like " + Words.some(others)));
    }

    /** A toleration that was evidently written for this taint, and why it misses. */
    public static @Nullable Cause nearMiss(PodSource source, Taint taint) {
        List<Toleration> tolerations = source.written().tolerations();
        for (int i = 0; i < tolerations.size(); i++) {
            String fault = fault(tolerations.get(i), taint);
            if (fault != null) {
                return source.at(
                        "tolerations[" + i + "]",
                        "has a toleration for " + tolerations.get(i).key() + ", but " + fault);
            }
        }
        return null;
    }

    private static @Nullable String fault(Toleration toleration, Taint taint) {
        if (!toleration.key().equals(taint.key())) {
            return NearMiss.among(toleration.key(), List.of(taint.key())) == null
                    ? null
                    : "the taint's key is " + taint.key();
        }
        if (!toleration.anyValue() && !toleration.value().equals(taint.value())) {
            return (toleration.value().isEmpty()
                            ? "without a value or the operator Exists it matches only an empty value"
                            : "for the value " + toleration.value())
                    + ", and the taint's value is \"" + taint.value() + "\"";
        }
        return "for the effect " + toleration.effect() + ", and the taint's is " + taint.effect();
    }
}
