package dev.berth.engine.core.state;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hash table that was filled in one go, under a trie of the changes since. Neither is ever changed. Every write of a
 * simulation passes through several of these, and a general persistent map takes several times as long.
 */
final class LayeredMap<K, V> {
    private static final int BITS = 4;
    private static final int WIDTH = 1 << BITS;

    /** A change, with the others whose keys have the same hash. A null value hides the one that was loaded. */
    private record Entry(
            int hash,
            Object key,
            @Nullable Object value,
            @Nullable Entry next) {}

    private final Map<K, V> loaded;

    /** Null, an entry, or an array of such by the next bits of the hash. */
    private final @Nullable Object changes;

    /** Takes ownership of the table. */
    LayeredMap(Map<K, V> loaded) {
        this(loaded, null);
    }

    private LayeredMap(Map<K, V> loaded, @Nullable Object changes) {
        this.loaded = loaded;
        this.changes = changes;
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // Entries hold what plus() was given.
    @Nullable
    V get(K key) {
        if (changes != null) {
            int hash = hashOf(key);
            Object node = changes;
            for (int rest = hash; node != null && !(node instanceof Entry); rest >>>= BITS) {
                node = ((Object[]) node)[rest & (WIDTH - 1)];
            }
            for (Entry entry = (Entry) node; entry != null && entry.hash == hash; entry = entry.next) {
                if (entry.key == key || key.equals(entry.key)) {
                    return (V) entry.value;
                }
            }
        }
        return loaded.get(key);
    }

    LayeredMap<K, V> plus(K key, V value) {
        return new LayeredMap<>(loaded, changed(changes, 0, new Entry(hashOf(key), key, value, null), true));
    }

    LayeredMap<K, V> minus(K key) {
        return new LayeredMap<>(
                loaded, changed(changes, 0, new Entry(hashOf(key), key, null, null), loaded.containsKey(key)));
    }

    @SuppressWarnings("unchecked") // Entries hold what plus() was given.
    Stream<K> keys() {
        return Stream.concat(loaded.keySet().stream(), keysOf(changes).map(key -> (K) key))
                .distinct()
                .filter(key -> get(key) != null);
    }

    private static Stream<Object> keysOf(@Nullable Object node) {
        if (node instanceof Entry entry) {
            return Stream.concat(Stream.of(entry.key), keysOf(entry.next));
        }
        return node == null ? Stream.empty() : Arrays.stream((Object[]) node).flatMap(LayeredMap::keysOf);
    }

    private static int hashOf(Object key) {
        int hash = key.hashCode() * 0x9E3779B9;
        return hash ^ (hash >>> 16);
    }

    /** Drops what the node has under the entry's key, and puts the entry there if it is to be kept. */
    private static @Nullable Object changed(@Nullable Object node, int shift, Entry entry, boolean isKept) {
        if (node == null) {
            return isKept ? entry : null;
        }
        if (node instanceof Entry first && first.hash == entry.hash) {
            return chained(first, entry, isKept);
        }
        @Nullable Object[] slots = new Object[WIDTH];
        if (node instanceof Entry first) {
            slots[(first.hash >>> shift) & (WIDTH - 1)] = first;
        } else {
            System.arraycopy(node, 0, slots, 0, WIDTH);
        }
        int at = (entry.hash >>> shift) & (WIDTH - 1);
        slots[at] = changed(slots[at], shift + BITS, entry, isKept);
        return isKept || !isEmpty(slots) ? slots : null;
    }

    private static @Nullable Entry chained(Entry first, Entry entry, boolean isKept) {
        Entry chain = isKept ? entry : null;
        for (Entry other = first; other != null; other = other.next) {
            if (!entry.key.equals(other.key)) {
                chain = new Entry(other.hash, other.key, other.value, chain);
            }
        }
        return chain;
    }

    private static boolean isEmpty(@Nullable Object[] slots) {
        for (Object slot : slots) {
            if (slot != null) {
                return false;
            }
        }
        return true;
    }
}
