package dev.berth.engine.analysis;

import dev.berth.engine.analysis.Plan.Departure;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.PodShape;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Reclaimer;
import dev.berth.engine.framework.workload.Owners;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Listens to a simulation, and keeps what its final state does not show: who left where, and how many were ready when. */
final class Journal implements Consumer<Change> {
    private final Supplier<Cluster> current;
    private final Cluster before;
    private final Map<Key, Story> stories = new HashMap<>();
    private final Map<String, Key> topByOwnerUid = new HashMap<>();
    private final Map<Key, PersistentVolumeClaim> claims = new TreeMap<>();
    private final Map<Key, Plan.DeletedVolume> deletedVolumes = new TreeMap<>();

    private final Set<Key> quotas = new TreeSet<>();
    private final Map<PodShape, Arrival> placed = new LinkedHashMap<>();
    private @Nullable Cluster atFirstPlacement;
    private boolean hasGroundShifted;

    /** The pods of one top-level object. Its ready counts are relative to the start. */
    private static final class Story {
        private final List<Pod> arrivals = new ArrayList<>();
        private final Map<String, Pod> leavers = new LinkedHashMap<>();
        private final SortedMap<String, Integer> removedIdle = new TreeMap<>();
        private final List<Plan.Readiness> readiness = new ArrayList<>(List.of(new Plan.Readiness(Duration.ZERO, 0)));

        /** Pods that come, or go, at one moment are one step. */
        void gain(int pods, Duration elapsed) {
            int last = readiness.size() - 1;
            Plan.Readiness latest = readiness.get(last);
            if (last > 0
                    && latest.elapsed().equals(elapsed)
                    && Integer.signum(latest.pods() - readiness.get(last - 1).pods()) == pods) {
                readiness.remove(last);
            }
            readiness.add(new Plan.Readiness(elapsed, latest.pods() + pods));
        }
    }

    Journal(Supplier<Cluster> current) {
        this.current = current;
        this.before = current.get();
    }

    @Override
    public void accept(Change change) {
        KubeObject object = change.latest();
        hasGroundShifted |= !placed.isEmpty() && !object.kind().isNamespaced();
        if (object instanceof Pod pod) {
            follow(change, pod);
        } else if (object instanceof PersistentVolumeClaim claim) {
            claims.put(claim.key(), claim);
        } else if (object instanceof PersistentVolume volume) {
            follow(change, volume);
        } else if (object instanceof ResourceQuota) {
            quotas.add(object.key());
        }
    }

    /** Has the object reported on, even if nothing happens to it. */
    void include(KubeObject object) {
        if (object instanceof Workload || object instanceof Pod) {
            story(object);
            for (ResourceQuota quota : before.list(Kinds.QUOTA, object.namespace())) {
                quotas.add(quota.key());
            }
        } else if (object instanceof PersistentVolumeClaim claim) {
            claims.putIfAbsent(claim.key(), claim);
        }
    }

    private void follow(Change change, Pod pod) {
        // A scheduler of another release words its refusals anew, which is no news of the pods.
        if (change.before() != null
                && change.after() != null
                && !pod.hasNode()
                && pod.isActive()
                && current.get().release().minor() != before.release().minor()) {
            return;
        }
        Story story = story(pod);
        Pod earlier = change.before() instanceof Pod was ? was : null;
        int gained = (Replicas.serves(change.after()) ? 1 : 0) - (Replicas.serves(earlier) ? 1 : 0);
        if (gained != 0) {
            story.gain(gained, Duration.between(before.now(), current.get().now()));
        }
        if (pod.hasNode() && (earlier == null || !earlier.hasNode())) {
            story.arrivals.add(pod);
            Pod asked = earlier == null ? pod : earlier;
            placed.merge(
                    PodShape.of(before, asked),
                    new Arrival(asked, 1),
                    (all, one) -> new Arrival(all.pod(), all.count() + 1));
            atFirstPlacement = atFirstPlacement == null ? current.get() : atFirstPlacement;
        }
        if (earlier == null || earlier.isTerminating()) {
            return;
        }
        boolean isDeleted = change.isRemoval() || pod.isTerminating();

        if (earlier.hasNode() && earlier.isActive() && (isDeleted || !pod.isActive())) {
            story.leavers.put(pod.uid(), pod);
        } else if (isDeleted && !story.leavers.containsKey(pod.uid())) {
            story.removedIdle.merge(earlier.isFinished() ? earlier.phase() : "Pending", 1, Integer::sum);
        }
    }

    /** Only a volume that was there at the start can hold data. */
    private void follow(Change change, PersistentVolume volume) {
        if (!(before.get(volume.key()) instanceof PersistentVolume original)) {
            return;
        }
        boolean isReclaimed = volume.phase().equals("Released") && Reclaimer.losesData(before, volume);
        boolean wasReclaimed = original.phase().equals("Released") && Reclaimer.losesData(before, original);
        if (isReclaimed && !wasReclaimed) {
            deletedVolumes.put(volume.key(), new Plan.DeletedVolume(original, true));
        } else if (change.isRemoval()) {
            deletedVolumes.putIfAbsent(volume.key(), new Plan.DeletedVolume(original, isReclaimed));
        }
    }

