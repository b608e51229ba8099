package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.workload.Owners;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What moves are proposed for.
 *
 * @param cluster the state after the moves that have been chosen so far
 * @param untried takes a clause for whatever a limit on the search left out
 */
public record Situation(Baseline baseline, Cluster cluster, Key subject, Set<String> untried) {

    private static final Function<List<Node>, Set<String>> LABEL_KEYS = nodes ->
            nodes.stream().flatMap(node -> node.labels().keys().stream()).collect(Collectors.toSet());

    public boolean owns(Key pod) {
        KubeObject object = cluster.get(pod);
        return object != null && Owners.topOf(cluster, object).equals(subject);
    }

    /** The candidate that was probably meant by a name that nothing has. */
    @Nullable
    public String meant(Key missing) {
        List<? extends KubeObject> all = missing.kind().isNamespaced()
                ? cluster.list(missing.kind(), missing.namespace())
                : cluster.list(missing.kind());
        return NearMiss.among(missing.name(), all.stream().map(KubeObject::name).toList());
    }

    /** The node label that was probably meant by a key that no node has. */
    @Nullable
    public String meantLabel(String key, Node node) {
        if (cluster.nodes().topology(key).size() > 0) {
            return null;
        }
        // Kubernetes has moved its own labels from one prefix to another, and people leave the prefix out.
        String name = "/" + key.substring(key.indexOf('/') + 1);
        List<String> moved = node.labels().keys().stream()
                .filter(label -> label.endsWith("kubernetes.io" + name))
                .toList();
        return moved.size() == 1
                ? moved.get(0)
                : NearMiss.among(key, node.labels().keys());
    }

    /** Whether one label's key can stand for no other: it differs only by letter case, or is Kubernetes' earlier name for it. */
    public boolean isSameLabel(String given, String meant) {
        return meant.equals(Labels.RENAMED.get(given))
                || differsOnlyByCase(given, meant, cluster.nodes().derive(Node::labels, LABEL_KEYS).stream());
    }

    /** Whether {@code meant} is the only spelling of {@code given} that is in use. */
    public static boolean differsOnlyByCase(String given, String meant, Stream<String> inUse) {
        return given.equalsIgnoreCase(meant)
                && inUse.filter(given::equalsIgnoreCase).allMatch(meant::equals);
    }

    public Node node(String name) {
        return Objects.requireNonNull(cluster.get(Kinds.NODE, name));
    }
}
