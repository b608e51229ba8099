package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.NodeReason;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every filter's checks for one pod. The same checks decide, explain, and give upstream's first complaint. */
public final class Filters {

    private final NodeTable nodes;
    private final List<List<Check>> byPlugin = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();
    private @Nullable Set<String> onlyNames;
    private String namedBy = "";

    private final Nominees nominees;

    public Filters(CycleState state) {
        nodes = state.nodes();
        for (FilterPlugin plugin : state.profile().filters()) {
            add(plugin, plugin.prepare(state), state);
        }
        for (FilterPlugin plugin : state.profile().onlyPreFilters()) {
            List<Check> prepared = plugin.prepare(state);
            // It is the preFilter that holds a pod to the nodes that it names.
            if (plugin.onlyNodes(state.spec()) != null) {
                add(plugin, prepared, state);
            }
        }
        nominees = new Nominees(state);
    }

    private void add(FilterPlugin plugin, List<Check> prepared, CycleState state) {
        if (onlyNames == null) {
            onlyNames = plugin.onlyNodes(state.spec());
            namedBy = onlyNames == null ? "" : plugin.name();
        }
        for (Check check : prepared) {
            if (check.mayErr()) {
                findError(check, state);
            }
        }
        if (!prepared.isEmpty()) {
            byPlugin.add(prepared);
            checks.addAll(prepared);
        }
    }

    /** At least how many nodes take the pod however the arrivals are placed, as every plugin must vouch. */
    public static long fewestLeft(CycleState state, Arrivals arrivals) {
        long open = (long) state.nodes().size()
                - new Nominees(state).among(state.nodes().all()).cardinality();
        for (int i = 0; i < state.profile().filters().size() && open > 0; i++) {
            open -= state.profile().filters().get(i).mostRefused(state, arrivals);
        }
        return state.podReasons().isEmpty() ? open : 0;
    }

