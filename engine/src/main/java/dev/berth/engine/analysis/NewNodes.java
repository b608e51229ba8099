package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.AddedNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Nodes of one kind that an autoscaler would add.
 *
 * @param type empty where berth only assumes that the pool has a machine of this size
 * @param price of one for an hour, if the list of machine types has it
 */
public record NewNodes(
        String pool,
        String type,
        Quantity cpu,
        Quantity memory,
        String zone,
        String capacityType,
        @Nullable BigDecimal price,
        List<String> names) {

    /** Those that the second cluster has, and the first does not. */
    static List<NewNodes> between(Cluster before, Cluster after) {
        Map<NewNodes, List<String>> names = new LinkedHashMap<>();
        for (Node node : after.nodes().derive(AddedNode.ALL)) {
            if (before.get(node.key()) == null) {
                NewNodes kind = new NewNodes(
                        AddedNode.poolOf(node),
                        node.labels().getOrEmpty(MachineType.LABEL),
                        node.capacity().get(Resources.CPU),
                        node.capacity().get(Resources.MEMORY),
                        node.labels().getOrEmpty(Labels.ZONE),
                        node.labels().getOrEmpty(AddedNode.CAPACITY_TYPE),
                        AddedNode.priceOf(node),
                        List.of());
                names.computeIfAbsent(kind, unused -> new ArrayList<>()).add(node.name());
            }
        }
        return names.entrySet().stream()
                .map(each -> each.getKey().named(each.getValue()))
                .sorted(Comparator.comparing(NewNodes::pool)
                        .thenComparing(NewNodes::cpu, Comparator.reverseOrder())
                        .thenComparing(NewNodes::type)
                        .thenComparing(NewNodes::zone))
                .toList();
    }

    private NewNodes named(List<String> all) {
        return new NewNodes(pool, type, cpu, memory, zone, capacityType, price, List.copyOf(all));
    }

    public static int count(List<NewNodes> all) {
        return all.stream().mapToInt(each -> each.names.size()).sum();
    }

    /** Of them all for an hour; null unless each has a price. */
    public static @Nullable BigDecimal price(List<NewNodes> all) {
        return all.stream().anyMatch(each -> each.price == null)
                ? null
                : all.stream()
                        .map(each -> Objects.requireNonNull(each.price).multiply(BigDecimal.valueOf(each.names.size())))
                        .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
