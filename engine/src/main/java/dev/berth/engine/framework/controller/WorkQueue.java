package dev.berth.engine.framework.controller;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import java.util.List;
import java.util.function.Predicate;

/** One controller's queue and notes. They belong to the simulation, which forks them with the cluster. */
public interface WorkQueue {
    /** The cluster as of the latest write. Its {@code now} is the virtual time. */
    Cluster cluster();

    /** Has the key reconciled soon, once, however often it is asked for. This cuts a back-off short. */
    void enqueue(Key key);

    default void enqueueAll(List<? extends KubeObject> objects) {
        enqueueAll(objects, object -> true);
    }

    default <T extends KubeObject> void enqueueAll(List<T> objects, Predicate<? super T> needsWork) {
        if (objects.isEmpty()) {
            return;
        }
        for (T object : objects) {
            if (needsWork.test(object)) {
                enqueue(object.key());
            }
        }
    }

    Options options();

    /** What this controller last put under the memo in this simulation or its ancestors, or else the initial value. */
    <T> T recall(Memo<T> memo);

    /** The value must be immutable: forks share it. */
    <T> void remember(Memo<T> memo, T value);
}