    /** Whether the first few filters rule out every node between them, in which case the rest are not even prepared. */
    static boolean leaveNoNode(CycleState state) {
        BitSet open = state.nodes().all();
        for (FilterPlugin plugin : state.profile().filters()) {
            for (Check check : plugin.prepare(state)) {
                check.narrow(open, state.nodes());
                if (open.isEmpty()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Leaves the candidates that can take the pod. */
    public void narrow(BitSet candidates) {
        for (int i = 0; i < checks.size() && !candidates.isEmpty(); i++) {
            checks.get(i).narrow(candidates, nodes);
        }
        BitSet reserved = nominees.among(candidates);
        for (int node = reserved.nextSetBit(0); node >= 0; node = reserved.nextSetBit(node + 1)) {
            candidates.set(node, passes(node, nominees.addedTo(node, nodes.load(node))));
        }
    }

    /** For each check that any node fails, the nodes that do, and the ways in which they differ. */
    public List<BitSet> failures() {
        List<BitSet> failures = new ArrayList<>();
        BitSet reserved = nominees.among(nodes.all());
        for (Check check : checks) {
            BitSet failing = failing(check, nodes.all());
            reserved.stream()
                    .filter(node -> !check.admits(node, nominees.addedTo(node, nodes.load(node))))
                    .forEach(failing::set);
            if (!failing.isEmpty()) {
                failures.add(failing);
                failures.addAll(check.distinctions());
            }
        }
        return failures;
    }

    /** By node, the shares of what the pod asks for that it lacks, added up. */
    double[] shortfalls() {
        double[] byNode = new double[nodes.size()];
        checks.forEach(check -> check.addShortfalls(byNode));
        return byNode;
    }

    private BitSet failing(Check check, BitSet among) {
        BitSet failing = (BitSet) among.clone();
        check.narrow(failing, nodes);
        failing.xor(among);
        return failing;
    }

    /** Counts each node's {@link #rejection}, a set of nodes at a time, and gives the nodes whose rejection may yield to eviction. */
    public BitSet countRejections(Histogram complaints) {
        BitSet hopeful = nodes.all();
        BitSet left = nodes.all();
        BitSet singly = onlyNames == null ? nominees.among(left) : nodes.all();
        for (int node = singly.nextSetBit(0); node >= 0; node = singly.nextSetBit(node + 1)) {
            Rejection rejection = Objects.requireNonNull(rejection(node, nodes.load(node)));
            complaints.add(rejection);
            hopeful.set(node, rejection.yieldsToEviction());
        }
        left.andNot(singly);
        for (List<Check> plugin : byPlugin) {
            Map<String, BitSet> passingByTopic = new HashMap<>();
            for (Check check : plugin) {
                BitSet passing = passingByTopic.computeIfAbsent(check.topic(), topic -> (BitSet) left.clone());
                BitSet failing = failing(check, passing);
                passing.andNot(failing);
                check.count(failing, complaints);
                for (int node = failing.nextSetBit(0); node >= 0; node = failing.nextSetBit(node + 1)) {
                    if (!check.yieldsToEviction(node)) {
                        hopeful.clear(node);
                    }
                }
            }
            passingByTopic.values().forEach(left::and);
        }
        return hopeful;
    }

    public List<NodeReason> reasons(int node) {
        NodeLoad actual = nodes.load(node);
        NodeLoad reserved = nominees.addedTo(node, actual);
        List<NodeReason> reasons = new ArrayList<>();
        for (Check check : checks) {
            if (!check.admits(node, reserved)) {
                reasons.add(check.describe(node, reserved));
            } else if (!check.admits(node, actual)) {
                reasons.add(check.describe(node, actual));
            }
        }
        return reasons;
    }

    /** Null if the node would take the pod with this load, both with its nominees and should they never come. */
    public @Nullable Rejection rejection(int node, NodeLoad load) {
        if (onlyNames != null && !onlyNames.contains(nodes.node(node).name())) {
            return new Rejection(List.of("node(s) didn't satisfy plugin(s) [" + namedBy + "]"), false);
        }
        NodeLoad reserved = nominees.addedTo(node, load);
        Rejection rejection = firstRejection(node, reserved);
        return rejection != null || reserved.equals(load) ? rejection : firstRejection(node, load);
    }

    /** Whether {@link #rejection} is null, without its words. */
    public boolean admits(int node, NodeLoad load) {
        NodeLoad reserved = nominees.addedTo(node, load);
        return passes(node, reserved) && (reserved.equals(load) || passes(node, load));
    }

    private boolean passes(int node, NodeLoad load) {
        for (int i = 0; i < checks.size(); i++) {
            if (!checks.get(i).admits(node, load)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Rejection firstRejection(int node, NodeLoad load) {
        for (List<Check> plugin : byPlugin) {
            for (int i = 0; i < plugin.size(); i++) {
                if (!plugin.get(i).admits(node, load)) {
                    return rejectionBy(plugin, i, node, load);
                }
            }
        }
        return null;
    }

    private static Rejection rejectionBy(List<Check> plugin, int first, int node, NodeLoad load) {
        List<String> complaints = new ArrayList<>(2);
        List<String> topics = new ArrayList<>(2);
        boolean yields = true;
        for (int i = first; i < plugin.size(); i++) {
            Check check = plugin.get(i);
            if (i == first || (!topics.contains(check.topic()) && !check.admits(node, load))) {
                topics.add(check.topic());
                complaints.add(check.complaint(node));
                yields &= check.yieldsToEviction(node);
            }
        }
        return new Rejection(complaints, yields);
    }

    /** Only a node that passes the filters so far gets to this check. */
    private void findError(Check check, CycleState state) {
        BitSet reached = nodes.all();
        checks.forEach(earlier -> earlier.narrow(reached, nodes));
        reached.stream()
                .mapToObj(check::error)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(state::refuse);
    }
}
