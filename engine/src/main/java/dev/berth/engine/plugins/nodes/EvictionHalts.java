package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Where so many nodes are down that upstream suspects its own connection to them, and evicts nothing.
 *
 * @param anyDown whether any node is down at all
 * @param everywhere no node is up, which also calls off the evictions that were under way
 * @param zones those of at most 50 nodes in which most, but not all, are down
 */
record EvictionHalts(boolean anyDown, boolean everywhere, Set<List<String>> zones) {
    static final EvictionHalts NONE = new EvictionHalts(false, false, Set.of());

    private static final String NOT_COUNTED = "node.kubernetes.io/exclude-disruption";
    private static final int LARGEST_SMALL_ZONE = 50;
    private static final int FEWEST_DOWN = 3;
    private static final int LEAST_PERCENT_DOWN = 55;

    private static final Function<List<Node>, Map<List<String>, Integer>> BY_ZONE = nodes -> nodes.stream()
            .filter(node -> !node.labels().has(NOT_COUNTED))
            .collect(Collectors.toMap(EvictionHalts::zoneOf, node -> 1, Integer::sum));

    static EvictionHalts of(Cluster cluster) {
        List<Node> downNodes = cluster.downNodes();
        if (downNodes.isEmpty()) {
            return NONE;
        }
        Map<List<String>, Integer> sizes = sizes(cluster);
        Map<List<String>, Integer> down = BY_ZONE.apply(downNodes);
        Set<List<String>> halted = new HashSet<>();
        sizes.forEach((zone, size) -> {
            if (halts(size, down.getOrDefault(zone, 0))) {
                halted.add(zone);
            }
        });
        return new EvictionHalts(true, down.equals(sizes), halted);
    }

    /** Whether there is a node whose pods would not be evicted if it failed too. */
    static boolean mayFollowAFailure(Cluster cluster) {
        Map<List<String>, Integer> down = BY_ZONE.apply(cluster.downNodes());
        int up = 0;
        for (Map.Entry<List<String>, Integer> zone : sizes(cluster).entrySet()) {
            int lost = down.getOrDefault(zone.getKey(), 0);
            up += zone.getValue() - lost;
            if (halts(zone.getValue(), lost) || halts(zone.getValue(), lost + 1)) {
                return true;
            }
        }
        return up < 2;
    }

    private static Map<List<String>, Integer> sizes(Cluster cluster) {
        return cluster.nodes().derive(EvictionHalts::placeOf, BY_ZONE);
    }

    private static boolean halts(int size, int lost) {
        return size <= LARGEST_SMALL_ZONE
                && lost >= FEWEST_DOWN
                && lost < size
                && 100 * lost >= LEAST_PERCENT_DOWN * size;
    }

    /** Whether a node that is down gets its NoExecute taint, or keeps the one that it has. */
    boolean allowsEviction(Node node, boolean hasBegun) {
        return !everywhere && (hasBegun || !zones.contains(zoneOf(node)));
    }

    /** All that counts of a node's labels. */
    static List<?> placeOf(Node node) {
        return List.of(zoneOf(node), node.labels().has(NOT_COUNTED));
    }

    private static List<String> zoneOf(Node node) {
        return List.of(node.labels().getOrEmpty(Labels.REGION), node.labels().getOrEmpty(Labels.ZONE));
    }
}
