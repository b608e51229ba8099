package dev.berth.engine.framework.scheduler;

import dev.berth.engine.framework.finding.NodeReason;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** The node is no {@linkplain Coverage#witnesses witness}, so nothing may count on its room. */
public record PodsUnread() implements NodeReason.Lasting {
    static List<Check> checks(CycleState state) {
        Set<String> witnesses = state.cluster().coverage().witnesses();
        if (witnesses.isEmpty()) {
            return List.of();
        }
        BitSet read = new BitSet();
        witnesses.forEach(name -> read.or(state.nodes().named(name)));
        return List.of(new FixedCheck(read, "node(s) had pods that were not read", node -> new PodsUnread()));
    }

    @Override
    public String describe() {
        return "has pods that berth did not read";
    }

    @Override
    public String topic() {
        return "unread";
    }
}
