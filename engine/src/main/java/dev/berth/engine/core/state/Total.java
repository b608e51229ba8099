package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Resources;
import org.jspecify.annotations.Nullable;

/** The sums over a node's pods that every verdict reads, which the node table keeps in primitive arrays. */
public enum Total {
    PODS(Resources.PODS),
    CPU(Resources.CPU),
    MEMORY(Resources.MEMORY),
    EPHEMERAL_STORAGE(Resources.EPHEMERAL_STORAGE),
    SCORED_CPU(Resources.CPU),
    SCORED_MEMORY(Resources.MEMORY);

    final String resource;

    Total(String resource) {
        this.resource = resource;
    }

    /** Null for a resource that has none. */
    public static @Nullable Total of(String resource) {
        return switch (resource) {
            case Resources.CPU -> CPU;
            case Resources.MEMORY -> MEMORY;
            case Resources.EPHEMERAL_STORAGE -> EPHEMERAL_STORAGE;
            default -> null;
        };
    }

    long in(NodeLoad load) {
        return switch (this) {
            case PODS -> load.size();
            case CPU -> load.requested().cpu();
            case MEMORY -> load.requested().memory();
            case EPHEMERAL_STORAGE -> load.requested().ephemeralStorage();
            case SCORED_CPU -> load.requested().scoredCpu();
            case SCORED_MEMORY -> load.requested().scoredMemory();
        };
    }
}
