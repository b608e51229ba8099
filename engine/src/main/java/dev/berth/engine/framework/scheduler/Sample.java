package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.NodeTable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** Picks a node as upstream does: in a large cluster it stops looking once enough nodes fit, and scores only those. */
final class Sample {
    static final int NO_NODE = -1;

    private static final int FEWEST_NODES = 100;
    private static final Function<List<Node>, int[]> ZONES_IN_TURN = Sample::zonesInTurn;

    private Sample() {}

    /** {@code random} gives a number below its argument. It picks where to start looking, and breaks ties. */
    static int pick(CycleState state, Filters filters, IntUnaryOperator random) {
        NodeTable table = state.nodes();
        if (!state.pod().nominatedNodeName().isEmpty()) {
            BitSet nominated = table.named(state.pod().nominatedNodeName());
            filters.narrow(nominated);
            if (!nominated.isEmpty()) {
                return nominated.nextSetBit(0);
            }
        }
        int[] nodes = fitting(
                table,
                filters,
                enough(table.size(), state.profile().percentageOfNodesToScore()),
                table.size() <= FEWEST_NODES ? 0 : random.applyAsInt(table.size()));
        if (nodes.length <= 1) {
            return nodes.length == 0 ? NO_NODE : nodes[0];
        }
        int[] best =
                state.profile().known() == SchedulerProfile.Known.FILTERS ? nodes : new Scores(state, nodes).best();
        return best[best.length == 1 ? 0 : random.applyAsInt(best.length)];
    }

    private static int[] fitting(NodeTable table, Filters filters, int enough, int start) {
        int[] order = table.derive(node -> node.labels().get(Labels.ZONE), ZONES_IN_TURN);
        int[] found = new int[enough];
        int count = 0;
        for (int from = 0; from < order.length && count < found.length; ) {
            // Where the first stretch has no room, the cluster is likely full, and one look at all nodes shows that.
            if (from > 0 && count == 0 && filters.passing().isEmpty()) {
                break;
            }
            int to = Math.min(order.length, from + Math.max(FEWEST_NODES, found.length - count));
            long[] words = new long[(order.length + Long.SIZE - 1) / Long.SIZE];
            for (int i = from; i < to; i++) {
                int node = at(order, start + i);
                words[node >> 6] |= 1L << node;
            }
            BitSet window = BitSet.valueOf(words);
            filters.narrow(window);
            long[] fit = Arrays.copyOf(window.toLongArray(), words.length);
            for (int i = from; i < to && count < found.length; i++) {
                int node = at(order, start + i);
                if ((fit[node >> 6] & 1L << node) != 0) {
                    found[count++] = node;
                }
            }
            from = to;
        }
        return count == found.length ? found : Arrays.copyOf(found, count);
    }

    private static int at(int[] order, int place) {
        return order[place < order.length ? place : place - order.length];
    }

    /** Unless the profile says how many: half of a small cluster, falling by a point for each 125 nodes to a twentieth. */
    private static int enough(int nodes, int stated) {
        int percent = stated > 0 ? stated : Math.max(5, 50 - nodes / 125);
        return Math.min(nodes, Math.max(FEWEST_NODES, nodes * percent / 100));
    }

    /** One node of each zone in turn, so that any stretch has its share of every zone. */
    private static int[] zonesInTurn(List<Node> nodes) {
        Map<String, Deque<Integer>> byZone = new LinkedHashMap<>();
        for (int node = 0; node < nodes.size(); node++) {
            byZone.computeIfAbsent(nodes.get(node).labels().getOrEmpty(Labels.ZONE), unused -> new ArrayDeque<>())
                    .add(node);
        }
        Deque<Deque<Integer>> turns = new ArrayDeque<>(byZone.values());
        int[] order = new int[nodes.size()];
        for (int i = 0; i < order.length; i++) {
            Deque<Integer> zone = turns.remove();
            order[i] = zone.remove();
            if (!zone.isEmpty()) {
                turns.add(zone);
            }
        }
        return order;
    }
}
