package dev.berth.engine.core.state;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** A hash table that was filled in one go, under a persistent map of the changes since. Neither is ever changed. */
final class LayeredMap<K, V> {
    private final Map<K, V> loaded;
    private final PMap<K, Optional<V>> changes;

    /** Takes ownership of the table. */
    LayeredMap(Map<K, V> loaded) {
        this(loaded, HashTreePMap.empty());
    }

    private LayeredMap(Map<K, V> loaded, PMap<K, Optional<V>> changes) {
        this.loaded = loaded;
        this.changes = changes;
    }

    @Nullable
    V get(K key) {
        Optional<V> changed = changes.get(key);
        return changed == null ? loaded.get(key) : changed.orElse(null);
    }

    LayeredMap<K, V> plus(K key, V value) {
        return new LayeredMap<>(loaded, changes.plus(key, Optional.of(value)));
    }

    LayeredMap<K, V> minus(K key) {
        return new LayeredMap<>(
                loaded, loaded.containsKey(key) ? changes.plus(key, Optional.empty()) : changes.minus(key));
    }

    Stream<K> keys() {
        return Stream.concat(loaded.keySet().stream(), changes.keySet().stream())
                .distinct()
                .filter(key -> get(key) != null);
    }
}
