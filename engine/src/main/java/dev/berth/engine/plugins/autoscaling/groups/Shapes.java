package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import dev.berth.engine.plugins.autoscaling.Wishes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a new node of a group looks like. */
final class Shapes {
    static final String SECTION = "nodeGroups";

    /** Taints that tell a node's state, which the autoscaler takes off the node that it copies. */
    private static final List<String> PASSING = List.of(
            "node.kubernetes.io/",
            "node.cloudprovider.kubernetes.io/",
            "ToBeDeletedByClusterAutoscaler",
            "DeletionCandidateOfClusterAutoscaler",
            "ignore-taint.cluster-autoscaler.kubernetes.io/",
            "startup-taint.cluster-autoscaler.kubernetes.io/",
            "status-taint.cluster-autoscaler.kubernetes.io/",
            "cloud.google.com/impending-node-termination",
            "NodeWithImpairedVolumes");

    private static final Set<String> SPOT_MARKS = Set.of(
            "eks.amazonaws.com/capacityType=SPOT",
            "cloud.google.com/gke-spot=true",
            "kubernetes.azure.com/scalesetpriority=spot");
    private static final JsonObject USUAL_LABELS = JsonObject.of(Labels.OS, "linux", "kubernetes.io/arch", "amd64");

    /** For a declared shape that does not state them. A disk's size is no part of a machine type. */
    private static final Resources USUAL_SIZE =
            Resources.from(JsonObject.of(Resources.PODS, "110", Resources.EPHEMERAL_STORAGE, "20Gi"));

    private Shapes() {}

    /** One for each zone and machine type among the nodes. A taint that only some have was put there later. */
    static List<Offer> ofNodes(List<Node> nodes, MachineTypes types) {
        List<Node> sound = nodes.stream()
                .filter(node -> !node.isDown() && !node.isCordoned())
                .toList();
        List<Node> models = sound.isEmpty() ? nodes : sound;
        Map<List<String>, Offer> shapes = new LinkedHashMap<>();
        List<Taint> taints =
                new ArrayList<>(models.isEmpty() ? List.of() : models.get(0).taints());
        taints.removeIf(taint -> PASSING.stream().anyMatch(taint.key()::startsWith)
                || !models.stream().allMatch(node -> node.taints().contains(taint)));
        // A node whose device plugin has not started lacks its devices.
        for (Node node : models.stream()
                .sorted(Comparator.comparingInt(each -> -each.devices().size()))
                .toList()) {
            shapes.computeIfAbsent(
                    List.of(node.labels().getOrEmpty(Labels.ZONE), node.labels().getOrEmpty(MachineType.LABEL)),
                    sort -> {
                        Labels labels = withoutOwnName(node);
                        return new Offer(labels, taints, node.capacity(), node.allocatable(), price(labels, types), "");
                    });
        }
        return List.copyOf(shapes.values());
    }

    private static Labels withoutOwnName(Node node) {
        return new Labels(node.labels()
                .json()
                .withoutAll(node.labels().keys().stream()
                        .filter(key -> key.equals(Labels.HOSTNAME)
                                || node.name().equals(node.labels().get(key)))
                        .toList()));
    }

