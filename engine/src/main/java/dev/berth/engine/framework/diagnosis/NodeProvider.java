package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.core.state.Plugin;
import dev.berth.engine.framework.finding.Explanation;
import java.util.List;
import java.util.function.Function;

/** Something that adds nodes on demand, which makes a lack of them no verdict. */
public interface NodeProvider extends Plugin {
    Function<Cluster, List<String>> NAMES = cluster -> cluster.plugins(NodeProvider.class).stream()
            .flatMap(provider -> provider.seenIn(cluster).stream())
            .toList();

    /** The names of those that show in the cluster. */
    List<String> seenIn(Cluster cluster);

    /** Of those, the ones that may add a node for the pod in a way that the simulation does not play. */
    List<String> mayAddFor(Derived<Cluster> facts, Pod pod);

    /** A plugin without which the simulation adds none of an autoscaler's nodes. */
    interface Played extends Plugin {}

    /** For a question about the nodes that are there. */
    static Cluster idle(Cluster cluster) {
        return cluster.withControlPlane(cluster.controlPlane().without(Played.class));
    }

    /** Adds what it would do, or has said, about a pod that no present node takes. */
    Explanation weigh(Inquiry inquiry, Pod pod, Explanation noNode);

    static Explanation weighAll(Inquiry inquiry, Pod pod, Explanation noNode) {
        Explanation found = noNode;
        for (NodeProvider provider : inquiry.cluster().plugins(NodeProvider.class)) {
            found = provider.weigh(inquiry, pod, found);
        }
        return found;
    }
}
