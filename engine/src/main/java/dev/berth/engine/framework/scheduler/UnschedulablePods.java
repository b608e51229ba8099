package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

/**
 * The pods that did not fit, by shape.
 *
 * @param messages what each shape was last told, kept until something changes
 * @param shapes the shape that each pod had when it was parked
 */
record UnschedulablePods(
        PMap<PodShape, TreePSet<Pod>> byShape, PMap<PodShape, Message> messages, PMap<Key, PodShape> shapes) {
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
        return byShape.isEmpty();
    }

    UnschedulablePods with(Pod pod, PodShape shape, Message message) {
        UnschedulablePods rest = shape.equals(shapes.get(pod.key())) ? this : without(pod);
        return new UnschedulablePods(
                rest.byShape.plus(
                        shape, rest.byShape.getOrDefault(shape, NO_PODS).plus(pod)),
                rest.messages.plus(shape, message),
                shapes.plus(pod.key(), shape));
    }

    private UnschedulablePods without(Pod pod) {
        PodShape shape = shapes.get(pod.key());
        if (shape == null) {
            return this;
        }
        TreePSet<Pod> rest = byShape.getOrDefault(shape, NO_PODS).minus(pod);
        return rest.isEmpty()
                ? new UnschedulablePods(byShape.minus(shape), messages.minus(shape), shapes.minus(pod.key()))
                : new UnschedulablePods(byShape.plus(shape, rest), messages, shapes.minus(pod.key()));
    }

    UnschedulablePods withStaleMessages() {
        return messages.isEmpty() ? this : new UnschedulablePods(byShape, HashTreePMap.empty(), shapes);
    }

    @Nullable
    Pod firstOf(PodShape shape) {
        TreePSet<Pod> pods = byShape.get(shape);
        return pods == null ? null : pods.first();
    }

    List<Pod> firstOfEachShape(Predicate<Pod> wanted) {
        return byShape.values().stream()
                .map(TreePSet::first)
                .filter(wanted)
                .sorted(OLDEST_FIRST)
                .toList();
    }

    List<Pod> all(Predicate<Pod> wanted) {
        return byShape.values().stream()
                .flatMap(Set::stream)
                .filter(wanted)
                .sorted(OLDEST_FIRST)
                .toList();
    }
}
