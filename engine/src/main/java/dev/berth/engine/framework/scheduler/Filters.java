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
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every filter's checks for one pod. The same checks decide, explain, and give upstream's first complaint. */
public final class Filters {

    private final NodeTable nodes;
    private final List<List<Check>> byPlugin = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();
    private @Nullable Set<String> onlyNames;
    private String namedBy = "";

    private final Nominees nominees;
    /** How many of the first plugins with checks read only their signature, as do all before them. */
    private int impersonal;

    private boolean isRefusedForItsNeeds;
    private @Nullable BitSet passing;

    public Filters(CycleState state) {
        this(state, plugin -> plugin.prepare(state));
    }

    /** Only the checks that no pod's coming or going can change. */
    static Filters fixed(CycleState state) {
        return new Filters(
                state,
                plugin -> plugin.prepare(state).stream().filter(Check::isFixed).toList());
    }

    private Filters(CycleState state, Function<FilterPlugin, List<Check>> checksOf) {
        nodes = state.nodes();
        boolean isImpersonal = true;
        for (FilterPlugin plugin : state.profile().filters()) {
            add(plugin, checksOf.apply(plugin), state);
            isImpersonal &= plugin.readsOnlyItsSignature();
            impersonal = isImpersonal ? byPlugin.size() : impersonal;
        }
        for (FilterPlugin plugin : state.profile().onlyPreFilters()) {
            List<Check> prepared = checksOf.apply(plugin);
            // It is the preFilter that holds a pod to the nodes that it names.
            if (plugin.onlyNodes(state.spec()) != null) {
                add(plugin, prepared, state);
            }
        }
        List<Check> unread = PodsUnread.checks(state);
        if (!unread.isEmpty()) {
            byPlugin.add(unread);
            checks.addAll(unread);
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

    /** Leaves the candidates that can take the pod. */
    public void narrow(BitSet candidates) {
        for (int i = 0; i < checks.size() && !candidates.isEmpty(); i++) {
            checks.get(i).narrow(candidates, nodes);
        }
        nominees.narrow(candidates, checks);
    }

    /** The nodes that can take the pod. The set is shared: only read it. */
    BitSet passing() {
        if (passing == null) {
            passing = nodes.all();
            narrow(passing);
        }
        return passing;
    }

    /** For each check that any node fails, the nodes that do, and the ways in which they differ. */
    public List<BitSet> failures() {
        List<BitSet> failures = new ArrayList<>();
        for (Check check : checks) {
            BitSet failing = failing(check, nodes.all(), nodes);
            failing.or(failingWithNominees(check, nominees.among(nodes.all())));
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

    static BitSet failing(Check check, BitSet among, NodeTable nodes) {
        BitSet failing = (BitSet) among.clone();
        check.narrow(failing, nodes);
        failing.xor(among);
        return failing;
    }

    private BitSet failingWithNominees(Check check, BitSet among) {
        BitSet failing = failing(check, among, nodes);
        if (check.isFixed()) {
            return failing;
        }
        BitSet reserved = nominees.among(among);
        if (check.isMonotonic()) {
            reserved.andNot(failing);
        }
        for (int node = reserved.nextSetBit(0); node >= 0; node = reserved.nextSetBit(node + 1)) {
            failing.set(node, !check.admits(node, nominees.addedTo(node)));
        }
        return failing;
    }

    /** Counts upstream's complaints against a pod that no node takes, and gives the nodes on which eviction may help. */
    BitSet countRejections(Histogram complaints) {
        BitSet left = nodes.all();
        if (onlyNames != null) {
            left = nodes.numbers(onlyNames);
            complaints.add("node(s) didn't satisfy plugin(s) [" + namedBy + "]", nodes.size() - left.cardinality());
        }
        BitSet hopeful = (BitSet) left.clone();
        hopeful.andNot(count(byPlugin.subList(0, impersonal), left, this::failingWithNominees, complaints));
        isRefusedForItsNeeds = left.isEmpty();
        hopeful.andNot(
                count(byPlugin.subList(impersonal, byPlugin.size()), left, this::failingWithNominees, complaints));
        // A node must also take the pod should its nominees never come.
        hopeful.andNot(count(byPlugin, left, (check, among) -> failing(check, among, nodes), complaints));
        return hopeful;
    }

    /** After {@link #countRejections}: whether its {@linkplain PodShape#needs needs} alone drew all the complaints. */
    boolean isRefusedForItsNeeds() {
        return isRefusedForItsNeeds;
    }

    boolean namesNodes() {
        return onlyNames != null;
    }

    /** The checks that evictions from the node can change. One that it passes as it is, and would with fewer pods, is not. */
    List<Check> bindingOn(int node) {
        NodeLoad load = nominees.addedTo(node);
        List<Check> binding = new ArrayList<>(2);
        for (int i = 0; i < checks.size(); i++) {
            Check check = checks.get(i);
            if (!check.admits(node, load) || !check.isMonotonic()) {
                binding.add(check);
            }
        }
        return binding;
    }

    /** Whether the node passes these checks with this load, both with its nominees and should they never come. */
    boolean passes(List<Check> some, int node, NodeLoad load) {
        NodeLoad reserved = nominees.addedTo(node, load);
        return Check.allAdmit(some, node, reserved) && (reserved.equals(load) || Check.allAdmit(some, node, load));
    }

    /** Whether the node would take the pod with this load, nominees aside. */
    public boolean admits(int node, NodeLoad load) {
        return Check.allAdmit(checks, node, load);
    }

    NodeLoad withNominees(int node) {
        return nominees.addedTo(node);
    }

    boolean admits(int node) {
        return passes(checks, node, nodes.load(node));
    }

    /** Counts upstream's complaint against one node, were this its load. */
    void countRejection(int node, NodeLoad load, Histogram complaints) {
        BitSet left = new BitSet();
        left.set(node);
        for (NodeLoad each : List.of(nominees.addedTo(node, load), load)) {
            count(
                    byPlugin,
                    left,
                    (check, among) -> check.admits(node, each) ? new BitSet() : (BitSet) among.clone(),
                    complaints);
        }
    }

    /** Takes each node out of {@code left} at the first plugin that refuses it, and gives those beyond eviction. */
    private static BitSet count(
            List<List<Check>> plugins,
            BitSet left,
            BiFunction<Check, BitSet, BitSet> failingAmong,
            Histogram complaints) {
        BitSet hopeless = new BitSet();
        for (int i = 0; i < plugins.size() && !left.isEmpty(); i++) {
            Map<String, BitSet> passingByTopic = new HashMap<>();
            for (Check check : plugins.get(i)) {
                BitSet passing = passingByTopic.computeIfAbsent(check.topic(), topic -> (BitSet) left.clone());
                BitSet failing = failingAmong.apply(check, passing);
                if (!failing.isEmpty()) {
                    passing.andNot(failing);
                    check.count(failing, complaints);
                    hopeless.or(check.beyondEviction(failing));
                }
            }
            passingByTopic.values().forEach(left::and);
        }
        return hopeless;
    }

    public List<NodeReason> reasons(int node) {
        NodeLoad actual = nodes.load(node);
        NodeLoad reserved = nominees.addedTo(node);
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
