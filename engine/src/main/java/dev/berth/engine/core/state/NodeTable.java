package dev.berth.engine.core.state;

import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Toleration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The nodes, numbered in name order, each with its load. Sets of nodes are bitsets of those numbers, and each one that
 * is handed out is the caller's to change. A pod's write copies one chunk of loads and keeps all that is known of nodes.
 */
public final class NodeTable {

    /** A scan of fewer nodes costs less than keeping its result. */
    private static final int FEWEST_TO_KEEP = 500;

    private static final Function<List<Node>, Map<Taint, BitSet>> TAINTS = NodeFacts::taints;

    private final NodeFacts facts;
    private final Loads loads;
    // Made on first use, since most tables last for one write. A race only repeats the work.
    private volatile @Nullable FreeRoom freeRoom;

    private NodeTable(NodeFacts facts, Loads loads) {
        this.facts = facts;
        this.loads = loads;
    }

    /** Both lists are in key order. */
    static NodeTable of(List<Node> nodes, List<Pod> pods) {
        Map<String, List<Resident>> byNode = new HashMap<>();
        for (Resident resident : residents(pods)) {
            byNode.computeIfAbsent(resident.pod().nodeName(), unused -> new ArrayList<>())
                    .add(resident);
        }
        NodeLoad[] loads = new NodeLoad[nodes.size()];
        Arrays.setAll(
                loads, node -> NodeLoad.of(byNode.getOrDefault(nodes.get(node).name(), List.of())));
        return new NodeTable(new NodeFacts(nodes.toArray(new Node[0])), Loads.of(loads));
    }

    /** For nodes that are only imagined. The list is in name order. */
    public static NodeTable ofEmpty(List<Node> nodes) {
        return of(nodes, List.of());
    }

    /** The same nodes with these loads, one for each. */
    public NodeTable holding(List<NodeLoad> others) {
        return new NodeTable(facts, Loads.of(others.toArray(NodeLoad[]::new)));
    }

    public int size() {
        return facts.nodes.length;
    }

    public Node node(int node) {
        return facts.nodes[node];
    }

    public String name(int node) {
        return facts.numbering.names[node];
    }

    /** In name order. */
    public List<String> names(BitSet nodes) {
        BitSet members = (BitSet) nodes.clone();
        return names(members, members.nextSetBit(0), () -> members.stream().iterator()::nextInt);
    }

    /** In an order that starts with {@code first}, and is worked out only if more is read. Takes ownership of the set. */
    public List<String> names(BitSet nodes, int first, Supplier<IntSupplier> order) {
        return new NodeNames(facts.numbering, nodes, first, order);
    }

    /** Of those names that are a node's. */
    public BitSet numbers(Collection<String> names) {
        if (names instanceof NodeNames own && own.numbering.equals(facts.numbering)) {
            return (BitSet) own.members.clone();
        }
        BitSet found = new BitSet();
        for (String name : names) {
            int node = indexOf(name);
            if (node >= 0) {
                found.set(node);
            }
        }
        return found;
    }

    /** Negative if there is no such node. */
    public int indexOf(String name) {
        return facts.indexOf(name);
    }

    public NodeLoad load(int node) {
        return loads.get(node);
    }

    /** False only if no node holds a pod of a lower priority, which spares most clusters the search for victims. */
    public boolean mayHoldPodsBelow(int priority) {
        return loads.priorityFloor() < priority;
    }

    public long total(Total total, int node) {
        return loads.total(total, node);
    }

    /** A new array, with that of each of the nodes. */
    public long[] totals(Total total, int[] nodes) {
        return loads.totals(total, nodes);
    }

    /** Leaves the candidates that offer at least {@code wanted} more than their total. */
    public void keepWithRoom(BitSet candidates, Total total, long wanted) {
        if (candidates.cardinality() > Math.max(FEWEST_TO_KEEP, size() / 2)) {
            candidates.and(freeRoom().nodesWithRoom(total, wanted));
        } else {
            loads.keepWithRoom(candidates, total, allocatable(total.resource), wanted);
        }
    }

    private FreeRoom freeRoom() {
        FreeRoom known = freeRoom;
        if (known == null) {
            known = new FreeRoom(this, loads);
            freeRoom = known;
        }
        return known;
    }

    /** What each node offers of a resource, in the units of {@link Footprint}. The array is shared: only read it. */
    public long[] allocatable(String resource) {
        return facts.allocatable(resource);
    }

    public BitSet offeringLessThan(String resource, long wanted) {
        return (BitSet) freeRoom().nodesTooSmall(resource, wanted).clone();
    }

    /** What is left of a resource or of the pod limit; negative on an overcommitted node. */
    public Quantity free(int node, String resource) {
        return free(node, load(node), resource);
    }

    public Quantity free(int node, NodeLoad load, String resource) {
        return quantity(node, resource, left(node, load, resource));
    }

    /** As {@link #free}, in the units of {@link Footprint}. */
    public long left(int node, NodeLoad load, String resource) {
        return allocatable(resource)[node]
                - (resource.equals(Resources.PODS)
                        ? load.size()
                        : load.requested().of(resource));
    }

    /** The same for every node. The array is shared: only read it. */
    public long[] left(String resource) {
        return freeRoom().left(resource);
    }

