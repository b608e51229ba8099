package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.PodSpec;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One filter plugin. It does the work that all nodes share, once for a pod, and leaves small checks. */
public interface FilterPlugin extends SchedulerPlugin {
    /** In the order in which upstream would trip over them; none if the rule does not concern the pod. */
    List<Check> prepare(CycleState state);

    /**
     * At most how many nodes it refuses the pod, wherever the arrivals go and whichever pods leave. If a node fails or is
     * cordoned, that node may be the only further one. A low answer spares simulations, and all nodes is always a right one.
     *
     * @param arrivals the pods that are about to be placed, the attempt's own among them
     */
    default int mostRefused(CycleState state, Arrivals arrivals) {
        return state.nodes().size();
    }

    /** Whether these other pods could change its verdict on a pod that waits, in any way but by taking up room. */
    default boolean dependsOn(CycleState state, Arrivals arrivals) {
        return hints().stream()
                .anyMatch(hint -> hint.event().equals(ClusterEvent.NEIGHBOURS)
                        && hint.concerns().test(state.pod()));
    }

    /** A filter whose checks come from the pod's own needs, so that no other pod's arrival adds one. */
    interface OfOwnNeeds extends FilterPlugin {
        @Override
        default int mostRefused(CycleState state, Arrivals arrivals) {
            BitSet open = state.nodes().all();
            for (Check check : prepare(state)) {
                open.and(check instanceof FixedCheck fixed ? fixed.allowed() : new BitSet());
            }
            return state.nodes().size() - open.cardinality();
        }
    }

    /** What can help a pod that it turned down, besides {@link ClusterEvent#ROOM}, which is tried for every pod. */
    List<QueueingHint> hints();

    /** The only nodes that upstream looks at for this pod, or null if the plugin leaves it all of them. */
    default @Nullable Set<String> onlyNodes(PodSpec spec) {
        return null;
    }

    /** Whether its arguments let it pass a node that it would otherwise refuse. */
    default boolean isLenient() {
        return false;
    }

    /** Whether it reads nothing else of a pod, not even its namespace or labels. Pods of different workloads then share its answer. */
    default boolean readsOnlyItsSignature() {
        return false;
    }
}
