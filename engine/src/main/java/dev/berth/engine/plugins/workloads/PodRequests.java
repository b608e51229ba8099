package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.finding.ApiException;
import java.util.List;

/** Creates and deletes a workload's pods, with the events that tell of it. */
public final class PodRequests {
    // Upstream's event recorder drops the rest of a burst, too.
    private static final int EVENTS_A_BURST = 25;
    private static final int SMALLEST_BURST = 500;

    private PodRequests() {}

    /** How many pods one reconcile may make. It grows with the workload, since each reconcile counts them all. */
    public static int burst(int existing) {
        return Math.max(SMALLEST_BURST, existing / 8);
    }

    /** Stops at the first refusal, and throws it. */
    public static void create(Workload owner, List<Pod> pods, Api api) {
        int created = 0;
        try {
            for (Pod pod : pods) {
                ForeignRefusals.check(owner, api);
                Pod stored = api.create(pod);
                if (created++ < EVENTS_A_BURST) {
                    api.inform(owner, "SuccessfulCreate", "Created pod: " + stored.name());
                }
            }
        } catch (ApiException refusal) {
            api.warn(owner, "FailedCreate", "Error creating: " + refusal.getMessage());
            throw refusal;
        }
    }

    /** Tries every pod, and throws the first refusal. */
    public static void delete(Workload owner, List<Pod> pods, Api api) {
        ApiException first = null;
        int told = 0;
        for (Pod pod : pods) {
            boolean tells = told++ < EVENTS_A_BURST;
            try {
                api.deleteIfAdmitted(pod.key());
                if (tells) {
                    api.inform(owner, "SuccessfulDelete", "Deleted pod: " + pod.name());
                }
            } catch (ApiException refusal) {
                first = first == null ? refusal : first;
                if (tells) {
                    api.warn(owner, Workload.FAILED_DELETE, "Error deleting: " + refusal.getMessage());
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
