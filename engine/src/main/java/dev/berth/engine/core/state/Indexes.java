package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Pod;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * Every secondary index of a cluster.
 *
 * @param postings those of each {@link Index}. They hold keys, so a write that changes no term costs them nothing
 */
record Indexes(
        List<Postings<Object, Key>> postings,
        Nominations nominations,
        PodGroups groups,
        NodeTable nodes,
        PMap<String, FreeVolumes> freeByClass) {

    /** Builds each index in one go, which is several times faster than a write for each object. */
    static Indexes of(ObjectStore store, Workers workers) {
        List<Pod> pods = store.list(Kinds.POD);
        List<List<? extends KubeObject>> byKind = new ArrayList<>();
        store.kinds().forEach(kind -> byKind.add(kind.equals(Kinds.POD) ? pods : store.list(kind)));
        Supplier<PodGroups> groups = workers.start(() -> PodGroups.of(pods));
        Supplier<NodeTable> nodes = workers.start(() -> NodeTable.of(store.list(Kinds.NODE), pods));
        PMap<String, FreeVolumes> free = HashTreePMap.empty();
        for (PersistentVolume volume : store.list(Kinds.VOLUME)) {
            free = shelved(free, volume, FreeVolumes::plus);
        }
        List<Postings<Object, Key>> postings = workers.map(Index.ALL, index -> filled(index, byKind));
        return new Indexes(postings, Nominations.of(pods), groups.get(), nodes.get(), free);
    }

    /** {@code cluster} is the one before the write. */
    Indexes updated(Cluster cluster, Key key, @Nullable KubeObject before, @Nullable KubeObject after) {
        List<Postings<Object, Key>> moved = postings;
        for (Index<?> index : Index.covering(before, after)) {
            List<?> from = index.termsOf(before);
            List<?> to = index.termsOf(after);
            if (!from.equals(to)) {
                moved = new ArrayList<>(moved);
                moved.set(index.number, of(index).moved(key, from, to));
            }
        }
        if (key.kind().equals(Kinds.POD)) {
            Pod was = (Pod) before;
            Pod now = (Pod) after;
            return new Indexes(
                    moved,
                    nominations.updated(was, now),
                    groups.updated(was, now),
                    nodes.updated(was, now),
                    freeByClass);
        }
        PMap<String, FreeVolumes> free =
                shelved(shelved(freeByClass, before, FreeVolumes::minus), after, FreeVolumes::plus);
        return new Indexes(moved, nominations, groups, nodesAfter(cluster, before, after), free);
    }

    /** The objects are in key order. */
    private static Postings<Object, Key> filled(Index<?> index, List<List<? extends KubeObject>> byKind) {
        Map<Object, List<Key>> byTerm = new HashMap<>();
        for (List<? extends KubeObject> ofKind : byKind) {
            if (ofKind.isEmpty() || !index.type.isInstance(ofKind.get(0))) {
                continue;
            }
            for (KubeObject object : ofKind) {
                for (Object term : index.termsOf(object)) {
                    List<Key> found = byTerm.computeIfAbsent(term, unused -> new ArrayList<>());
                    if (found.isEmpty() || !found.get(found.size() - 1).equals(object.key())) {
                        found.add(object.key());
                    }
                }
            }
        }
        return Postings.of(byTerm);
    }

    private NodeTable nodesAfter(Cluster cluster, @Nullable KubeObject before, @Nullable KubeObject after) {
        if (after instanceof Node node) {
            return nodes.with(node, () -> cluster.podsOn(node.name()));
        }
        return before instanceof Node ? nodes.without(before.name()) : nodes;
    }

    private static PMap<String, FreeVolumes> shelved(
            PMap<String, FreeVolumes> free,
            @Nullable KubeObject object,
            BiFunction<FreeVolumes, PersistentVolume, FreeVolumes> edit) {
        return object instanceof PersistentVolume volume && FreeVolumes.isFree(volume)
                ? free.plus(
                        volume.className(), edit.apply(free.getOrDefault(volume.className(), FreeVolumes.NONE), volume))
                : free;
    }

    Indexes with(NodeTable others) {
        return new Indexes(postings, nominations, groups, others, freeByClass);
    }

    Postings<Object, Key> of(Index<?> index) {
        return postings.get(index.number);
    }

    Indexes overlooking(Collection<Pod> pods) {
        Postings<Object, Key> byNode = of(Index.PODS_BY_NODE);
        for (Map.Entry<String, List<Pod>> there :
                Lists.groupBy(pods, Pod::nodeName).entrySet()) {
            Set<Key> hidden = there.getValue().stream().map(Pod::key).collect(Collectors.toSet());
            byNode = byNode.without(there.getKey(), hidden);
        }
        List<Postings<Object, Key>> moved = new ArrayList<>(postings);
        moved.set(Index.PODS_BY_NODE.number, byNode);
        return new Indexes(moved, nominations, groups, nodes, freeByClass);
    }
}
