package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodVolume;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * A pod that holds room on a node, with what the scheduler asks of it worked out once.
 *
 * @param startTime in seconds. A pod yet to start is the newest
 */
public record Resident(Pod pod, Footprint footprint, int priority, long startTime, int disks, boolean isBound) {

    static final Comparator<Resident> BY_IMPORTANCE = (one, other) -> one.priority != other.priority
            ? Integer.compare(other.priority, one.priority)
            : Long.compare(one.startTime, other.startTime);

    /** Volume types that are never attached to a node. */
    private static final List<String> NOT_DISKS =
            List.of("projected", "configMap", "secret", "emptyDir", "hostPath", "downwardAPI");

    public static Resident of(Pod pod) {
        Instant started = pod.startedAt();
        return new Resident(
                pod,
                Footprint.heldBy(pod),
                pod.spec().priority(),
                started == null ? Long.MAX_VALUE : started.getEpochSecond(),
                disksOf(pod),
                pod.hasNode());
    }

    /** Whether the volume may be backed by a claim or by a disk. */
    public static boolean mayBeDisk(PodVolume volume) {
        for (String type : NOT_DISKS) {
            if (volume.json().has(type)) {
                return false;
            }
        }
        return true;
    }

    private static int disksOf(Pod pod) {
        int disks = 0;
        for (PodVolume volume : pod.spec().volumes()) {
            disks += mayBeDisk(volume) ? 1 : 0;
        }
        return disks;
    }
}
