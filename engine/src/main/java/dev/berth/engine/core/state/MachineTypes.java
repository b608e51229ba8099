package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.MachineType.Offering;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The machine types that are known, in name order. berth ships none. In a control plane, this is the user's list.
 *
 * @param isComplete whether the cloud has no others. Without that, no size can be ruled out.
 */
public record MachineTypes(List<MachineType> all, boolean isComplete) implements Plugin {
    /** The annotation of a simulated node that stands for a machine which may not exist. */
    public static final String ASSUMED = "berth/assumed";

    private static final MachineTypes NONE = new MachineTypes(List.of(), false);
    private static final Function<List<Node>, List<MachineType>> OF_NODES = nodes -> nodes.stream()
            .filter(node ->
                    node.labels().has(MachineType.LABEL) && !node.annotations().has(ASSUMED))
            .map(node -> seen(node.labels(), node.capacity(), node.allocatable()))
            .toList();

    private static final Function<List<Node>, List<String>> REGIONS = nodes -> nodes.stream()
            .map(node -> node.labels().getOrEmpty(Labels.REGION))
            .distinct()
            .toList();

    /** Labels that follow from the type, whichever pool started the node. */
    private static final Set<String> OWN_LABELS =
            Set.of(MachineType.LABEL, "kubernetes.io/arch", "cloud.google.com/machine-family");

    private static final List<String> OWN_PREFIXES = List.of(
            "karpenter.k8s.aws/instance-",
            "eks.amazonaws.com/instance-",
            "karpenter.azure.com/sku-",
            "karpenter.kwok.sh/instance-");

    public MachineTypes {
        all = all.stream().sorted(Comparator.comparing(MachineType::name)).toList();
    }

    /** The user's list and the types of the cluster's nodes. It looks at every node, so ask once for many pods. */
    public static MachineTypes of(Cluster cluster) {
        List<MachineTypes> given = cluster.plugins(MachineTypes.class);
        MachineTypes listed = given.isEmpty() ? NONE : given.get(0).in(cluster.derive(Kinds.NODE, REGIONS));
        return listed.including(cluster.derive(Kinds.NODE, OF_NODES));
    }

    /** The lists of gcloud and az cover the whole world unless they are told otherwise. */
    private MachineTypes in(List<String> regions) {
        Predicate<Offering> isNear =
                offering -> regions.stream().anyMatch(region -> offering.zone().startsWith(region + "-"));
        if (all.stream().flatMap(type -> type.offerings().stream()).noneMatch(isNear)) {
            return this;
        }
        List<MachineType> near = new ArrayList<>();
        for (MachineType type : all) {
            List<Offering> offerings = type.offerings().stream()
                    .filter(isNear.or(offering -> !offering.zone().contains("-")))
                    .toList();
            if (!offerings.isEmpty()) {
                near.add(type.offeredAs(offerings));
            }
        }
        return new MachineTypes(near, isComplete);
    }

    /** The type of one machine, from the labels and the size of its Node or NodeClaim. */
    public static MachineType seen(Labels labels, Resources capacity, Resources allocatable) {
        Map<String, List<String>> own = new HashMap<>();
        labels.forEach((key, value) -> {
            if (OWN_LABELS.contains(key) || OWN_PREFIXES.stream().anyMatch(key::startsWith)) {
                own.put(key, List.of(value));
            }
        });
        return new MachineType(labels.getOrEmpty(MachineType.LABEL), capacity, allocatable, own, List.of());
    }

    /** With types that were {@link #seen}. A real machine's size replaces the estimate that a listed type has. */
    public MachineTypes including(List<MachineType> seen) {
        Map<String, MachineType> byName = new TreeMap<>();
        for (MachineType type : seen) {
            // A machine that has not started yet, or whose devices have not, reports less than it will have.
            if (!type.name().isEmpty() && type.allocatable().has(Resources.CPU)) {
                byName.merge(type.name(), type, MachineTypes::larger);
            }
        }
        all.forEach(listed -> byName.merge(listed.name(), listed, MachineTypes::measured));
        return new MachineTypes(List.copyOf(byName.values()), isComplete);
    }

    private static MachineType larger(MachineType one, MachineType other) {
        return one.allocatable().equals(other.allocatable())
                ? one
                : new MachineType(
                        one.name(),
                        one.capacity().max(other.capacity()),
                        one.allocatable().max(other.allocatable()),
                        one.labels(),
                        one.offerings());
    }

    private static MachineType measured(MachineType real, MachineType listed) {
        Map<String, List<String>> labels = new HashMap<>(real.labels());
        labels.putAll(listed.labels());
        return new MachineType(
                listed.name(),
                real.capacity().orElse(listed.capacity()),
                real.allocatable().orElse(listed.allocatable()),
                labels,
                listed.offerings());
    }
}
