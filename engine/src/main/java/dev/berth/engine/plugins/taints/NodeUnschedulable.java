package dev.berth.engine.plugins.taints;

import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.FixedCheck;
import dev.berth.engine.framework.scheduler.QueueingHint;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cordoned node takes only pods that tolerate the cordon's taint, whether or not it carries that taint yet. */
public final class NodeUnschedulable implements FilterPlugin.OfOwnNeeds {
    static final Taint CORDON = new Taint(Taint.UNSCHEDULABLE, "", Taint.NO_SCHEDULE);

    private static final Function<List<Node>, BitSet> OPEN = nodes -> Lists.where(nodes, node -> !node.isCordoned());

    /** Shared: only read it. */
    static BitSet notCordoned(NodeTable nodes) {
        return nodes.derive(Node::isCordoned, OPEN);
    }

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(pod.specJson().get("tolerations"));
    }

    @Override
    public boolean readsOnlyItsSignature() {
        return true;
    }

    @Override
    public List<QueueingHint> hints() {
        return List.of();
    }

    @Override
    public List<Check> prepare(CycleState state) {
        return CORDON.isToleratedBy(state.spec().tolerations())
                ? List.of()
                : List.of(new FixedCheck(
                        notCordoned(state.nodes()), "node(s) were unschedulable", node -> new TaintReason.Cordoned()));
    }
}
