package dev.berth.engine.plugins.spread;

import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.SpreadConstraint;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prefers domains with fewer matching pods, by the pod's ScheduleAnyway constraints or else by the defaults. */
public final class PodTopologySpreadScore {

    private PodTopologySpreadScore() {}

    static long @Nullable [] of(CycleState state, int[] nodes, DefaultSpread defaults) {
        List<SpreadConstraint> stated = state.spec().spreadConstraints();
        List<SpreadConstraint> all = stated.isEmpty() ? defaults.of(state.cluster(), state.pod()) : stated;
        boolean bySystem = stated.isEmpty() && !defaults.isListed();
        List<SpreadConstraint> constraints = bySystem ? all : Lists.filter(all, constraint -> !constraint.required());
        if (constraints.isEmpty()) {
            return null;
        }
        // A node that lacks a stated constraint's label scores zero; under the system's defaults it still competes.
        BitSet competing = bySystem ? state.nodes().all() : Spreading.labelledForAll(constraints, state.nodes());
        int[] rivals = among(competing, nodes, state.nodes().size());
        double[] crowding = new double[rivals.length];
        IdentityHashMap<LabelSelector, Holders> bySelector = new IdentityHashMap<>(2);
        for (SpreadConstraint constraint : constraints) {
            Holders holders = bySelector.computeIfAbsent(
                    Spreading.selectorOf(constraint, state.pod()), selector -> new Holders(selector, state));
            // The hostname is counted by node, even where two nodes share the label's value.
            if (constraint.topologyKey().equals(Labels.HOSTNAME)) {
                addByNode(constraint, holders, state, rivals, crowding);
            } else {
                addByDomain(
                        constraint, holders, Spreading.counted(constraint, competing, state), state, rivals, crowding);
            }
        }
        long[] ofRivals = inverted(crowding);
        if (rivals.length == nodes.length) {
            return ofRivals;
        }
        long[] scores = new long[nodes.length];
        for (int i = 0, rival = 0; rival < rivals.length; i++) {
            scores[i] = nodes[i] == rivals[rival] ? ofRivals[rival++] : 0;
        }
        return scores;
    }

    private static int[] among(BitSet competing, int[] nodes, int all) {
        return competing.cardinality() == all
                ? nodes
                : Arrays.stream(nodes).filter(competing::get).toArray();
    }

    /** The nodes that hold matching pods, and how many each holds. */
    private static final class Holders {
        final BitSet nodes;
        final int[] pods;

        Holders(LabelSelector selector, CycleState state) {
            nodes = new BitSet(state.nodes().size());
            pods = new int[state.nodes().size()];
            Spreading.tally(selector, state, (node, count) -> {
                nodes.set(node);
                pods[node] += count;
            });
        }
    }

    private static void addByNode(
            SpreadConstraint constraint, Holders holders, CycleState state, int[] rivals, double[] crowding) {
        Topology topology = state.nodes().topology(Labels.HOSTNAME);
        double weight = weightAmong(rivals.length);
        double allowance = constraint.maxSkew() - 1;
        int[] pods = holders.pods;
        for (int i = 0; i < rivals.length; i++) {
            if (topology.domainOf(rivals[i]) != Topology.NO_DOMAIN) {
                crowding[i] += pods[rivals[i]] * weight + allowance;
            }
        }
    }

    private static void addByDomain(
            SpreadConstraint constraint,
            Holders holders,
            BitSet counted,
            CycleState state,
            int[] rivals,
            double[] crowding) {
        Topology topology = state.nodes().topology(constraint.topologyKey());
        // Nodes without the label count as one domain with those whose label is empty.
        int unlabelled = topology.domainNamed("") == Topology.NO_DOMAIN ? topology.size() : topology.domainNamed("");
        int[] counts = new int[topology.size() + 1];
        counted.and(holders.nodes);
        for (int node = counted.nextSetBit(0); node >= 0; node = counted.nextSetBit(node + 1)) {
            int domain = topology.domainOf(node);
            counts[domain == Topology.NO_DOMAIN ? unlabelled : domain] += holders.pods[node];
        }
        boolean[] seen = new boolean[counts.length];
        for (int node : rivals) {
            int domain = topology.domainOf(node);
            seen[domain == Topology.NO_DOMAIN ? unlabelled : domain] = true;
        }
        int domains = 0;
        for (boolean present : seen) {
            domains += present ? 1 : 0;
        }
        double weight = weightAmong(domains);
        double allowance = constraint.maxSkew() - 1;
        for (int i = 0; i < rivals.length; i++) {
            int domain = topology.domainOf(rivals[i]);
            if (domain != Topology.NO_DOMAIN) {
                crowding[i] += counts[domain] * weight + allowance;
            }
        }
    }

    private static double weightAmong(int domains) {
        return StrictMath.log(domains + 2.0);
    }

    private static long[] inverted(double[] crowding) {
        long[] scores = new long[crowding.length];
        long least = Long.MAX_VALUE;
        long most = 0;
        for (int i = 0; i < scores.length; i++) {
            scores[i] = (long) (crowding[i] + 0.5);
            least = Math.min(least, scores[i]);
            most = Math.max(most, scores[i]);
        }
        for (int i = 0; i < scores.length; i++) {
            // Most nodes hold none of the pods, and need no division.
            scores[i] = scores[i] == least ? ScorePlugin.MAX : ScorePlugin.MAX * (most + least - scores[i]) / most;
        }
        return scores;
    }
}
