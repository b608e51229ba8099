package dev.berth.engine.core.state;

import java.util.Arrays;
import java.util.Collection;

/** How many of a group's pods each node holds, by the numbers that one set of nodes has. */
final class NodeCounts {
    private final NodeNumbering numbering;
    /** Ascending. A node that has emptied may stay, with a count of zero. */
    private final int[] nodes;

    private final int[] pods;

    private NodeCounts(NodeNumbering numbering, int[] nodes, int[] pods) {
        this.numbering = numbering;
        this.nodes = nodes;
        this.pods = pods;
    }

    static NodeCounts of(NodeFacts facts, Collection<PodGroup.Member> group) {
        int[] nodes = new int[group.size()];
        int placed = 0;
        for (PodGroup.Member pod : group) {
            nodes[placed] = pod.nodeName().isEmpty() ? -1 : facts.indexOf(pod.nodeName());
            placed += nodes[placed] < 0 ? 0 : 1;
        }
        Arrays.sort(nodes, 0, placed);
        int[] pods = new int[placed];
        int size = 0;
        for (int i = 0; i < placed; i++) {
            if (size == 0 || nodes[size - 1] != nodes[i]) {
                nodes[size++] = nodes[i];
            }
            pods[size - 1]++;
        }
        return new NodeCounts(facts.numbering, Arrays.copyOf(nodes, size), Arrays.copyOf(pods, size));
    }

    boolean isFor(NodeFacts current) {
        return numbering.equals(current.numbering);
    }

    void tally(PodGroup.Tally tally) {
        for (int i = 0; i < nodes.length; i++) {
            if (pods[i] > 0) {
                tally.add(nodes[i], pods[i]);
            }
        }
    }

    NodeCounts plus(String nodeName, int count) {
        int node = nodeName.isEmpty() ? -1 : numbering.indexOf(nodeName);
        if (node < 0) {
            return this;
        }
        int at = Arrays.binarySearch(nodes, node);
        if (at < 0) {
            return new NodeCounts(
                    numbering,
                    SortedArrays.inserted(nodes, -at - 1, node),
                    SortedArrays.inserted(pods, -at - 1, count));
        }
        int[] changed = pods.clone();
        changed[at] += count;
        return new NodeCounts(numbering, nodes, changed);
    }
}
