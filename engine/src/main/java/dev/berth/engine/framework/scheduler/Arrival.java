package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Footprint;

/** So many pods like this one are about to be placed. */
public record Arrival(Pod pod, Footprint footprint, long count) {
    public Arrival(Pod pod, long count) {
        this(pod, Footprint.askedBy(pod.spec()), count);
    }
}
