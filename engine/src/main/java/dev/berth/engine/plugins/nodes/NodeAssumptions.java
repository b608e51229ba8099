package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.plugins.witnesses.Witnesses;
import java.util.List;

/** Room on nodes is known only if the nodes and all of their pods are. */
public final class NodeAssumptions implements Assumer {
    /** The nodes whose real kubelet ignores new pods, which the simulated one would start. */
    private record Stalled(List<String> nodes) {
        static Stalled in(Cluster cluster) {
            return new Stalled(cluster.list(Kinds.POD).stream()
                    .filter(pod -> !pod.isReady() && NodeFaults.isIgnored(cluster, pod))
                    .map(Pod::nodeName)
                    .distinct()
                    .toList());
        }
    }

    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.object() instanceof Node) {
            premises.need("", Kinds.POD, Kinds.DAEMON_SET);
        }
    }

    @Override
    public void ofPlacement(Pod pod, Premises premises) {
        premises.need("", Kinds.NODE);
        if (!Witnesses.speakFor(premises.cluster(), pod)) {
            premises.need("", Kinds.POD);
        }
        for (String name : premises.learn(Stalled.class, "", Stalled::in).nodes()) {
            if (premises.cluster().get(Kinds.NODE.key("", name)) instanceof Node node
                    && !node.isCordoned()
                    && pod.spec().selects(node)) {
                premises.assume(new Assumption(node.key(), Assumption.Why.NOT_WORKING, "the kubelet of " + name));
            }
        }
    }
}
