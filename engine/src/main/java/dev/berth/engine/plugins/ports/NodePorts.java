package dev.berth.engine.plugins.ports;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.Resident;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.QueueingHint;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A host port has one holder on a node. */
public final class NodePorts implements FilterPlugin.OfOwnNeeds {
    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(HostPort.of(pod.spec()));
        signature.add(HostPort.of(pod.spec(), false));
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
        List<Check> checks = new ArrayList<>(0);
        boolean countsSidecars = state.cluster().release().isAtLeast(34);
        for (HostPort port : HostPort.of(state.spec(), countsSidecars)) {
            checks.add(new PortIsFree(port, countsSidecars));
        }
        return checks;
    }

    private record PortIsFree(HostPort port, boolean countsSidecars) implements Check {
        @Override
        public boolean admits(int node, NodeLoad load) {
            return holder(load) == null;
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            return new PortTaken(port, Objects.requireNonNull(holder(load)));
        }

        @Override
        public String complaint() {
            return "node(s) didn't have free ports for the requested pod ports";
        }

        @Override
        public boolean isMonotonic() {
            return true;
        }

        private @Nullable Key holder(NodeLoad load) {
            for (Resident resident : load.residents()) {
                for (HostPort held : HostPort.of(resident.pod().spec(), countsSidecars)) {
                    if (held.conflictsWith(port)) {
                        return resident.pod().key();
                    }
                }
            }
            return null;
        }
    }
}
