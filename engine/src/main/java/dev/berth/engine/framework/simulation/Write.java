package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.controller.Change;
import org.jspecify.annotations.Nullable;

/**
 * One request that changed something, as admission sees it.
 *
 * @param subresource such as {@code scale} or {@code eviction}; empty for the object itself
 * @param before null where the object is created
 * @param object as it is stored afterwards, or as it last was
 */
public record Write(
        Operation operation, String subresource, @Nullable KubeObject before, KubeObject object, boolean byUser) {
    public static final String BINDING = "binding";
    public static final String EVICTION = "eviction";
    public static final String RESIZE = "resize";
    public static final String SCALE = "scale";
    public static final String STATUS = "status";

    public enum Operation {
        CREATE,
        UPDATE,
        DELETE
    }

    /** As a controller would create the object. */
    public static Write creation(KubeObject object) {
        return new Write(Operation.CREATE, "", null, object, false);
    }

    /** As a drain would evict the pod. */
    public static Write eviction(Pod pod) {
        return new Write(Operation.CREATE, EVICTION, pod, pod, true);
    }

    /** As its controller would delete the pod. */
    public static Write deletion(Pod pod) {
        return new Write(Operation.DELETE, "", pod, pod, false);
    }

    /** As the scheduler would give the pod that node. */
    public static Write binding(Pod pod, String nodeName) {
        return new Write(
                Operation.CREATE, BINDING, pod, Kinds.POD.view(pod.json().withIn("spec", "nodeName", nodeName)), false);
    }

    /** Null for what is only bookkeeping: events, a controller's changes of metadata, and the end of a deletion. */
    static @Nullable Write of(Written written, boolean byUser) {
        KubeObject object = written.object();
        String subresource = written.subresource();
        if (object instanceof Event) {
            return null;
        }
        for (Change change : written.changes()) {
            if (change.key().equals(object.key())) {
                KubeObject before = change.before();
                if (before == null || subresource.equals(BINDING) || subresource.equals(EVICTION)) {
                    return new Write(Operation.CREATE, subresource, before, object, byUser);
                }
                if (!before.isTerminating() && (object.isTerminating() || written.removed())) {
                    return new Write(Operation.DELETE, subresource, before, object, byUser);
                }
                return byUser
                                || subresource.equals(STATUS)
                                || !before.specJson().equals(object.specJson())
                        ? new Write(Operation.UPDATE, subresource, before, object, byUser)
                        : null;
            }
        }
        return null;
    }

    public boolean creates() {
        return before == null;
    }

    /** Whether a controller or a kubelet reports with it how the object fares. */
    public boolean isReport() {
        return !byUser && subresource.equals(STATUS);
    }

    /** Whether it deletes or evicts the object. */
    public boolean removes() {
        return operation == Operation.DELETE || subresource.equals(EVICTION);
    }
}
