package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.schema.Spelling;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;

/**
 * A node to copy, and how the copies differ from it.
 *
 * @param zone empty for the node's own
 * @param type a machine type; empty for the node's own
 * @param size capacities that replace those of the node or the type
 */
public record NodeModel(String like, String zone, String type, Resources size) {

    /** The node as if it had been started so. Throws {@link InvalidValueException} for what cannot be. */
    Node varied(Cluster cluster, Node node) {
        Node moved = zone.isEmpty() ? node : moved(cluster, node);
        return resized(type.isEmpty() ? moved : retyped(cluster, moved));
    }

    /** Storage drivers and clouds repeat the zone in labels of their own, some as an id that only a node there knows. */
    private Node moved(Cluster cluster, Node node) {
        Labels there = cluster.list(Kinds.NODE).stream()
                .map(Node::labels)
                .filter(labels -> zone.equals(labels.get(Labels.ZONE)))
                .findFirst()
                .orElse(Labels.NONE);
        JsonObject labels = node.labels().json();
        for (String key : node.labels().keys()) {
            if (key.endsWith("zone") || key.endsWith("zone-id")) {
                boolean repeatsZone =
                        node.labels().getOrEmpty(key).equals(node.labels().get(Labels.ZONE));
                labels = labels.with(key, repeatsZone ? zone : there.get(key));
            }
        }
        return with(node, labels.with(Labels.ZONE, zone), node.capacity(), node.allocatable());
    }

    private Node retyped(Cluster cluster, Node node) {
        List<MachineType> known = MachineTypes.of(cluster).all();
        MachineType wanted = known.stream()
                .filter(each -> each.name().equals(type))
                .findFirst()
                .orElse(null);
        if (wanted == null) {
            String meant =
                    Spelling.nearest(type, known.stream().map(MachineType::name).toList());
            throw new InvalidValueException("the machine type " + Words.quote(type) + " is not known; "
                    + (meant == null ? "" : "did you mean " + meant + "? If not, ")
                    + "list it with --instance-types, or state cpu= and memory=");
        }
        Labels old = node.labels();
        JsonObject labels = old.json()
                .withoutAll(MachineTypes.seen(old, Resources.NONE, Resources.NONE)
                        .labels()
                        .keySet());
        for (Map.Entry<String, List<String>> label : wanted.labels().entrySet()) {
            String key = label.getKey();
            List<String> values = label.getValue();
            // A type has the labels of each autoscaler of its cloud, and a node only those of its own.
            String domain = key.substring(0, key.indexOf('/') + 1);
            if (!values.isEmpty()
                    && (key.equals(MachineType.LABEL)
                            || old.keys().stream().anyMatch(each -> each.startsWith(domain)))) {
                labels = labels.with(key, values.contains(old.getOrEmpty(key)) ? old.get(key) : values.get(0));
            }
        }
        labels = old.has("beta.kubernetes.io/instance-type")
                ? labels.with("beta.kubernetes.io/instance-type", type)
                : labels;
        labels = old.has("beta.kubernetes.io/arch")
                ? labels.with("beta.kubernetes.io/arch", labels.get("kubernetes.io/arch"))
                : labels;
        Predicate<String> isOwn = resource -> !Resources.isExtended(resource);
        return with(
                node,
                labels,
                wanted.capacity().orElse(node.capacity().only(isOwn)),
                wanted.allocatable().orElse(node.allocatable().only(isOwn)));
    }

    /** It keeps back as much as before. */
    private Node resized(Node node) {
        Resources left = size.minus(node.capacity().minus(node.allocatable()).only(size::has));
        return with(
                node,
                node.labels().json(),
                size.orElse(node.capacity()),
                left.max(left.times(0)).orElse(node.allocatable()));
    }

    private static Node with(Node node, JsonObject labels, Resources capacity, Resources allocatable) {
        return Kinds.NODE.view(node.json()
                .withIn("metadata", "labels", labels)
                .withIn("status", "capacity", capacity.toJson())
                .withIn("status", "allocatable", allocatable.toJson()));
    }

    /** To follow "like". */
    @Override
    public String toString() {
        StringJoiner how = new StringJoiner(", ", like + " (", ")").setEmptyValue(like);
        if (!zone.isEmpty()) {
            how.add("in " + zone);
        }
        if (!type.isEmpty()) {
            how.add("as " + type);
        }
        if (!size.isEmpty()) {
            how.add("with " + Words.amounts(size));
        }
        return how.toString();
    }
}
