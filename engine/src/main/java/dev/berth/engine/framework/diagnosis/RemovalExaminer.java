package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Plugin;
import java.util.List;
import java.util.Set;

/** Knows what keeps a node from being removed, even though a drain would get its pods off. */
public interface RemovalExaminer extends Plugin {
    interface Pins {
        /** The nodes named in {@code gone} are taken to go before it. */
        List<Pin> of(Node node, Set<String> gone);
    }

    Pins in(Cluster cluster);
}
