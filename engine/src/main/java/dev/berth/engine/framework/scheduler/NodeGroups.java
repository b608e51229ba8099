package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Sorts the nodes that refuse a pod into groups that fail the same checks, by how near they come to taking it. */
final class NodeGroups {

    private record Ranked(NodeGroup group, int lasting, double shortfall) {}

    private NodeGroups() {}

    /** Nearest is the group with the fewest reasons; then the one that room alone would cure; then the least short. */
    static List<NodeGroup> of(NodeTable nodes, Filters filters) {
        double[] shortfalls = filters.shortfalls();
        List<Ranked> ranked = new ArrayList<>();
        for (BitSet alike : partition(filters.failures())) {
            int[] members = nearestFirst(alike, shortfalls);
            List<NodeReason> reasons = filters.reasons(members[0]);
            String[] names = new String[members.length];
            Arrays.setAll(names, i -> nodes.name(members[i]));
            int lasting = (int) reasons.stream()
                    .filter(reason -> !reason.liftedByEviction())
                    .count();
            ranked.add(
                    new Ranked(new NodeGroup(List.of(names), List.copyOf(reasons)), lasting, shortfalls[members[0]]));
        }
        ranked.sort(Comparator.comparingInt(
                        (Ranked entry) -> entry.group().reasons().size())
                .thenComparingInt(Ranked::lasting)
                .thenComparingDouble(Ranked::shortfall)
                .thenComparing(entry -> entry.group().nodes().get(0)));
        return ranked.stream().map(Ranked::group).toList();
    }

    /** Thousands of nodes share a few shortfalls, so only those are sorted. Equals stay in name order. */
    private static int[] nearestFirst(BitSet alike, double[] shortfalls) {
        SortedMap<Double, BitSet> byShortfall = new TreeMap<>();
        BitSet equals = new BitSet();
        double last = Double.NaN;
        for (int node = alike.nextSetBit(0); node >= 0; node = alike.nextSetBit(node + 1)) {
            if (shortfalls[node] != last) {
                last = shortfalls[node];
                equals = byShortfall.computeIfAbsent(last, unused -> new BitSet());
            }
            equals.set(node);
        }
        return byShortfall.values().stream().flatMapToInt(BitSet::stream).toArray();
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