    private Story story(KubeObject object) {
        OwnerReference owner = object.controller();
        boolean isShared =
                owner != null && object instanceof Pod && !owner.kind().equals(Kinds.NODE.name());
        Key top = owner != null && isShared
                ? topByOwnerUid.computeIfAbsent(owner.uid(), uid -> topOf(object))
                : topOf(object);
        return stories.computeIfAbsent(top, key -> new Story());
    }

    /** The owners of a pod that garbage collection removes are gone by then. */
    private Key topOf(KubeObject object) {
        return Owners.topOf(before.controllerOf(object) != null ? before : current.get(), object);
    }

    boolean hasPlacements() {
        return !placed.isEmpty();
    }

    /** Whether the pods that were placed would all have started under any other choice of nodes too. */
    boolean wereSureToStart() {
        return atFirstPlacement != null && !hasGroundShifted && Scheduler.surelyStart(atFirstPlacement, arrivals());
    }

    /** The pods that were placed, by their shapes. */
    List<Arrival> arrivals() {
        return List.copyOf(placed.values());
    }

    Set<Key> workloadKeys() {
        return new TreeSet<>(stories.keySet());
    }

    List<Plan.WorkloadChange> workloads(Cluster after) {
        return workloadKeys().stream().map(top -> workload(top, after)).toList();
    }

    private Plan.WorkloadChange workload(Key top, Cluster after) {
        Story story = Objects.requireNonNull(stories.get(top));
        int readyBefore = Replicas.ready(before, top);
        SortedMap<String, Integer> byNode = new TreeMap<>();
        story.arrivals.forEach(pod -> byNode.merge(pod.nodeName(), 1, Integer::sum));

        List<Departure> departures = departures(story);
        return new Plan.WorkloadChange(
                top,
                Replicas.wanted(before, top) == null ? null : readyBefore,
                wanted(top, after),
                story.readiness.stream()
                        .map(step -> new Plan.Readiness(step.elapsed(), readyBefore + step.pods()))
                        .toList(),
                byNode,
                departures,
                story.leavers.size() - departures.size(),
                new TreeMap<>(story.removedIdle));
    }

    /** An owner that berth does not play is taken to want the pods that it had, unless the change deletes it. */
    private @Nullable Integer wanted(Key top, Cluster after) {
        Integer wanted = Replicas.wanted(after, top);
        boolean isPlayed = top.kind().equals(Kinds.POD)
                || before.get(top) instanceof Workload
                || after.get(top) instanceof Workload;
        boolean isDeleted = (before.get(top) != null && after.get(top) == null)
                || (before.get(Kinds.NAMESPACE, top.namespace()) != null
                        && after.get(Kinds.NAMESPACE, top.namespace()) == null);
        if (isPlayed
                || isDeleted
                || Objects.requireNonNull(stories.get(top)).leavers.isEmpty()) {
            return wanted;
        }
        return Replicas.wanted(before, top);
    }

    /** A StatefulSet's replacement has the same name; any other workload's pods stand in for each other. */
    private static List<Departure> departures(Story story) {
        Map<String, Pod> successors = new LinkedHashMap<>();
        story.arrivals.forEach(pod -> successors.put(pod.uid(), pod));
        Map<String, List<Pod>> namesakes = story.arrivals.stream().collect(Collectors.groupingBy(Pod::name));
        List<Departure> departures = new ArrayList<>();
        for (Pod pod : story.leavers.values()) {
            successors.remove(pod.uid());
            Condition disruption = pod.condition("DisruptionTarget");
            if (disruption == null || !disruption.isTrue()) {
                continue;
            }
            Pod successor = namesakes.getOrDefault(pod.name(), List.of()).stream()
                    .filter(other -> successors.containsKey(other.uid()))
                    .findFirst()
                    .orElse(null);
            if (successor == null && !successors.isEmpty() && !pod.labels().has("statefulset.kubernetes.io/pod-name")) {
                successor = successors.values().iterator().next();
            }
            if (successor != null) {
                successors.remove(successor.uid());
            }
            Departure.Why why =
                    disruption.reason().startsWith("Preemption") ? Departure.Why.PREEMPTED : Departure.Why.EVICTED;
            departures.add(new Departure(
                    pod.name(),
                    pod.nodeName(),
                    why,
                    successor == null ? null : successor.nodeName(),
                    Losses.emptyDirs(pod)));
        }
        return departures;
    }

    List<Plan.ClaimChange> claims() {
        Cluster after = current.get();
        List<Plan.ClaimChange> changes = new ArrayList<>();
        for (PersistentVolumeClaim last : claims.values()) {
            PersistentVolumeClaim claim = after.get(Kinds.CLAIM, last.namespace(), last.name());
            PersistentVolume volume = after.get(Kinds.VOLUME, (claim == null ? last : claim).volumeName());
            boolean isNew = volume != null && !volume.provisionedBy().isEmpty() && before.get(volume.key()) == null;
            changes.add(new Plan.ClaimChange(claim == null ? last : claim, claim == null, volume, isNew));
        }
        return changes;
    }

    List<Plan.DeletedVolume> deletedVolumes() {
        return List.copyOf(deletedVolumes.values());
    }

    List<Plan.QuotaChange> quotas() {
        return quotas.stream()
                .map(key -> new Plan.QuotaChange(
                        key,
                        before.get(Kinds.QUOTA, key.namespace(), key.name()),
                        current.get().get(Kinds.QUOTA, key.namespace(), key.name())))
                .toList();
    }
}