    private static @Nullable BigDecimal price(Labels labels, MachineTypes types) {
        String usage = labels.keys().stream().anyMatch(key -> SPOT_MARKS.contains(key + "=" + labels.get(key)))
                ? "spot"
                : "on-demand";
        return types.all().stream()
                .filter(type -> type.name().equals(labels.get(MachineType.LABEL)))
                .flatMap(type -> type.offerings().stream())
                .filter(offering -> offering.zone().isEmpty() || offering.zone().equals(labels.get(Labels.ZONE)))
                .filter(offering -> offering.capacityType().isEmpty()
                        || offering.capacityType().equals(usage))
                .map(MachineType.Offering::price)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** With every label that names the zone changed. */
    static Offer moved(Offer shape, String zone) {
        JsonObject labels = shape.labels().json().with(Labels.ZONE, zone);
        for (String key : shape.labels().keys()) {
            labels = Requirements.normalized(key).equals(Labels.ZONE) ? labels.with(key, zone) : labels;
        }
        return shape.withLabels(labels);
    }

    static Offer declared(JsonObject labels, List<Taint> taints, Resources capacity, Resources allocatable) {
        return new Offer(
                new Labels(USUAL_LABELS.withAll(labels)),
                taints,
                capacity.orElse(USUAL_SIZE),
                allocatable.orElse(USUAL_SIZE),
                null,
                "");
    }

    /** The labels that a type's nodes have under the Cluster Autoscaler, which are not Karpenter's. */
    static JsonObject labelsOf(MachineType type) {
        JsonObject labels = JsonObject.EMPTY;
        for (Map.Entry<String, List<String>> label : type.labels().entrySet()) {
            boolean isKarpenters =
                    label.getKey().startsWith("karpenter.") || label.getKey().startsWith("eks.amazonaws.com/instance-");
            labels = isKarpenters || label.getValue().isEmpty()
                    ? labels
                    : labels.with(label.getKey(), label.getValue().get(0));
        }
        return labels;
    }

    /** From the user's entry for the group. Throws {@link InvalidValueException} if it gives no size. */
    static List<Offer> ofEntry(String name, JsonObject entry, JsonObject own, MachineTypes types) {
        String wanted = entry.string("instanceType");
        MachineType type = Lists.find(types.all(), each -> each.name().equals(wanted));
        Resources stated = Resources.from(entry.object("allocatable"));
        Resources allocatable = type == null ? stated : stated.orElse(type.allocatable());
        if (!allocatable.has(Resources.CPU) || !allocatable.has(Resources.MEMORY)) {
            throw new InvalidValueException("--ecosystem: the node group " + name
                    + " needs cpu and memory under allocatable, or an instanceType that --instance-types lists");
        }
        JsonObject labels = (type == null ? JsonObject.EMPTY.withNonEmpty(MachineType.LABEL, wanted) : labelsOf(type))
                .withAll(own)
                .withAll(entry.object("labels"));
        Offer shape = declared(
                labels,
                entry.strings("taints").stream().map(Shapes::taint).toList(),
                type == null ? stated : type.capacity().max(stated),
                allocatable);
        List<Offer> shapes = entry.strings("zones").isEmpty()
                ? List.of(shape)
                : entry.strings("zones").stream()
                        .map(zone -> moved(shape, zone))
                        .toList();
        return shapes.stream().map(each -> priced(each, types, "")).toList();
    }

    static Offer priced(Offer shape, MachineTypes types, String doubt) {
        return new Offer(
                shape.labels(),
                shape.taints(),
                shape.capacity(),
                shape.allocatable(),
                price(shape.labels(), types),
                doubt);
    }

    /** As {@code kubectl taint} spells it. */
    static Taint taint(String text) {
        String[] effect = text.split(":", 2);
        String[] pair = effect[0].split("=", 2);
        return new Taint(pair[0], pair.length == 2 ? pair[1] : "", effect.length == 2 ? effect[1] : Taint.NO_SCHEDULE);
    }

    /** The labels that a pod wishes for, as far as the {@code fixed} ones leave them open. */
    static JsonObject granting(Wishes.Wish wish, JsonObject fixed) {
        JsonObject labels = JsonObject.EMPTY;
        for (String key : wish.labels().byKey().keySet()) {
            ValueSet values = wish.labels().get(key);
            String usual = USUAL_LABELS.stringOrNull(key);
            labels = key.equals(Labels.HOSTNAME)
                    ? labels
                    : labels.with(key, values.has(usual) ? usual : values.example());
        }
        return labels.withAll(fixed);
    }

    /** A declared shape names its zone once. Storage drivers repeat it under labels of their own, as the present nodes show. */
    static Offer withZoneAliases(Offer shape, Cluster cluster) {
        String zone = shape.labels().getOrEmpty(Labels.ZONE);
        if (zone.isEmpty() || cluster.nodes().size() == 0) {
            return shape;
        }
        JsonObject labels = shape.labels().json();
        for (String key : cluster.nodes().node(0).labels().keys()) {
            labels = Requirements.normalized(key).equals(Labels.ZONE) ? labels.withDefault(key, zone) : labels;
        }
        return shape.withLabels(labels);
    }
}
