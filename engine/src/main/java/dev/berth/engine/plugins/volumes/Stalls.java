package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The claims that a real, living provisioner was seen not to serve. berth cannot tell why from the objects, so the
 * simulated one does no better, for them or for claims like them, until their class is made anew.
 */
final class Stalls {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Memo<List<Stall>> STALLS = new Memo<>(List.of());

    /** The error is empty for a claim that was only ignored. */
    record Stall(PersistentVolumeClaim claim, String error) {
        private boolean covers(PersistentVolumeClaim other) {
            return claim.uid().equals(other.uid())
                    || (!error.isEmpty()
                            && claim.className().equals(other.className())
                            && claim.accessModes().equals(other.accessModes())
                            && claim.volumeMode().equals(other.volumeMode()));
        }
    }

    private Stalls() {}

    static void note(PersistentVolumeClaim claim, String provisioner, WorkQueue queue) {
        Cluster cluster = queue.cluster();
        String error = cluster.eventsAbout(claim).stream()
                .filter(event -> event.isWarning() && Signs.isFrom(event, provisioner))
                .reduce((earlier, later) -> later)
                .map(Event::message)
                .orElse("");
        Instant created = claim.createdAt();
        boolean isOverdue = created != null && created.plus(PATIENCE).isBefore(cluster.now());
        if ((!error.isEmpty() || isOverdue)
                && !Signs.awaitsLostNode(cluster, claim)
                && covering(claim, queue) == null) {
            queue.remember(STALLS, Lists.plus(queue.recall(STALLS), new Stall(claim, error)));
        }
    }

    static @Nullable Stall covering(PersistentVolumeClaim claim, WorkQueue queue) {
        return Lists.find(queue.recall(STALLS), stall -> stall.covers(claim));
    }

    static void forget(String className, WorkQueue queue) {
        queue.remember(
                STALLS,
                queue.recall(STALLS).stream()
                        .filter(stall -> !stall.claim().className().equals(className))
                        .toList());
    }
}
