package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;

/**
 * One thing that keeps a node.
 *
 * @param summary a clause that names the object
 */
public record Pin(Reason reason, Key object, String summary) {
    public enum Reason {
        CONTROL_PLANE,
        DOWN,
        DO_NOT_DISRUPT,
        SAFE_TO_EVICT,
        SCALE_DOWN_DISABLED,
        MINIMUM,
        BARE_POD,
        LOCAL_DATA,
        EMPTY_DIR,
        BUDGET,
        ROOM,
        /** A drain is held up by something else than a budget. */
        DRAIN,
        UNKNOWN
    }
}
