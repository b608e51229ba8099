package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodAffinityTerm;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.PodGroup;
import dev.berth.engine.core.state.PodGroups;
import dev.berth.engine.framework.scheduler.CycleState;
import java.util.ArrayList;
import java.util.List;

/** Which pods a pod affinity term means, for the filter and the score alike. */
public final class AffinityTerms {
    private AffinityTerms() {}

    /** {@code home} is the namespace of the pod that has the term. */
    public static boolean selects(
            PodAffinityTerm term, String home, String namespace, Labels labels, CycleState state) {
        return term.selector().matches(labels) && covers(term, home, namespace, state.cluster());
    }

    public static boolean selects(PodAffinityTerm term, String home, Pod pod, CycleState state) {
        return selects(term, home, pod.namespace(), pod.labels(), state);
    }

    /** The pods that one of the attempt's own terms selects. */
    public static List<PodGroup> selectedBy(PodAffinityTerm term, CycleState state) {
        String home = state.pod().namespace();
        PodGroups groups = state.cluster().podGroups();
        if (term.staysInOwnNamespace()) {
            return groups.matching(home, term.selector());
        }
        List<PodGroup> found = new ArrayList<>();
        for (String namespace : state.cluster().namespacesWith(Kinds.POD)) {
            if (covers(term, home, namespace, state.cluster())) {
                found.addAll(groups.matching(namespace, term.selector()));
            }
        }
        return found;
    }

    static boolean covers(PodAffinityTerm term, String home, String namespace, Cluster cluster) {
        if (term.staysInOwnNamespace()) {
            return namespace.equals(home);
        }
        LabelSelector selector = term.namespaceSelector();
        return term.namespaces().contains(namespace)
                || (selector != null
                        && (selector.selectsEverything() || selector.matches(labelsOf(namespace, cluster))));
    }

    private static Labels labelsOf(String name, Cluster cluster) {
        Namespace namespace = cluster.get(Kinds.NAMESPACE, name);
        JsonObject labels =
                namespace == null ? JsonObject.EMPTY : namespace.labels().json();
        return new Labels(labels.withDefault("kubernetes.io/metadata.name", name));
    }
}
