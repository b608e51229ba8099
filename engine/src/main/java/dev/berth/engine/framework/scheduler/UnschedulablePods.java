package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

/**
 * The pods that did not fit, by what they need and then by shape.
 *
 * @param messages what each shape was last told, kept until something changes
 * @param shapes the shape that each pod had when it was parked
 */
record UnschedulablePods(
        PMap<PodShape, PMap<PodShape, TreePSet<Pod>>> byNeeds,
        PMap<PodShape, Message> messages,
        PMap<Key, PodShape> shapes) {
    static final Comparator<Pod> OLDEST_FIRST = Comparator.comparing(
                    (Pod pod) -> pod.metadata().string("creationTimestamp"))
            .thenComparing(Pod::key);
    static final Memo<UnschedulablePods> MEMO =
            new Memo<>(new UnschedulablePods(HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty()));

    private static final TreePSet<Pod> NO_PODS = TreePSet.empty(OLDEST_FIRST);

    /** Of a pod's PodScheduled condition. */
    record Message(String reason, String text) {}

    static void remove(Pod pod, WorkQueue queue) {
        UnschedulablePods parked = queue.recall(MEMO);
        if (!parked.isEmpty()) {
            queue.remember(MEMO, parked.without(pod));
        }
    }

    boolean isEmpty() {
        return byNeeds.isEmpty();
    }

    UnschedulablePods with(Pod pod, PodShape shape, Message message) {
        UnschedulablePods rest = shape.equals(shapes.get(pod.key())) ? this : without(pod);
        return new UnschedulablePods(
                rest.holding(shape, rest.podsOf(shape).plus(pod)),
                rest.messages.plus(shape, message),
                shapes.plus(pod.key(), shape));
    }

    private UnschedulablePods without(Pod pod) {
        PodShape shape = shapes.get(pod.key());
        if (shape == null) {
            return this;
        }
        TreePSet<Pod> rest = podsOf(shape).minus(pod);
        return new UnschedulablePods(
                holding(shape, rest), rest.isEmpty() ? messages.minus(shape) : messages, shapes.minus(pod.key()));
    }

    private TreePSet<Pod> podsOf(PodShape shape) {
        return byNeeds.getOrDefault(shape.needs(), HashTreePMap.empty()).getOrDefault(shape, NO_PODS);
    }

    private PMap<PodShape, PMap<PodShape, TreePSet<Pod>>> holding(PodShape shape, TreePSet<Pod> pods) {
        PMap<PodShape, TreePSet<Pod>> byShape = byNeeds.getOrDefault(shape.needs(), HashTreePMap.empty());
        byShape = pods.isEmpty() ? byShape.minus(shape) : byShape.plus(shape, pods);
        return byShape.isEmpty() ? byNeeds.minus(shape.needs()) : byNeeds.plus(shape.needs(), byShape);
    }

    UnschedulablePods withStaleMessages() {
        return messages.isEmpty() ? this : new UnschedulablePods(byNeeds, HashTreePMap.empty(), shapes);
    }

    @Nullable
    Pod firstOf(PodShape shape) {
        TreePSet<Pod> pods = podsOf(shape);
        return pods.isEmpty() ? null : pods.first();
    }

    /** The first of each shape, if it is wanted and would fit, at once or after evictions. */
    List<Pod> thatMayGetAhead(Cluster cluster, Predicate<Pod> wanted) {
        List<Pod> found = new ArrayList<>();
        for (PMap<PodShape, TreePSet<Pod>> byShape : byNeeds.values()) {
            // In a full cluster, one look turns down all that need the same.
            if (Scheduler.mayMeetNeeds(
                    cluster, byShape.values().iterator().next().first())) {
                byShape.values().stream()
                        .map(TreePSet::first)
                        .filter(pod -> wanted.test(pod)
                                && Scheduler.explain(cluster, pod).mayGetAhead())
                        .forEach(found::add);
            }
        }
        found.sort(OLDEST_FIRST);
        return found;
    }

    List<Pod> all(Predicate<Pod> wanted) {
        return byNeeds.values().stream()
                .flatMap(byShape -> byShape.values().stream())
                .flatMap(Set::stream)
                .filter(wanted)
                .sorted(OLDEST_FIRST)
                .toList();
    }
}
