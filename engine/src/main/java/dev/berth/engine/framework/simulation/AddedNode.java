package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.MachineTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The annotations by which a node tells that the simulation added it for an autoscaler. */
public final class AddedNode {
    public static final String POOL = "berth/pool";
    public static final String PRICE = "berth/price";
    /** What nothing showed to exist, such as a machine of this size. */
    public static final String DOUBT = MachineTypes.ASSUMED;

    /** A plan puts this on the nodes of a zone that it takes down. No node can start there. */
    public static final String ZONE_LOST = "berth/zone-lost";

    public static final Function<List<Node>, Set<String>> LOST_ZONES = nodes -> nodes.stream()
            .filter(node -> node.isDown()
                    && node.annotations().has(ZONE_LOST)
                    && node.labels().has(Labels.ZONE))
            .map(node -> node.labels().getOrEmpty(Labels.ZONE))
            .collect(Collectors.toSet());

    /** The label that tells spot machines from others. */
    public static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";

    /** For {@code NodeTable.derive}. */
    public static final Function<List<Node>, List<Node>> ALL =
            nodes -> nodes.stream().filter(node -> !poolOf(node).isEmpty()).toList();

    private AddedNode() {}

    /** Such as {@code NodePool general}; empty for any other node. */
    public static String poolOf(Node node) {
        return node.annotations().getOrEmpty(POOL);
    }

    /** For an hour. */
    public static @Nullable BigDecimal priceOf(Node node) {
        String price = node.annotations().getOrEmpty(PRICE);
        return price.matches("[0-9]{1,9}(\\.[0-9]+)?") ? new BigDecimal(price) : null;
    }
}
