package dev.berth.engine.core.state;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes' names, each at its number. It lasts until a node comes or goes. */
final class NodeNumbering {
    final String[] names;

    private volatile @Nullable Map<String, Integer> numbers;
    private int searches;

    NodeNumbering(String[] names) {
        this.names = names;
    }

    /** Negative if there is no such node. */
    int indexOf(String name) {
        Map<String, Integer> known = numbers;
        if (known == null) {
            // While nodes keep coming, each value is asked a few times only, and a search costs less than a map.
            if (searches++ < names.length) {
                return position(name);
            }
            known = new HashMap<>(2 * names.length);
            for (int node = 0; node < names.length; node++) {
                known.put(names[node], node);
            }
            numbers = known;
        }
        Integer number = known.get(name);
        return number == null ? -1 : number;
    }

    /** As {@link Arrays#binarySearch}. */
    int position(String name) {
        return Arrays.binarySearch(names, name);
    }
}
