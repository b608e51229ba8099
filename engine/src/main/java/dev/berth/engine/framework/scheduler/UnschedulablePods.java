package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePSet;

/**
 * The pods that did not fit, by what they need and then by shape.
 *
 * @param messages what each shape or {@linkplain Verdict#messageKey key} was last told, kept until something changes
 * @param shapes the shape that each pod had when it was parked
 * @param hopeful the needs that are not known to be {@linkplain Prospect#HOPELESS hopeless}
 */
record UnschedulablePods(
        PMap<PodShape, PMap<PodShape, TreePSet<Pod>>> byNeeds,
        PMap<PodShape, Message> messages,
        PMap<Key, PodShape> shapes,
        PSet<PodShape> hopeful) {
    static final Comparator<Pod> OLDEST_FIRST = Comparator.comparing(
                    (Pod pod) -> pod.metadata().string("creationTimestamp"))
            .thenComparing(Pod::key);
    static final Memo<UnschedulablePods> MEMO = new Memo<>(new UnschedulablePods(
            HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty(), HashTreePSet.empty()));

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

    UnschedulablePods with(Cluster cluster, Pod pod, Message message) {
        PodShape shape = PodShape.of(cluster, pod);
        UnschedulablePods rest = shape.equals(shapes.get(pod.key())) ? this : without(pod);
        return new UnschedulablePods(
                rest.holding(shape, rest.podsOf(shape).plus(pod)),
                rest.messages.plus(shape, message),
                shapes.plus(pod.key(), shape),
                rest.byNeeds.containsKey(shape.needs()) || Prospect.of(cluster, pod) == Prospect.HOPELESS
                        ? rest.hopeful
                        : rest.hopeful.plus(shape.needs()));
    }

    private UnschedulablePods without(Pod pod) {
        PodShape shape = shapes.get(pod.key());
        if (shape == null) {
            return this;
        }
        TreePSet<Pod> rest = podsOf(shape).minus(pod);
        PMap<PodShape, PMap<PodShape, TreePSet<Pod>>> left = holding(shape, rest);
        if (left.isEmpty()) {
            // No event is raised while none is parked, so no message may outlast the pods.
            return MEMO.initial();
        }
        return new UnschedulablePods(
                left,
                rest.isEmpty() ? messages.minus(shape) : messages,
                shapes.minus(pod.key()),
                left.containsKey(shape.needs()) ? hopeful : hopeful.minus(shape.needs()));
    }

    private TreePSet<Pod> podsOf(PodShape shape) {
        return byNeeds.getOrDefault(shape.needs(), HashTreePMap.empty()).getOrDefault(shape, NO_PODS);
    }

    private PMap<PodShape, PMap<PodShape, TreePSet<Pod>>> holding(PodShape shape, TreePSet<Pod> pods) {
        PMap<PodShape, TreePSet<Pod>> byShape = byNeeds.getOrDefault(shape.needs(), HashTreePMap.empty());
        byShape = pods.isEmpty() ? byShape.minus(shape) : byShape.plus(shape, pods);
        return byShape.isEmpty() ? byNeeds.minus(shape.needs()) : byNeeds.plus(shape.needs(), byShape);
    }

    UnschedulablePods telling(PodShape key, Message message) {
        return new UnschedulablePods(byNeeds, messages.plus(key, message), shapes, hopeful);
    }

    UnschedulablePods withStaleMessages() {
        return messages.isEmpty() ? this : new UnschedulablePods(byNeeds, HashTreePMap.empty(), shapes, hopeful);
    }

    /** After a change to something other than a pod, which may help any of them. */
    UnschedulablePods allHopeful() {
        return hopeful.size() == byNeeds.size()
                ? this
                : new UnschedulablePods(byNeeds, messages, shapes, HashTreePSet.from(byNeeds.keySet()));
    }

    @Nullable
    Pod firstOf(PodShape shape) {
        TreePSet<Pod> pods = podsOf(shape);
        return pods.isEmpty() ? null : pods.first();
    }

    /** The first of each shape, if it is wanted and would fit, at once or after evictions. */
    static List<Pod> thatMayGetAhead(Api api, Predicate<Pod> wanted) {
        UnschedulablePods parked = api.recall(MEMO);
        Cluster cluster = Reservations.applied(api);
        List<Pod> found = new ArrayList<>();
        PSet<PodShape> hopeful = parked.hopeful;
        for (PodShape needs : parked.hopeful) {
            Prospect prospect = null;
            for (TreePSet<Pod> pods :
                    Objects.requireNonNull(parked.byNeeds.get(needs)).values()) {
                Pod pod = pods.first();
                if (wanted.test(pod)) {
                    prospect = prospect == null ? Prospect.of(cluster, pod) : prospect;
                    if (prospect != Prospect.OPEN) {
                        break;
                    }
                    if (Scheduler.explain(cluster, pod).mayGetAhead()) {
                        found.add(pod);
                    }
                }
            }
            hopeful = prospect == Prospect.HOPELESS ? hopeful.minus(needs) : hopeful;
        }
        api.remember(MEMO, new UnschedulablePods(parked.byNeeds, parked.messages, parked.shapes, hopeful));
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
