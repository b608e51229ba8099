package dev.berth.engine.core.state;

import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What a scan of one table's nodes found, kept for the many Pending pods that ask the same. */
final class FreeRoom {
    private final NodeTable table;
    private final Loads loads;
    private final Map<String, long[]> left = new ConcurrentHashMap<>();
    private final Map<Total, Map<Long, BitSet>> withRoom = new ConcurrentHashMap<>();

    private final Map<String, Map<Long, BitSet>> tooSmall = new ConcurrentHashMap<>();

    FreeRoom(NodeTable table, Loads loads) {
        this.table = table;
        this.loads = loads;
    }

    long[] left(String resource) {
        return left.computeIfAbsent(resource, unused -> {
            long[] amounts = new long[table.size()];
            long[] allocatable = table.allocatable(resource);
            Total total = Total.of(resource);
            for (int node = 0; node < amounts.length; node++) {
                amounts[node] = total == null
                        ? table.left(node, table.load(node), resource)
                        : allocatable[node] - loads.total(total, node);
            }
            return amounts;
        });
    }

    BitSet nodesWithRoom(Total total, long wanted) {
        return withRoom.computeIfAbsent(total, unused -> new ConcurrentHashMap<>())
                .computeIfAbsent(wanted, unused -> {
                    BitSet nodes = table.all();
                    loads.keepWithRoom(nodes, total, table.allocatable(total.resource), wanted);
                    return nodes;
                });
    }

    BitSet nodesTooSmall(String resource, long wanted) {
        return tooSmall.computeIfAbsent(resource, unused -> new ConcurrentHashMap<>())
                .computeIfAbsent(wanted, unused -> {
                    long[] allocatable = table.allocatable(resource);
                    BitSet nodes = new BitSet();
                    for (int node = 0; node < allocatable.length; node++) {
                        if (wanted > allocatable[node]) {
                            nodes.set(node);
                        }
                    }
                    return nodes;
                });
    }
}
