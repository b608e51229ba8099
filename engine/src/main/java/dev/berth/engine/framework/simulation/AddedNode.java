package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Node;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The annotations by which a node tells that the simulation added it for an autoscaler. */
public final class AddedNode {
    public static final String POOL = "berth/pool";
    public static final String PRICE = "berth/price";
    /** What nothing showed to exist, such as a machine of this size. */
    public static final String DOUBT = "berth/assumed";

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
