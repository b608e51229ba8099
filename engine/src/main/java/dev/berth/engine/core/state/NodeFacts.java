package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Taint;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The nodes in name order, and what follows from them alone. Each fact is worked out on first use, on any thread. */
final class NodeFacts {
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Known<T>(Node[] from, T value, @Nullable Insertion<T> insertion) {
        @Nullable
        Known<T> inserted(int at, Node node) {
            return insertion == null
                    ? null
                    : new Known<>(SortedArrays.inserted(from, at, node), insertion.apply(value, at, node), insertion);
        }
    }

    /** Gives a fact's value with one more node, without a look at the others. */
    private interface Insertion<T> {
        T apply(T value, int at, Node node);
    }

    final Node[] nodes;
    final NodeNumbering numbering;

    private final Map<Object, Object> derived = new ConcurrentHashMap<>();
    private final Map<String, Topology> topologies = new ConcurrentHashMap<>();
    private final Map<String, long[]> allocatable = new ConcurrentHashMap<>();

    /** The latest value of each fact among all versions of these nodes. Most changes leave most facts true. */
    private final Map<Object, Known<?>> latest;

    NodeFacts(Node[] nodes) {
        this(
                nodes,
                new NodeNumbering(Arrays.stream(nodes).map(Node::name).toArray(String[]::new)),
                new ConcurrentHashMap<>());
    }

    private NodeFacts(Node[] nodes, NodeNumbering numbering, Map<Object, Known<?>> latest) {
        this.nodes = nodes;
        this.numbering = numbering;
        this.latest = latest;
    }

    /** With a new version of one node. */
    NodeFacts replaced(int at, Node node) {
        Node[] changed = nodes.clone();
        changed[at] = node;
        return new NodeFacts(changed, numbering, latest);
    }

    /** With one more node, which gets this number. */
    NodeFacts inserted(int at, Node node) {
        Map<Object, Known<?>> carried = new ConcurrentHashMap<>();
        latest.forEach((name, known) -> carried.compute(name, (unused, none) -> known.inserted(at, node)));
        return new NodeFacts(
                SortedArrays.inserted(nodes, at, node),
                new NodeNumbering(SortedArrays.inserted(numbering.names, at, node.name())),
                carried);
    }

    int indexOf(String name) {
        return numbering.indexOf(name);
    }

    Topology topology(String key) {
        Topology known = topologies.get(key);
        return known != null
                ? known
                : topologies.computeIfAbsent(
                        key,
                        unused -> shared(
                                List.of("label", key),
                                node -> node.labels().get(key),
                                all -> Topology.of(all, key),
                                (topology, at, node) ->
                                        topology.inserted(at, node.labels().get(key))));
    }

    long[] allocatable(String resource) {
        long[] known = allocatable.get(resource);
        return known != null
                ? known
                : allocatable.computeIfAbsent(
                        resource,
                        unused -> shared(
                                List.of("allocatable", resource),
                                Node::allocatable,
                                all -> all.stream()
                                        .mapToLong(node -> amount(node, resource))
                                        .toArray(),
                                (amounts, at, node) -> SortedArrays.inserted(amounts, at, amount(node, resource))));
    }

    private static long amount(Node node, String resource) {
        return Footprint.amount(resource, node.allocatable().get(resource));
    }

    @SuppressWarnings("unchecked") // Each value came from its own key.
    <T> T derive(Function<Node, ?> reads, Function<List<Node>, T> fact) {
        Object known = derived.get(fact);
        return (T) (known != null ? known : derived.computeIfAbsent(fact, unused -> shared(fact, reads, fact, null)));
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // A node that was not written is the same instance.
    private <T> T shared(
            Object name, Function<Node, ?> reads, Function<List<Node>, T> fact, @Nullable Insertion<T> insertion) {
        Known<?> known = latest.get(name);
        for (int node = 0; known != null && node < nodes.length; node++) {
            if (known.from[node] != nodes[node]
                    && !Objects.equals(reads.apply(known.from[node]), reads.apply(nodes[node]))) {
                known = null;
            }
        }
        T value = known != null ? (T) known.value : fact.apply(Collections.unmodifiableList(Arrays.asList(nodes)));
        latest.put(name, new Known<>(nodes, value, insertion));
        return value;
    }

    static Map<Taint, BitSet> taints(List<Node> nodes) {
        Map<Taint, BitSet> tainted = new LinkedHashMap<>();
        for (int node = 0; node < nodes.size(); node++) {
            for (Taint taint : nodes.get(node).taints()) {
                tainted.computeIfAbsent(taint, unused -> new BitSet()).set(node);
            }
        }
        return tainted;
    }
}
