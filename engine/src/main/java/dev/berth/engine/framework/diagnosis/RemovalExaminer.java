package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Plugin;
import java.util.List;

/** Knows what keeps a node from being removed, even though a drain would get its pods off. */
public interface RemovalExaminer extends Plugin {
    /** The cluster lacks the nodes that are already taken to go. */
    List<Pin> pins(Cluster cluster, Node node);
}
