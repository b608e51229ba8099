package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Objects by kind, namespace and name, in the order in which the API server lists them. */
final class ObjectStore {

    private final TreePMap<Kind<?>, TreePMap<String, TreePMap<String, KubeObject>>> byKind;

    // The object last written, or the pod last read: each controller that hears of a write looks it up again. A race
    // only repeats a search.
    private volatile @Nullable KubeObject latest;

    /** The latest value of each fact, which all the stores of one ancestry share. */
    private final Map<Object, Fact> facts;

    private record Fact(Object source, Object value) {}

    private ObjectStore(
            TreePMap<Kind<?>, TreePMap<String, TreePMap<String, KubeObject>>> byKind, Map<Object, Fact> facts) {
        this.facts = facts;
        this.byKind = byKind;
    }

    static ObjectStore of(Iterable<? extends KubeObject> objects, ControlPlane controlPlane) {
        Map<Kind<?>, Map<String, SortedMap<String, KubeObject>>> sorted = new HashMap<>();
        for (KubeObject given : objects) {
            KubeObject object = controlPlane.view(given);
            sorted.computeIfAbsent(object.kind(), unused -> new HashMap<>())
                    .computeIfAbsent(object.namespace(), unused -> new TreeMap<>())
                    .put(object.name(), object);
        }
        SortedMap<Kind<?>, TreePMap<String, TreePMap<String, KubeObject>>> byKind = new TreeMap<>();
        sorted.forEach((kind, namespaces) -> {
            SortedMap<String, TreePMap<String, KubeObject>> byNamespace = new TreeMap<>();
            namespaces.forEach((namespace, names) -> byNamespace.put(namespace, TreePMap.fromSortedMap(names)));
            byKind.put(kind, TreePMap.fromSortedMap(byNamespace));
        });
        return new ObjectStore(TreePMap.fromSortedMap(byKind), new ConcurrentHashMap<>());
    }

    /** In key order. */
    <T extends KubeObject> List<T> list(Kind<T> kind) {
        List<T> found = new ArrayList<>();
        for (TreePMap<String, KubeObject> names : byNamespace(kind).values()) {
            for (KubeObject object : names.values()) {
                found.add(kind.cast(object));
            }
        }
        return found;
    }

    List<KubeObject> all() {
        List<KubeObject> all = new ArrayList<>();
        kinds().forEach(kind -> all.addAll(list(kind)));
        return all;
    }

    Set<Kind<?>> kinds() {
        return byKind.keySet();
    }

    TreePMap<String, TreePMap<String, KubeObject>> byNamespace(Kind<?> kind) {
        TreePMap<String, TreePMap<String, KubeObject>> found = byKind.get(kind);
        return found == null ? TreePMap.empty() : found;
    }

    TreePMap<String, KubeObject> byName(Kind<?> kind, String namespace) {
        TreePMap<String, KubeObject> found = byNamespace(kind).get(namespace);
        return found == null ? TreePMap.empty() : found;
    }

    @Nullable
    KubeObject get(Key key) {
        KubeObject recent = latest;
        if (recent != null && recent.key().equals(key)) {
            return recent;
        }
        KubeObject found = byName(key.kind(), key.namespace()).get(key.name());
        if (found != null && key.kind().equals(Kinds.POD)) {
            latest = found;
        }
        return found;
    }

    /** Stores the object under the key; null removes what is there. */
    ObjectStore with(Key key, @Nullable KubeObject object) {
        TreePMap<String, KubeObject> names = byName(key.kind(), key.namespace());
        names = object == null ? names.minus(key.name()) : names.plus(key.name(), object);
        TreePMap<String, TreePMap<String, KubeObject>> namespaces = byNamespace(key.kind());
        namespaces = names.isEmpty() ? namespaces.minus(key.namespace()) : namespaces.plus(key.namespace(), names);
        ObjectStore changed = new ObjectStore(
                namespaces.isEmpty() ? byKind.minus(key.kind()) : byKind.plus(key.kind(), namespaces), facts);
        changed.latest = object;
        return changed;
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"
    }) // Each value was made by its key, and a write makes a new map.
    <K extends KubeObject, T> T derive(Kind<K> kind, Function<List<K>, T> fact) {
        Object source = byNamespace(kind);
        Fact known = facts.get(fact);
        if (known == null || known.source != source) {
            known = new Fact(source, fact.apply(list(kind)));
            facts.put(fact, known);
        }
        return (T) known.value;
    }
}
