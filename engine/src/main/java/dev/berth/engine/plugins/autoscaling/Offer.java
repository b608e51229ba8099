package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.framework.simulation.AddedNode;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One node that a pool could start.
 *
 * @param labels all but the hostname
 * @param taints those that stay once the node has started
 * @param allocatable before the DaemonSets take their share
 * @param price for an hour
 * @param doubt what nothing shows to exist, to follow "can start", such as {@code a machine with 64 CPUs}; else empty
 */
public record Offer(
        Labels labels,
        List<Taint> taints,
        Resources capacity,
        Resources allocatable,
        @Nullable BigDecimal price,
        String doubt) {
    public static final String CAPACITY_TYPE = AddedNode.CAPACITY_TYPE;

    /** The doubt of an offer that only shows how large machines get. */
    public static final String LARGEST = "the largest machine there is";

    public Node node(String name) {
        return Kinds.NODE.view(Kinds.NODE
                .skeleton("", name)
                .withIn("metadata", "labels", labels.json().with(Labels.HOSTNAME, name))
                .with(
                        "spec",
                        JsonObject.of(
                                "taints",
                                taints.isEmpty()
                                        ? null
                                        : taints.stream().map(Taint::toJson).toList()))
                .with("status", JsonObject.of("capacity", capacity.toJson(), "allocatable", allocatable.toJson())));
    }

    public Offer withLabels(JsonObject other) {
        return new Offer(new Labels(other), taints, capacity, allocatable, price, doubt);
    }

    String zone() {
        return labels.getOrEmpty(Labels.ZONE);
    }

    boolean costsTheSameAs(Offer other) {
        return capacity.equals(other.capacity)
                && Objects.compare(price, other.price, Comparator.nullsLast(Comparator.naturalOrder())) == 0
                && doubt.equals(other.doubt)
                && taints.equals(other.taints)
                && Objects.equals(labels.get(CAPACITY_TYPE), other.labels.get(CAPACITY_TYPE))
                && Objects.equals(labels.get(MachineType.LABEL), other.labels.get(MachineType.LABEL));
    }

    /** Such as {@code m7i.xlarge in east-1a}. */
    String describe() {
        String type = labels.getOrEmpty(MachineType.LABEL);
        return (type.isEmpty() ? "one with " + capacity.get(Resources.CPU) + " cpu" : type)
                + (zone().isEmpty() ? "" : " in " + zone());
    }
}
