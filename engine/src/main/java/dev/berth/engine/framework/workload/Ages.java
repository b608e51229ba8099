package dev.berth.engine.framework.workload;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** How long objects have been there, and ready. */
public final class Ages {
    /** Timestamps are UTC to the second, so their text sorts as they do. */
    public static final Comparator<KubeObject> OLDEST_FIRST = Comparator.<KubeObject, String>comparing(
                    object -> object.metadata().string("creationTimestamp"))
            .thenComparing(KubeObject::name);

    private Ages() {}

    /** When a ready pod has been so for long enough to count as available; null for a pod that is not ready. */
    public static @Nullable Instant availableAt(Pod pod, Workload workload) {
        if (!pod.isReady()) {
            return null;
        }
        Condition ready = workload.minReadySeconds() == 0 ? null : pod.condition("Ready");
        Instant since = ready == null ? null : ready.since();
        return since == null ? Instant.MIN : since.plusSeconds(workload.minReadySeconds());
    }

    public static boolean isAvailable(Pod pod, Workload workload, Instant now) {
        Instant from = availableAt(pod, workload);
        return from != null && !from.isAfter(now);
    }
}
