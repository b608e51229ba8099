package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.FixedCheck;
import dev.berth.engine.framework.scheduler.QueueingHint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pod that names a node goes nowhere else. */
public final class NodeName implements FilterPlugin.OfOwnNeeds {
    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(pod.specJson().get("nodeName"));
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
        String wanted = state.pod().nodeName();
        if (wanted.isEmpty()) {
            return List.of();
        }
        return List.of(new FixedCheck(
                state.nodes().named(wanted),
                "node(s) didn't match the requested node name",
                other -> new SelectorReason.OtherNodeNamed(wanted)));
    }
}