    /** An amount in the units of {@link Footprint}, written as the node writes that resource. */
    public Quantity quantity(int node, String resource, long amount) {
        if (resource.equals(Resources.CPU)) {
            return Quantity.ofMillis(amount);
        }
        return Quantity.of(amount, node(node).allocatable().get(resource).format());
    }

    public Topology topology(String labelKey) {
        return facts.topology(labelKey);
    }

    /** Works something out from the nodes once, until one of them changes. {@code fact} must be a constant. */
    public <T> T derive(Function<List<Node>, T> fact) {
        return derive(node -> node, fact);
    }

    /** The same, until one changes in what {@code reads} gives, which must be all that the fact looks at. */
    public <T> T derive(Function<Node, ?> reads, Function<List<Node>, T> fact) {
        return facts.derive(reads, fact);
    }

    public BitSet all() {
        BitSet all = new BitSet(size());
        all.set(0, size());
        return all;
    }

    /** Empty if there is no such node. */
    public BitSet named(String name) {
        return named(Requirement.equalTo(NodeSelector.NAME_FIELD, name));
    }

    public BitSet meeting(Requirement requirement) {
        return topology(requirement.key()).meeting(requirement);
    }

    public BitSet matching(LabelSelector selector) {
        return selector.selectsNothing() ? new BitSet() : meetingAll(selector.requirements());
    }

    public BitSet matching(NodeSelector selector) {
        BitSet found = new BitSet(size());
        for (NodeSelector.Term term : selector.terms()) {
            found.or(matching(term));
        }
        return found;
    }

    public BitSet matching(NodeSelector.Term term) {
        BitSet found = term.isEmpty() ? new BitSet() : meetingAll(term.onLabels());
        for (Requirement requirement : term.onFields()) {
            found.and(named(requirement));
        }
        return found;
    }

    /** The nodes that meet both the nodeSelector and the required node affinity. */
    public BitSet selectedBy(PodSpec spec) {
        BitSet found = matching(LabelSelector.matching(spec.nodeSelector()));
        NodeSelector required = spec.affinity().requiredNodes();
        if (required != null) {
            found.and(matching(required));
        }
        return found;
    }

    /** The nodes with no taint that keeps such a pod away. */
    public BitSet toleratedBy(List<Toleration> tolerations) {
        BitSet found = all();
        derive(Node::taints, TAINTS).forEach((taint, nodes) -> {
            if (taint.forbidsScheduling() && !taint.isToleratedBy(tolerations)) {
                found.andNot(nodes);
            }
        });
        return found;
    }

    /** Each taint that some node has, in the order of the nodes. */
    public Set<Taint> taints() {
        return Collections.unmodifiableSet(derive(Node::taints, TAINTS).keySet());
    }

    public BitSet taintedWith(Taint taint) {
        return (BitSet)
                derive(Node::taints, TAINTS).getOrDefault(taint, new BitSet()).clone();
    }

    public BitSet meetingAll(List<Requirement> requirements) {
        BitSet found = all();
        for (Requirement requirement : requirements) {
            found.and(meeting(requirement));
        }
        return found;
    }

    private BitSet named(Requirement requirement) {
        boolean byName = requirement.key().equals(NodeSelector.NAME_FIELD);
        BitSet found = requirement.accepts("") ? all() : new BitSet();
        for (String name : byName ? requirement.values() : List.<String>of()) {
            int node = indexOf(name);
            if (node >= 0) {
                found.set(node, requirement.accepts(name));
            }
        }
        return found;
    }

    NodeTable updated(@Nullable Pod before, @Nullable Pod after) {
        int from = roomOf(before);
        int to = roomOf(after);
        NodeTable table = this;
        if (before != null && from >= 0 && from != to) {
            table = table.withLoad(from, load(from).without(before.key()));
        }
        return after != null && to >= 0 ? table.withLoad(to, load(to).with(Resident.of(after))) : table;
    }

    private int roomOf(@Nullable Pod pod) {
        return pod == null || !pod.hasNode() || pod.isFinished() ? -1 : indexOf(pod.nodeName());
    }

    private NodeTable withLoad(int node, NodeLoad load) {
        return new NodeTable(facts, loads.with(node, load));
    }

    /** A new node may already be named by pods, which {@code podsOnIt} gives in key order. */
    NodeTable with(Node node, Supplier<List<Pod>> podsOnIt) {
        int at = facts.numbering.position(node.name());
        if (at >= 0) {
            return new NodeTable(facts.replaced(at, node), loads);
        }
        return new NodeTable(
                facts.inserted(-at - 1, node), loads.inserted(-at - 1, NodeLoad.of(residents(podsOnIt.get()))));
    }

    NodeTable without(String name) {
        int at = indexOf(name);
        if (at < 0) {
            return this;
        }
        List<Node> fewer = new ArrayList<>(Arrays.asList(facts.nodes));
        fewer.remove(at);
        return new NodeTable(new NodeFacts(fewer.toArray(Node[]::new)), loads.removed(at));
    }

    private static List<Resident> residents(List<Pod> pods) {
        List<Resident> residents = new ArrayList<>(pods.size());
        for (Pod pod : pods) {
            if (pod.hasNode() && !pod.isFinished()) {
                residents.add(Resident.of(pod));
            }
        }
        return residents;
    }

    NodeFacts facts() {
        return facts;
    }
}
