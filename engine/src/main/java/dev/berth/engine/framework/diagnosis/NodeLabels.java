package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.RuntimeClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Says which nodes have the labels that something asks for, and what was probably meant if none has. */
public final class NodeLabels {
    static final String AFFINITY_FIELD = "affinity.nodeAffinity." + Affinity.REQUIRED;

    private NodeLabels() {}

    /** Each rule that the pod states, with the nodes that meet it. */
    public static List<Cause> rules(Cluster cluster, PodSource source) {
        List<Cause> causes = new ArrayList<>();

        source.spec().nodeSelector().forEach((key, value) -> {
            String rule = "nodeSelector " + key + "=" + value + ", " + whoHas(cluster, Requirement.equalTo(key, value));
            RuntimeClass runtime = runtimeAdding(cluster, source.spec(), Requirement.equalTo(key, value));
            int known = causes.size();
            cluster.plugins(AdmissionExplainer.class).stream()
                    .map(plugin -> plugin.selecting(cluster, source.pod(), key, "adds the " + rule))
                    .filter(Objects::nonNull)
                    .forEach(causes::add);
            if (runtime != null) {
                causes.add(new Cause(runtime.key(), "scheduling.nodeSelector." + key, "adds the " + rule));
            } else if (source.written().nodeSelector().has(key)) {
                causes.add(source.at("nodeSelector." + key, "has the " + rule));
            } else if (causes.size() == known) {
                Key holder = cluster.get(source.pod().key()) == null
                        ? source.object()
                        : source.pod().key();
                causes.add(new Cause(
                        holder,
                        holder.equals(source.object()) ? "" : "spec.nodeSelector." + key,
                        "gets from admission, and not from its template, the " + rule));
                cluster.plugins(AdmissionExplainer.class)
                        .forEach(plugin -> causes.addAll(plugin.setting("nodeSelector", source.pod(), cluster)));
            }
        });
        NodeSelector required = source.spec().affinity().requiredNodes();
        if (required != null) {
            List<String> meeting = cluster.nodes().names(cluster.nodes().matching(required));
            List<String> unmet = requirements(required).stream()
                    .filter(each -> cluster.nodes().meeting(each).isEmpty())
                    .limit(2)
                    .map(each -> each + ", " + whoHas(cluster, each))
                    .toList();
            boolean single =
                    required.terms().size() == 1 && requirements(required).size() == 1 && !unmet.isEmpty();
            String whole = Words.shortened(required.toString(), 250) + ", which "
                    + (meeting.isEmpty() ? "no node meets" : only(meeting, "meets", "meet"))
                    + (unmet.isEmpty() ? "" : ": " + String.join("; ", unmet));
            causes.add(source.at(AFFINITY_FIELD, "requires nodes with " + (single ? unmet.get(0) : whole)));
        }
        return causes;
    }

    /** The pod's RuntimeClass, if that is what asks for the label. */
    public static @Nullable RuntimeClass runtimeAdding(Cluster cluster, PodSpec spec, Requirement label) {
        RuntimeClass runtime = cluster.get(Kinds.RUNTIME_CLASS, spec.runtimeClassName());
        return runtime != null
                        && LabelSelector.matching(runtime.nodeSelector())
                                .requirements()
                                .contains(label)
                ? runtime
                : null;
    }

    public static List<Requirement> requirements(PodSpec spec) {
        List<Requirement> all =
                new ArrayList<>(LabelSelector.matching(spec.nodeSelector()).requirements());
        NodeSelector required = spec.affinity().requiredNodes();
        if (required != null) {
            all.addAll(requirements(required));
        }
        return all;
    }

    public static List<Requirement> requirements(NodeSelector selector) {
        return selector.terms().stream()
                .flatMap(term -> term.onLabels().stream())
                .distinct()
                .toList();
    }

    /** A clause on which nodes meet the requirement, or on what they have instead. */
    public static String whoHas(Cluster cluster, Requirement requirement) {
        List<String> meeting = cluster.nodes().names(cluster.nodes().meeting(requirement));
        if (!meeting.isEmpty()) {
            return "which " + only(meeting, "has", "have");
        }
        String meant = meant(cluster, requirement);
        Collection<String> values = values(cluster, requirement.key());
        String instead = values.isEmpty()
                ? "none has that key at all"
                : "the nodes have " + requirement.key() + "=" + Words.some(values);
        for (String value : requirement.values()) {
            Node named = requirement.key().equals(Labels.HOSTNAME) ? cluster.get(Kinds.NODE, value) : null;
            if (named != null) {
                instead = "the node named " + value + " has the label " + Labels.HOSTNAME + "="
                        + named.labels().getOrEmpty(Labels.HOSTNAME);
            }
        }
        String hint =
                requirement.toString().equalsIgnoreCase(meant) ? " (letter case counts)" : " (" + meant + " is close)";
        return "which no node has; " + instead + (meant == null ? "" : hint);
    }

    /** The label that nodes do have, and that the requirement narrowly misses. */
    public static @Nullable String meant(Cluster cluster, Requirement requirement) {
        Collection<String> values = values(cluster, requirement.key());
        if (values.isEmpty()) {
            Set<String> keys = new TreeSet<>();
            cluster.list(Kinds.NODE).forEach(node -> keys.addAll(node.labels().keys()));
            String key = NearMiss.among(requirement.key(), keys);
            Requirement corrected =
                    key == null ? null : new Requirement(key, requirement.operator(), requirement.values());
            return corrected == null || cluster.nodes().meeting(corrected).isEmpty() ? null : corrected.toString();
        }
        if (requirement.operator() != Requirement.Operator.IN) {
            return null;
        }
        return requirement.values().stream()
                .map(value -> NearMiss.among(value, values))
                .filter(Objects::nonNull)
                .map(value -> requirement.key() + "=" + value)
                .findFirst()
                .orElse(null);
    }

    private static Collection<String> values(Cluster cluster, String key) {
        return new TreeSet<>(cluster.nodes().topology(key).values());
    }

    private static String only(List<String> names, String singular, String plural) {
        return names.size() == 1 ? "only " + names.get(0) + " " + singular : Words.some(names) + " " + plural;
    }

    public static boolean isOnNoNode(Cluster cluster, String labelKey) {
        return cluster.nodes()
                .meeting(new Requirement(labelKey, Requirement.Operator.EXISTS, List.of()))
                .isEmpty();
    }

    public static String keyHint(Cluster cluster, String labelKey) {
        String meant = meant(cluster, new Requirement(labelKey, Requirement.Operator.EXISTS, List.of()));
        return meant == null ? "" : " (" + meant + " is close)";
    }

    public static boolean namesNodes(PodSpec spec) {
        return requirements(spec).stream()
                .anyMatch(each -> each.key().equals(Labels.HOSTNAME) && each.operator() == Requirement.Operator.IN);
    }
}
