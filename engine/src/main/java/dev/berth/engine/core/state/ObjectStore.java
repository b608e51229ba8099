package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Objects by their keys, and the keys by kind and namespace in the order in which the API server lists them. */
final class ObjectStore {
    private static final Shelf NO_SHELF = new Shelf(TreePMap.empty(), 0);

    private final LayeredMap<Key, KubeObject> objects;
    private final SortedTree<Kind<?>> kinds;
    private final LayeredMap<Kind<?>, Shelf> shelves;

    /** The latest value of each fact, which all the stores of one ancestry share. */
    private final Map<Object, Fact> facts;

    private record Fact(Shelf source, Object value) {}

    /** One version of a kind's objects: each write of one makes a new shelf. */
    private static final class Shelf {
        final TreePMap<String, SortedTree<Key>> byNamespace;
        final int size;

        // Listed on first use. A race only repeats the work.
        volatile @Nullable List<KubeObject> listed;

        Shelf(TreePMap<String, SortedTree<Key>> byNamespace, int size) {
            this.byNamespace = byNamespace;
            this.size = size;
        }

        SortedTree<Key> keysIn(String namespace) {
            SortedTree<Key> keys = size == 0 ? null : byNamespace.get(namespace);
            return keys == null ? SortedTree.empty() : keys;
        }

        Shelf toggled(Key key, boolean isAdded) {
            SortedTree<Key> before = keysIn(key.namespace());
            SortedTree<Key> keys = isAdded ? before.plus(key) : before.minus(key);
            return new Shelf(
                    keys.isEmpty() ? byNamespace.minus(key.namespace()) : byNamespace.plus(key.namespace(), keys),
                    size + (isAdded ? 1 : -1));
        }
    }

    private ObjectStore(
            LayeredMap<Key, KubeObject> objects,
            SortedTree<Kind<?>> kinds,
            LayeredMap<Kind<?>, Shelf> shelves,
            Map<Object, Fact> facts) {
        this.objects = objects;
        this.kinds = kinds;
        this.shelves = shelves;
        this.facts = facts;
    }

    static ObjectStore of(Iterable<? extends KubeObject> objects, ControlPlane controlPlane) {
        Map<Key, KubeObject> byKey = new HashMap<>();
        Map<Kind<?>, Map<String, List<Key>>> keys = new HashMap<>();
        for (KubeObject given : objects) {
            KubeObject object = controlPlane.view(given);
            if (byKey.put(object.key(), object) == null) {
                keys.computeIfAbsent(object.kind(), unused -> new HashMap<>())
                        .computeIfAbsent(object.namespace(), unused -> new ArrayList<>())
                        .add(object.key());
            }
        }
        Map<Kind<?>, Shelf> shelves = new HashMap<>();
        keys.forEach((kind, namespaces) -> {
            SortedMap<String, SortedTree<Key>> byNamespace = new TreeMap<>();
            int size = 0;
            for (List<Key> named : namespaces.values()) {
                Collections.sort(named);
                byNamespace.put(named.get(0).namespace(), SortedTree.of(named));
                size += named.size();
            }
            shelves.put(kind, new Shelf(TreePMap.fromSortedMap(byNamespace), size));
        });
        return new ObjectStore(
                new LayeredMap<>(byKey),
                SortedTree.of(new ArrayList<>(new TreeSet<>(keys.keySet()))),
                new LayeredMap<>(shelves),
                new ConcurrentHashMap<>());
    }

    /** In key order. */
    <T extends KubeObject> List<T> list(Kind<T> kind) {
        Shelf shelf = shelf(kind);
        List<KubeObject> listed = shelf.listed;
        if (listed == null) {
            listed = new ArrayList<>(shelf.size);
            for (SortedTree<Key> keys : shelf.byNamespace.values()) {
                for (Key key : keys) {
                    listed.add(Objects.requireNonNull(get(key)));
                }
            }
            shelf.listed = listed;
        }
        List<T> found = new ArrayList<>(shelf.size);
        for (int i = 0; i < shelf.size; i++) {
            found.add(kind.cast(listed.get(i)));
        }
        return found;
    }

    List<KubeObject> all() {
        List<KubeObject> all = new ArrayList<>();
        kinds.forEach(kind -> all.addAll(list(kind)));
        return all;
    }

    Set<Kind<?>> kinds() {
        return kinds;
    }

    Set<String> namespacesWith(Kind<?> kind) {
        return shelf(kind).byNamespace.keySet();
    }

    int count(Kind<?> kind) {
        return shelf(kind).size;
    }

    SortedTree<Key> keys(Kind<?> kind, String namespace) {
        return shelf(kind).keysIn(namespace);
    }

    private Shelf shelf(Kind<?> kind) {
        Shelf shelf = shelves.get(kind);
        return shelf == null ? NO_SHELF : shelf;
    }

    @Nullable
    KubeObject get(Key key) {
        return objects.get(key);
    }

    /** Stores {@code after} in the place of {@code before}, which is what the key has now. Null stands for nothing. */
    ObjectStore with(Key key, @Nullable KubeObject before, @Nullable KubeObject after) {
        Kind<?> kind = key.kind();
        Shelf shelf = shelf(kind);
        Shelf changed = (before == null) == (after == null)
                ? new Shelf(shelf.byNamespace, shelf.size)
                : shelf.toggled(key, after != null);
        LayeredMap<Key, KubeObject> stored = after == null ? objects.minus(key) : objects.plus(key, after);
        return changed.size == 0
                ? new ObjectStore(stored, kinds.minus(kind), shelves.minus(kind), facts)
                : new ObjectStore(
                        stored, shelf.size == 0 ? kinds.plus(kind) : kinds, shelves.plus(kind, changed), facts);
    }

    @SuppressWarnings("unchecked") // Each value was made by its key.
    <K extends KubeObject, T> T derive(Kind<K> kind, Function<List<K>, T> fact) {
        Shelf source = shelf(kind);
        Fact known = facts.get(fact);
        if (known == null || !known.source.equals(source)) {
            known = new Fact(source, fact.apply(list(kind)));
            facts.put(fact, known);
        }
        return (T) known.value;
    }
}
