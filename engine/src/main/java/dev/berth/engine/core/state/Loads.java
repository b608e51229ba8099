package dev.berth.engine.core.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Each node's load, in chunks as long as a bitset's word, so that a write copies one chunk and a scan reads plain numbers. */
@SuppressWarnings("EnumOrdinal") // A total's ordinal is its column.
final class Loads {
    private static final int SHIFT = 6;
    private static final int CHUNK = 1 << SHIFT;
    private static final int WITHIN = CHUNK - 1;
    private static final Total[] TOTALS = Total.values();

    private final NodeLoad[][] loads;
    /** By chunk, one run of {@link #CHUNK} numbers for each total. */
    private final long[][] totals;

    private final int priorityFloor;

    private Loads(NodeLoad[][] loads, long[][] totals, int priorityFloor) {
        this.loads = loads;
        this.totals = totals;
        this.priorityFloor = priorityFloor;
    }

    static Loads of(NodeLoad[] all) {
        NodeLoad[][] loads = chunked(all);
        long[][] totals = new long[loads.length][TOTALS.length * CHUNK];
        int floor = Integer.MAX_VALUE;
        for (int node = 0; node < all.length; node++) {
            enter(all[node], node, totals[node >> SHIFT]);
            floor = Math.min(floor, all[node].lowestPriority());
        }
        return new Loads(loads, totals, floor);
    }

    private static void enter(NodeLoad load, int node, long[] chunk) {
        for (Total total : TOTALS) {
            chunk[total.ordinal() * CHUNK + (node & WITHIN)] = total.in(load);
        }
    }

    /** No pod has a lower priority. It does not rise when the lowest pod leaves. */
    int priorityFloor() {
        return priorityFloor;
    }

    NodeLoad get(int node) {
        return loads[node >> SHIFT][node & WITHIN];
    }

    /** {@code load} becomes that of a new node with this number, and the later nodes move up. */
    Loads inserted(int node, NodeLoad load) {
        List<NodeLoad> all = toList();
        all.add(node, load);
        NodeLoad[][] moved = chunked(all.toArray(NodeLoad[]::new));
        long[][] sums = Arrays.copyOf(totals, moved.length);
        for (int chunk = node >> SHIFT; chunk < sums.length; chunk++) {
            long[] old = chunk < totals.length ? totals[chunk] : new long[TOTALS.length * CHUNK];
            int place = chunk == node >> SHIFT ? node & WITHIN : 0;
            sums[chunk] = Arrays.copyOf(old, old.length);
            for (int from = place; from < old.length; from += CHUNK) {
                System.arraycopy(old, from, sums[chunk], from + 1, WITHIN - place);
            }
            enter(moved[chunk][place], place, sums[chunk]);
        }
        return new Loads(moved, sums, Math.min(priorityFloor, load.lowestPriority()));
    }

    Loads removed(int node) {
        List<NodeLoad> all = toList();
        all.remove(node);
        return of(all.toArray(NodeLoad[]::new));
    }

    private static NodeLoad[][] chunked(NodeLoad[] all) {
        NodeLoad[][] loads = new NodeLoad[(all.length + WITHIN) >> SHIFT][];
        Arrays.setAll(
                loads, chunk -> Arrays.copyOfRange(all, chunk * CHUNK, Math.min(all.length, (chunk + 1) * CHUNK)));
        return loads;
    }

    private List<NodeLoad> toList() {
        List<NodeLoad> all = new ArrayList<>();
        for (NodeLoad[] chunk : loads) {
            all.addAll(Arrays.asList(chunk));
        }
        return all;
    }

    Loads with(int node, NodeLoad load) {
        int chunk = node >> SHIFT;
        // Not clone(), which the quick compiler leaves as a call into the JVM.
        NodeLoad[][] newLoads = new NodeLoad[loads.length][];
        System.arraycopy(loads, 0, newLoads, 0, loads.length);
        newLoads[chunk] = new NodeLoad[loads[chunk].length];
        System.arraycopy(loads[chunk], 0, newLoads[chunk], 0, loads[chunk].length);
        newLoads[chunk][node & WITHIN] = load;
        int floor = Math.min(priorityFloor, load.lowestPriority());
        if (haveSameTotals(load, get(node))) {
            return new Loads(newLoads, totals, floor);
        }
        long[][] newTotals = new long[totals.length][];
        System.arraycopy(totals, 0, newTotals, 0, totals.length);
        newTotals[chunk] = Arrays.copyOf(totals[chunk], totals[chunk].length);
        enter(load, node, newTotals[chunk]);
        return new Loads(newLoads, newTotals, floor);
    }

    private static boolean haveSameTotals(NodeLoad one, NodeLoad other) {
        for (Total total : TOTALS) {
            if (total.in(one) != total.in(other)) {
                return false;
            }
        }
        return true;
    }

    long total(Total total, int node) {
        return totals[node >> SHIFT][total.ordinal() * CHUNK + (node & WITHIN)];
    }

    long[] totals(Total total, int[] nodes) {
        int column = total.ordinal() * CHUNK;
        long[] found = new long[nodes.length];
        long[][] chunks = totals;
        for (int i = 0; i < nodes.length; i++) {
            int node = nodes[i];
            found[i] = chunks[node >> SHIFT][column + (node & WITHIN)];
        }
        return found;
    }

    void keepWithRoom(BitSet candidates, Total total, long[] limits, long wanted) {
        int column = total.ordinal() * CHUNK;
        long[] words = candidates.toLongArray();
        for (int chunk = 0; chunk < words.length; chunk++) {
            long[] used = totals[chunk];
            int first = chunk * CHUNK;
            long full = 0;
            int count = words[chunk] == 0 ? 0 : Math.min(CHUNK, limits.length - first);
            for (int place = 0; place < count; place++) {
                if (wanted > limits[first + place] - used[column + place]) {
                    full |= 1L << place;
                }
            }
            words[chunk] &= ~full;
        }
        candidates.and(BitSet.valueOf(words));
    }
}
