package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntSupplier;

/** Sorts the nodes that refuse a pod into groups that fail the same checks, by how near they come to taking it. */
final class NodeGroups {

    private record Ranked(NodeGroup group, int lasting, double shortfall) {}

    private NodeGroups() {}

    /** Nearest is the group with the fewest reasons; then the one that room alone would cure; then the least short. */
    static List<NodeGroup> of(NodeTable nodes, Filters filters) {
        double[] shortfalls = filters.shortfalls();
        List<Ranked> ranked = new ArrayList<>();
        for (BitSet alike : partition(filters.failures())) {
            int nearest = nearest(alike, shortfalls);
            List<NodeReason> reasons = filters.reasons(nearest);
            List<String> names = nodes.names(alike, nearest, () -> nearestFirst(alike, filters.shortfalls()));
            int lasting = (int) reasons.stream()
                    .filter(reason -> !reason.liftedByEviction())
                    .count();
            ranked.add(new Ranked(new NodeGroup(names, List.copyOf(reasons)), lasting, shortfalls[nearest]));
        }
        ranked.sort(Comparator.comparingInt(
                        (Ranked entry) -> entry.group().reasons().size())
                .thenComparingInt(Ranked::lasting)
                .thenComparingDouble(Ranked::shortfall)
                .thenComparing(entry -> entry.group().nodes().get(0)));
        return ranked.stream().map(Ranked::group).toList();
    }

    private static int nearest(BitSet alike, double[] shortfalls) {
        int nearest = alike.nextSetBit(0);
        long[] words = alike.toLongArray();
        for (int node = nearest, end = alike.length(); node < end; node++) {
            if ((words[node >> 6] & 1L << node) != 0 && shortfalls[node] < shortfalls[nearest]) {
                nearest = node;
            }
        }
        return nearest;
    }

    /** Gives one node after another. Most readers stop after a few, so the rest are never sorted. */
    private static IntSupplier nearestFirst(BitSet alike, double[] shortfalls) {
        Queue<Integer> waiting = new PriorityQueue<>(alike.cardinality(), (one, other) -> {
            int order = Double.compare(shortfalls[one], shortfalls[other]);
            return order != 0 ? order : Integer.compare(one, other);
        });
        for (int node = alike.nextSetBit(0); node >= 0; node = alike.nextSetBit(node + 1)) {
            waiting.add(node);
        }
        return waiting::remove;
    }

    private static List<BitSet> partition(List<BitSet> failures) {
        BitSet failing = new BitSet();
        failures.forEach(failing::or);
        List<BitSet> groups = new ArrayList<>(failing.isEmpty() ? List.of() : List.of(failing));
        for (BitSet failure : failures) {
            for (int i = groups.size() - 1; i >= 0; i--) {
                BitSet group = groups.get(i);
                if (group.intersects(failure)) {
                    BitSet rest = (BitSet) group.clone();
                    rest.andNot(failure);
                    group.and(failure);
                    if (!rest.isEmpty()) {
                        groups.add(rest);
                    }
                }
            }
        }
        return groups;
    }
}
