package dev.berth.engine.core.model;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A size of machine that a cloud rents out.
 *
 * @param allocatable what is left for pods, DaemonSets included
 * @param labels the values that its nodes can have, in key order. An empty list means that they lack the label. Of a
 *     key that is not here, nothing is known. Zones and capacity types are in the offerings.
 * @param offerings never empty
 */
public record MachineType(
        String name,
        Resources capacity,
        Resources allocatable,
        Map<String, List<String>> labels,
        List<Offering> offerings) {

    public static final String LABEL = "node.kubernetes.io/instance-type";

    /**
     * A way to rent it.
     *
     * @param zone empty if it is not known which zones offer it
     * @param capacityType such as {@code spot} or {@code on-demand}; empty if not known
     * @param price for an hour
     */
    public record Offering(
            String zone, String capacityType, @Nullable BigDecimal price) {
        public static final Offering ANYWHERE = new Offering("", "", null);
    }

    public MachineType {
        labels = Collections.unmodifiableMap(new TreeMap<>(labels));
        offerings = offerings.isEmpty() ? List.of(Offering.ANYWHERE) : List.copyOf(offerings);
    }

    public MachineType offeredAs(List<Offering> others) {
        return new MachineType(name, capacity, allocatable, labels, others);
    }
}
