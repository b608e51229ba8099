package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Interruption;
import dev.berth.engine.framework.finding.Report;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a change would do.
 *
 * @param cluster as it would be at rest
 * @param report the findings that the change causes or touches
 * @param unblocked what was blocked before, and would be no longer
 * @param olderTrouble what was blocked before, and is no concern of the change
 * @param seedsTried how many ways of breaking ties were played
 */
public record Plan(
        Cluster cluster,
        List<Action> actions,
        List<WorkloadChange> workloads,
        List<ClaimChange> claims,
        List<DeletedVolume> deletedVolumes,
        List<QuotaChange> quotas,
        List<NewNodes> newNodes,
        List<Interruption> interruptions,
        Report report,
        List<Key> unblocked,
        List<Key> olderTrouble,
        int seedsTried) {

    /**
     * One step, in words.
     *
     * @param objects for a file, how many objects were created, configured, unchanged, refused and unmodelled
     * @param warnings what the API server would print
     */
    public record Action(String description, Map<String, Integer> objects, List<String> warnings) {}

    /**
     * What happens to the pods of a top-level workload, or to a bare pod.
     *
     * @param readyBefore null if the change creates it
     * @param wanted null if the change deletes it
     * @param readiness how many pods are ready at the start, and at each turn or later moment at which that changes
     * @param placed how many of its pods each node would be given
     * @param removed how many pods its own controller or the user takes off their nodes
     * @param removedIdle how many more are deleted that have no node or have finished, by phase
     */
    public record WorkloadChange(
            Key object,
            @Nullable Integer readyBefore,
            @Nullable Integer wanted,
            List<Readiness> readiness,
            SortedMap<String, Integer> placed,
            List<Departure> departures,
            int removed,
            SortedMap<String, Integer> removedIdle) {
        public int ready() {
            return readiness.get(readiness.size() - 1).pods();
        }

        /** The fewest ready pods at any moment. */
        public int lowestReady() {
            return readiness.stream().mapToInt(Readiness::pods).min().orElseThrow();
        }

        /** Whether it has ready pods, is meant to keep some, and has none at some moment. */
        public boolean goesDown() {
            return readiness.get(0).pods() > 0 && lowestReady() == 0 && wanted != null && wanted > 0;
        }

        public int removedInAll() {
            return removed
                    + removedIdle.values().stream().mapToInt(Integer::intValue).sum();
        }

        /** How many of the pods that it wants are not ready. */
        public int stuck() {
            return wanted == null ? 0 : Math.max(0, wanted - ready());
        }

        /** The departures whose replacement gets a node. */
        public List<Departure> moved() {
            return departures.stream()
                    .filter(departure -> departure.movedTo() != null)
                    .toList();
        }

        boolean needsPlaces() {
            return wanted != null && (stuck() > 0 || !placed.isEmpty());
        }

        public int placedCount() {
            return placed.values().stream().mapToInt(Integer::intValue).sum();
        }
    }

    /** The ready pods at one moment. {@code elapsed} is simulated time, in which a pod starts at once. */
    public record Readiness(Duration elapsed, int pods) {}

    /** A pod that is put off its node. {@code movedTo} is the node of its replacement, if it gets one. */
    public record Departure(
            String pod, String node, Why why, @Nullable String movedTo, List<String> emptyDirs) {
        public enum Why {
            PREEMPTED,
            EVICTED
        }
    }

    /** {@code claim} is as it would be, or as it last was if it is deleted. */
    public record ClaimChange(
            PersistentVolumeClaim claim,
            boolean isDeleted,
            @Nullable PersistentVolume volume,
            boolean isProvisioned) {}

    /** {@code losesData} is false where only the object goes, and the disk behind it stays. */
    public record DeletedVolume(PersistentVolume volume, boolean losesData) {}

    /** Either side is null where the change creates or deletes the quota. */
    public record QuotaChange(
            Key quota,
            @Nullable ResourceQuota before,
            @Nullable ResourceQuota after) {
        /** The resources that it limits on either side, sorted. */
        public Set<String> resources() {
            Set<String> names = new TreeSet<>();
            Stream.of(before, after)
                    .filter(Objects::nonNull)
                    .forEach(side -> names.addAll(side.specHard().names()));
            return names;
        }
    }

    /** The workloads and claims that the change concerns. */
    public List<Key> touched() {
        return Stream.concat(
                        workloads.stream().map(WorkloadChange::object),
                        claims.stream().map(change -> change.claim().key()))
                .toList();
    }

    public Plan withNotes(List<String> more) {
        List<String> notes =
                Stream.concat(more.stream(), report.notes().stream()).toList();
        return withReport(report.withNotes(notes));
    }

    public Plan withReport(Report replaced) {
        return new Plan(
                cluster,
                actions,
                workloads,
                claims,
                deletedVolumes,
                quotas,
                newNodes,
                interruptions,
                replaced,
                unblocked,
                olderTrouble,
                seedsTried);
    }
}
