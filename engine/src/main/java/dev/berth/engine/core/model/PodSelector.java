package dev.berth.engine.core.model;

/** An object that applies to the pods of its namespace that it selects. */
public interface PodSelector {
    String namespace();

    LabelSelector selector();
}
