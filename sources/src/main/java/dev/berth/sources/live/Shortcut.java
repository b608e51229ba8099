package dev.berth.sources.live;

import dev.berth.engine.core.model.Pod;
import dev.berth.sources.LoadedCluster;
import java.util.List;

/** A question that one namespace may answer, so that the others need not be read. */
public interface Shortcut {
    /** A guess from the namespace's pods, which only saves a read that would be in vain. */
    boolean isWorthTrying(List<Pod> pods);

    /**
     * Whether the answer is settled.
     *
     * @param part lacks the other namespaces' objects, and its coverage does not say so
     */
    boolean suffices(LoadedCluster part, Elsewhere elsewhere);
}
