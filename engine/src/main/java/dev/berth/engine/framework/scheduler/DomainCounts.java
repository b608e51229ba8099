package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Topology;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** How many pods of some sort each domain of a topology holds. */
public final class DomainCounts {
    private final NodeTable nodes;
    private final Topology topology;
    private final Predicate<Pod> counts;
    private final int[] byDomain;
    private final BitSet holders = new BitSet();
    private final Map<NodeLoad, Integer> counted = new HashMap<>();
    private int total;

    /** {@code counts} picks the same pods one by one, for what-ifs and for naming one. */
    public DomainCounts(NodeTable nodes, String topologyKey, Predicate<Pod> counts) {
        this.nodes = nodes;
        this.topology = nodes.topology(topologyKey);
        this.counts = counts;
        this.byDomain = new int[topology.size()];
    }

    public void add(int node, int pods) {
        int domain = topology.domainOf(node);
        if (domain != Topology.NO_DOMAIN) {
            byDomain[domain] += pods;
            total += pods;
            holders.set(node);
        }
    }

    public boolean isEmpty() {
        return total == 0;
    }

    public Topology topology() {
        return topology;
    }

    /** Takes the nodes of each domain that holds such a pod out of the candidates. */
    public void keepEmpty(BitSet candidates) {
        if (topology.largestDomain() == 1) {
            candidates.andNot(holders);
        } else if (!isEmpty()) {
            topology.keepDomains(candidates, domain -> byDomain[domain] <= 0);
        }
    }

    public boolean hasDomain(int node) {
        return topology.domainOf(node) != Topology.NO_DOMAIN;
    }

    public int in(int domain) {
        return byDomain[domain];
    }

    /** The count in the node's domain, were this the node's load. */
    public int around(int node, NodeLoad load) {
        return hasDomain(node) ? byDomain[topology.domainOf(node)] + change(node, load) : 0;
    }

    public int everywhere(int node, NodeLoad load) {
        return hasDomain(node) ? total + change(node, load) : total;
    }

    /** One of the pods that make {@link #around} positive. */
    public Pod witness(int node, NodeLoad load) {
        if (countIn(load) == 0) {
            BitSet neighbours = topology.nodesIn(topology.domainOf(node));
            neighbours.and(holders);
            return firstIn(nodes.load(neighbours.nextSetBit(0)));
        }
        return firstIn(load);
    }

    private Pod firstIn(NodeLoad load) {
        return load.pods().stream().filter(counts).findFirst().orElseThrow();
    }

    private int change(int node, NodeLoad load) {
        NodeLoad actual = nodes.load(node);
        if (load.equals(actual)) {
            return 0;
        }
        return holders.get(node) ? countIn(load) - countIn(actual) : countNominees(load);
    }

    /** They come last in a what-if, and are all that can count on a node that holds none of the pods. */
    private int countNominees(NodeLoad load) {
        int count = 0;
        for (int i = load.size() - 1; i >= 0 && !load.resident(i).isBound(); i--) {
            count += counts.test(load.resident(i).pod()) ? 1 : 0;
        }
        return count;
    }

    /** Preemption puts a node's pods back one by one, so each what-if is counted from the one before it. */
    private int countIn(NodeLoad load) {
        Integer known = counted.get(load);
        if (known != null) {
            return known;
        }
        NodeLoad earlier = load.earlier();
        int count = earlier == null ? 0 : countIn(earlier);
        for (int i = earlier == null ? 0 : earlier.size(); i < load.size(); i++) {
            count += counts.test(load.resident(i).pod()) ? 1 : 0;
        }
        counted.put(load, count);
        return count;
    }
}
