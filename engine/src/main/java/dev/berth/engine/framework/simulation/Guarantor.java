package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.state.Plugin;

/**
 * A plugin that can tell beforehand that it would not hinder a {@link Turnover}. While the control plane has a
 * controller, an admission plugin, a request check, a reserve plugin or a watcher that is no guarantor, every one is played.
 */
public interface Guarantor extends Plugin {
    /**
     * True only if it would refuse none of the writes, hold up no pod and report no harm, wherever the pods go. False
     * is always a right answer. The default suits a plugin that has no further say over such pods.
     */
    default boolean vouchesFor(Turnover turnover) {
        return true;
    }
}
