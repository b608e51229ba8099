package dev.berth.engine.core.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The nodes' names, each at its number. It lasts until a node comes or goes. */
final class NodeNumbering {
    final String[] names;

    /** By the hash of a name, its number plus one; or else in the next free slot. */
    private volatile int @Nullable [] slots;

    private int searches;

    NodeNumbering(String[] names) {
        this.names = names;
    }

    /** Negative if there is no such node. */
    int indexOf(String name) {
        int[] known = slots;
        if (known == null) {
            // While nodes keep coming, each value is asked a few times only, and a search costs less than a table.
            if (searches++ < names.length) {
                return position(name);
            }
            known = new int[4 * Integer.highestOneBit(names.length + 1)];
            for (int node = 0; node < names.length; node++) {
                known[slotOf(names[node], known)] = node + 1;
            }
            slots = known;
        }
        return known[slotOf(name, known)] - 1;
    }

    private int slotOf(String name, int[] table) {
        int slot = (name.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(table.length - 1);
        while (table[slot] != 0 && !names[table[slot] - 1].equals(name)) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }

    /** As {@link Arrays#binarySearch}. */
    int position(String name) {
        return Arrays.binarySearch(names, name);
    }
}
