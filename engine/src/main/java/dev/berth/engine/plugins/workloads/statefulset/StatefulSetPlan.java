package dev.berth.engine.plugins.workloads.statefulset;

import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.plugins.workloads.Revisions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a StatefulSet's controller would do next. It costs by the pods that exist, however many replicas are asked for. */
public final class StatefulSetPlan {
    /** One pod that the controller waits for, while there is more to do behind it. */
    public record Hold(Pod pod, Held what) {}

    public enum Held {
        /** Higher ordinals are not created. */
        CREATION,
        /** Pods beyond the replica count are not removed. */
        SCALE_DOWN,
        /** Pods on an old template are not replaced; the holding pod may be one of them. */
        UPDATE
    }

    private final Cluster cluster;
    private final StatefulSet set;
    private final String updateRevision;
    private final NavigableMap<Integer, Pod> wanted = new TreeMap<>();
    private final NavigableMap<Integer, Pod> surplus = new TreeMap<>();

    public StatefulSetPlan(Cluster cluster, StatefulSet set) {
        this.cluster = cluster;
        this.set = set;
        this.updateRevision = Revisions.update(cluster, set).label();
        for (Pod pod : Members.pods(cluster, set)) {
            int ordinal = StatefulPods.ordinal(set, pod);
            (StatefulPods.isWanted(set, ordinal) ? wanted : surplus).put(ordinal, pod);
        }
    }

    /** How many ordinals have no pod. */
    public int missing() {
        return set.replicas() - wanted.size();
    }

    /** Whether the pod was made from another template than the set has now. */
    public boolean isOutdated(Pod pod) {
        return !Revisions.labelOf(pod).equals(updateRevision);
    }

    /** The ordinals whose pods it would create now, lowest first. */
    public List<Integer> nextOrdinals(int most) {
        List<Integer> ordinals = new ArrayList<>();
        int limit = Math.min(missing(), set.isOrdered() ? 1 : most);
        for (int ordinal = set.firstOrdinal(); ordinals.size() < limit; ordinal++) {
            Pod pod = wanted.get(ordinal);
            if (pod == null) {
                ordinals.add(ordinal);
            } else if (set.isOrdered() && !isHealthy(pod)) {
                break;
            }
        }
        return ordinals;
    }

    /** Null if nothing is left to do, or if the controller can act now. */
    public @Nullable Hold hold() {
        if (!nextOrdinals(1).isEmpty() || !toDelete().isEmpty()) {
            return null;
        }
        Pod holder = set.isOrdered() ? firstUnhealthy(wanted.values()) : null;
        if (holder != null && missing() > 0) {
            return new Hold(holder, Held.CREATION);
        }
        if (set.isOrdered() && !surplus.isEmpty()) {
            return new Hold(holder != null ? holder : surplus.lastEntry().getValue(), Held.SCALE_DOWN);
        }
        holder = holder != null ? holder : firstUnhealthy(updatable().values());
        holder = (holder == null && set.statesMaxUnavailable()) ? firstUnhealthy(wanted.values()) : holder;
        return holder != null && updatable().values().stream().anyMatch(this::isOutdated)
                ? new Hold(holder, Held.UPDATE)
                : null;
    }

    /** Whether no lower ordinal keeps the controller from attending to this one. */
    boolean reaches(int ordinal) {
        return !set.isOrdered() || firstUnhealthy(wanted.headMap(ordinal).values()) == null;
    }

    List<Pod> pods() {
        return Lists.concat(wanted.values(), surplus.values());
    }

    /** The pods that it would delete now: finished ones, then those beyond the count, then one outdated. */
    List<Pod> toDelete() {
        List<Pod> finished = finished();
        if (!finished.isEmpty() || (set.isOrdered() && (missing() > 0 || firstUnhealthy(wanted.values()) != null))) {
            return finished;
        }
        if (set.isOrdered() && !surplus.isEmpty()) {
            Pod last = surplus.lastEntry().getValue();
            boolean mayGo = isHealthy(last) || (!last.isTerminating() && last.equals(firstUnhealthy(surplus.values())));
            return mayGo ? List.of(last) : List.of();
        }
        List<Pod> doomed = new ArrayList<>(surplus.descendingMap().values());
        doomed.removeIf(Pod::isTerminating);
        // A set that holds the field was stored with the gate on.
        doomed.addAll(
                (set.statesMaxUnavailable() || cluster.hasGate("MaxUnavailableStatefulSet"))
                        ? outdatedWithinBudget()
                        : nextOutdated());
        return doomed;
    }

    private List<Pod> finished() {
        List<Pod> finished = new ArrayList<>();
        int expected = set.firstOrdinal();
        for (Map.Entry<Integer, Pod> entry : wanted.entrySet()) {
            Pod pod = entry.getValue();
            if (set.isOrdered() && entry.getKey() != expected++) {
                break;
            }
            if (pod.isFinished() && !pod.isTerminating()) {
                finished.add(pod);
            }
            if (set.isOrdered() && !isHealthy(pod)) {
                break;
            }
        }
        return finished;
    }

    /** An update goes down from the highest ordinal, and stops at a pod that is missing or not healthy. */
    private List<Pod> nextOutdated() {
        long expected = (long) set.firstOrdinal() + set.replicas() - 1;
        for (Map.Entry<Integer, Pod> entry : updatable().entrySet()) {
            Pod pod = entry.getValue();
            if (entry.getKey() != expected-- || pod.isTerminating()) {
                break;
            }
            if (isOutdated(pod)) {
                return List.of(pod);
            }
            if (!isHealthy(pod)) {
                break;
            }
        }
        return List.of();
    }

    /** As many go, highest first, as keep the missing and unhealthy pods within {@code maxUnavailable}. */
    private List<Pod> outdatedWithinBudget() {
        List<Pod> outdated = updatable().values().stream()
                .filter(pod -> isOutdated(pod) && !pod.isTerminating())
                .toList();
        long budget = Math.max(
                0,
                set.maxUnavailable()
                        - missing()
                        - wanted.values().stream()
                                .filter(pod -> !isHealthy(pod))
                                .count());
        if (set.isOrdered() || !cluster.release().isAtLeast(37)) {
            return outdated.stream().limit(budget).toList();
        }
        // To replace a pod that is down anyway costs nothing.
        return Stream.concat(
                        outdated.stream().filter(pod -> !isHealthy(pod)),
                        outdated.stream().filter(this::isHealthy).limit(budget))
                .toList();
    }

    /** Highest first. */
    private Map<Integer, Pod> updatable() {
        int from = (int) Math.min(Integer.MAX_VALUE, (long) set.firstOrdinal() + set.partition());
        return set.updatesOnDelete() ? Map.of() : wanted.tailMap(from, true).descendingMap();
    }

    private @Nullable Pod firstUnhealthy(Collection<Pod> pods) {
        return Lists.find(pods, pod -> !isHealthy(pod));
    }

    private boolean isHealthy(Pod pod) {
        return !pod.isTerminating() && pod.phase().equals("Running") && Ages.isAvailable(pod, set, cluster.now());
    }
}
