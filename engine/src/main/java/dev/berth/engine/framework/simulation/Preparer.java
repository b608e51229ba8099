package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Plugin;

/** A plugin with slow work to do once, such as compiling expressions, which another core can do while a plan begins. */
public interface Preparer extends Plugin {
    /** Nothing waits for it, and no answer may depend on whether it has run. */
    void workAhead(Cluster cluster);
}
