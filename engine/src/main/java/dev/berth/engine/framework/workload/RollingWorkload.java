package dev.berth.engine.framework.workload;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import java.util.List;
import java.util.NavigableMap;

/** A workload that replaces its pods when its template changes, and that {@code kubectl rollout} works on. */
public interface RollingWorkload extends WorkloadModel {
    default boolean canPause() {
        return false;
    }

    default boolean isPaused() {
        return false;
    }

    /** How many pods it may have beyond those that it wants while it rolls out. */
    int maxSurge();

    /** How many pods it leaves on an earlier template on purpose. */
    default int heldBack() {
        return 0;
    }

    /**
     * Whether it is rolled out, and would replace each of these pods, which are all its own and ready, as soon as the pod
     * is lost or a restart's turn comes to it. False means only that it takes a simulation to tell.
     */
    default boolean surelyReplaces(List<Pod> pods) {
        return false;
    }

    /** Its templates, by revision. */
    NavigableMap<Long, PodTemplate> history();

    /** Whether {@code kubectl rollout status} would return now. It throws {@link ApiException} where that fails. */
    boolean isRolledOut();

    @Override
    default History kept() {
        return new History(Kinds.CONTROLLER_REVISION, workload().revisionHistoryLimit() + 1L);
    }
}
