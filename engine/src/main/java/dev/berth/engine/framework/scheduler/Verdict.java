package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.PodReason;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that the scheduler has to say of one pod. Each part is worked out when it is asked for, so use it on one thread. */
public final class Verdict {

    private final CycleState state;
    private final Filters filters;

    private @Nullable Failure failure;
    private IntUnaryOperator searchStart = nodes -> 0;

    /** A node that can take the pod, with each plugin's weighted score; none for a scheduler with scores of its own. */
    public record Fit(String node, Map<String, Integer> scores, long total) {}

    /** What upstream makes of a pod that every node has refused. */
    private record Failure(String message, Preemption preemption) {}

    Verdict(CycleState state) {
        this.state = state;
        this.filters = new Filters(state);
    }

    /** Whether some node takes the pod without preemption, as far as berth could judge: see {@link #assumptions}. */
    public boolean fits() {
        return podReasons().isEmpty() && !passing().isEmpty();
    }

    /** Best first. A pod that fits on its nominated node has only that one. */
    public List<Fit> fitting() {
        if (!fits()) {
            return List.of();
        }
        int nominated = state.nodes().indexOf(state.pod().nominatedNodeName());
        int[] nodes = nominated >= 0 && passing().get(nominated)
                ? new int[] {nominated}
                : passing().stream().toArray();
        Scores scores = state.profile().known() == SchedulerProfile.Known.FILTERS ? null : new Scores(state, nodes);
        List<Fit> fits = new ArrayList<>(nodes.length);
        for (int i = 0; i < nodes.length; i++) {
            String name = state.nodes().node(nodes[i]).name();
            fits.add(scores == null ? new Fit(name, Map.of(), 0) : new Fit(name, scores.byPlugin(i), scores.total(i)));
        }
        fits.sort(Comparator.comparingLong(Fit::total).reversed());
        return fits;
    }

    /** The nodes that have no reason of their own against the pod, even where a pod-wide reason stops it. */
    public List<String> nodesWithoutReasons() {
        return state.nodes().names(passing());
    }

    /** The first is the one that upstream reports. */
    public List<PodReason> podReasons() {
        return state.podReasons();
    }

    /** Every reason of the node, in the order of the plugins. The node must exist. */
    public List<NodeReason> reasons(String node) {
        return filters.reasons(state.nodes().indexOf(node));
    }

    /** The nodes that fail, by the checks that they fail. The nearest group comes first, and in each the nearest node. */
    public List<NodeGroup> nodeGroups() {
        return NodeGroups.of(state.nodes(), filters);
    }

    /** The same by the checks that no other pod can change. */
    public List<NodeGroup> fixedNodeGroups() {
        return NodeGroups.of(state.nodes(), Filters.fixed(state));
    }

    /** The message of the pod's PodScheduled condition. Empty if the pod fits, or if the nodes are unknown. */
    public String message() {
        if (!podReasons().isEmpty()) {
            PodReason first = podReasons().get(0);
            return first instanceof PodReason.BeforePlugins
                    ? first.complaint()
                    : Histogram.sentence(state.nodes().size(), first.complaint())
                            + afterFilters(new DefaultPreemption(state, filters).plan(new BitSet(), searchStart));
        }
        return isJudgedByNodes() ? failure().message() : "";
    }

    public Preemption preemption() {
        return podReasons().isEmpty() && isJudgedByNodes() ? failure().preemption() : new Preemption.NotTried();
    }

    /** What could still keep the pod from a node that fits. The reasons that are given hold all the same. */
    public List<Assumption> assumptions() {
        return state.assumptions();
    }

    /** Whether this is the default scheduler's verdict on a pod that another one places. */
    public boolean isForOtherScheduler() {
        return assumptions().stream().anyMatch(each -> each.why() == Assumption.Why.OTHER_SCHEDULER);
    }

    private boolean isJudgedByNodes() {
        return passing().isEmpty() && state.nodes().size() > 0;
    }

    CycleState state() {
        return state;
    }

    public int pick(IntUnaryOperator random) {
        return podReasons().isEmpty() ? Sample.pick(state, filters, random) : Sample.NO_NODE;
    }

    /** Whether the pod fits, or would after evictions. */
    boolean mayGetAhead() {
        // Trying the nominated node alone spares a look at the nominees of all the others.
        int nominated = state.nodes().indexOf(state.pod().nominatedNodeName());
        if (nominated >= 0 && podReasons().isEmpty() && filters.admits(nominated)) {
            return true;
        }
        if (fits() || !podReasons().isEmpty() || !state.spec().mayPreempt()) {
            return fits();
        }
        return state.nodes().mayHoldPodsBelow(state.spec().priority()) && preemption() instanceof Preemption.Evicts;
    }

    /** Has the search for victims start at a node that {@code random} picks, not at the first. */
    Verdict searchingFrom(IntUnaryOperator random) {
        searchStart = random;
        return this;
    }

    public BitSet fittingAmong(BitSet candidates) {
        BitSet fitting = podReasons().isEmpty() ? (BitSet) candidates.clone() : new BitSet();
        filters.narrow(fitting);
        return fitting;
    }

    BitSet passing() {
        return filters.passing();
    }

    private Failure failure() {
        if (failure == null) {
            Histogram complaints = new Histogram();
            BitSet hopeful = filters.countRejections(complaints);
            Preemption preemption = new DefaultPreemption(state, filters).plan(hopeful, searchStart);
            failure = new Failure(complaints.sentence(state.nodes().size()) + afterFilters(preemption), preemption);
        }
        return failure;
    }

    /** Once one pod is {@linkplain #isRefusedForItsNeeds refused for its needs}, all with its key get its message. Null if it has none. */
    @Nullable
    PodShape messageKey(PodShape shape) {
        if (!podReasons().isEmpty()
                || filters.namesNodes()
                || state.nodes().mayHoldPodsBelow(state.spec().priority())) {
            return null;
        }
        List<PostFilterPlugin.@Nullable Remark> remarks = new ArrayList<>();
        state.profile().postFilters().forEach(plugin -> remarks.add(plugin.remark(state)));
        return shape.needs().and(remarks);
    }

    /** Only after its {@link #message}. */
    boolean isRefusedForItsNeeds() {
        return filters.isRefusedForItsNeeds();
    }

    boolean isAborted() {
        return !podReasons().isEmpty() && podReasons().get(0) instanceof PodReason.Abort;
    }

    private String afterFilters(Preemption preemption) {
        StringBuilder said = new StringBuilder();
        for (PostFilterPlugin plugin : state.profile().postFilters()) {
            PostFilterPlugin.Remark remark = plugin.remark(state);
            if (remark != null && remark.isError()) {
                return " " + remark.words();
            }
            said.append(remark == null ? "" : " " + remark.words() + ",");
        }
        if (preemption instanceof Preemption.Disabled) {
            return said.substring(0, Math.max(0, said.length() - 1));
        }
        return preemption.message().isEmpty() ? "" : said + " preemption: " + preemption.message();
    }
}
