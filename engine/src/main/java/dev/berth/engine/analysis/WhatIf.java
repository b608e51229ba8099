package dev.berth.engine.analysis;

import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of a plan. The cluster comes to rest after each. */
public sealed interface WhatIf {
    /** A step as it was asked for. What its names and selectors mean depends on the steps before it. */
    interface Request {
        WhatIf in(Cluster cluster);
    }

    /** The manifests of one {@code -f}, applied as the tool that manages them would. */
    record Apply(Delivery delivery) implements WhatIf {}

    /** The control plane moves to a later release. The nodes stay as they are. */
    record Upgrade(Release release) implements WhatIf {}

    record Scale(Key workload, int replicas) implements WhatIf {}

    record Restart(Key workload) implements WhatIf {}

    record Delete(Key object) implements WhatIf {}

    record Drain(List<String> nodes) implements WhatIf {}

    record Cordon(List<String> nodes) implements WhatIf {}

    /** With {@code takesZone}, no node can be started in the zones of these either. */
    record Fail(List<String> nodes, boolean takesZone) implements WhatIf {}

    /** A null value removes the label. */
    record Label(List<Key> objects, String key, @Nullable String value) implements WhatIf {}

    /** To remove a taint, an empty effect stands for any. */
    record SetTaint(List<String> nodes, Taint taint, boolean removes) implements WhatIf {}

    /** Without a node to copy, they are plain ones. */
    record AddNodes(int count, @Nullable NodeModel like) implements WhatIf {}
}
