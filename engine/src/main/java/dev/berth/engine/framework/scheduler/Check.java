package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.PodReason;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that a pod needs of a node: one taint tolerated, one resource free, one spread constraint kept. */
public interface Check {
    /** {@code load} is the node's own, or a what-if with nominated pods added or victims taken away. */
    boolean admits(int node, NodeLoad load);

    /** Only asked where {@link #admits} is false. */
    NodeReason describe(int node, NodeLoad load);

    /** What kube-scheduler says of the nodes that fail. */
    String complaint();

    default void count(BitSet failing, Histogram complaints) {
        complaints.add(complaint(), failing.cardinality());
    }

    /** Those of the nodes that fail on which upstream does not try preemption. */
    default BitSet beyondEviction(BitSet failing) {
        return new BitSet();
    }

    /** Whether a node that passes still does once some of its pods are gone. That spares preemption most of its tries. */
    default boolean isMonotonic() {
        return isFixed();
    }

    /** A value that is equal for any two checks which ask the same of a node and its load; or null. Preemptors then share their victims. */
    default @Nullable Object demand() {
        return null;
    }

    /** Whether no pod's coming or going can change it. */
    default boolean isFixed() {
        return false;
    }

    /** Of one filter's failing checks, upstream reports the first of each topic. */
    default String topic() {
        return "";
    }

    default void narrow(BitSet candidates, NodeTable nodes) {
        for (int node = candidates.nextSetBit(0); node >= 0; node = candidates.nextSetBit(node + 1)) {
            if (!admits(node, nodes.load(node))) {
                candidates.clear(node);
            }
        }
    }

    /** Sets of nodes that fail it in ways that a reader would tell apart, such as full and too small. */
    default List<BitSet> distinctions() {
        return List.of();
    }

    /** Adds, for each node, the share of what the pod asks for that it lacks. It ranks the nodes that fail. */
    default void addShortfalls(double[] byNode) {}

    /** False spares the look for an {@link #error}. */
    default boolean mayErr() {
        return false;
    }

    /** What stops the pod on every node, if upstream gets as far as this check on this one. */
    default PodReason.@Nullable Abort error(int node) {
        return null;
    }

    static boolean allAdmit(List<Check> checks, int node, NodeLoad load) {
        for (int i = 0; i < checks.size(); i++) {
            if (!checks.get(i).admits(node, load)) {
                return false;
            }
        }
        return true;
    }
}
