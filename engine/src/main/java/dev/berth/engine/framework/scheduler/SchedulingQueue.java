package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler as a controller. Pods are tried by priority. One that fails is parked with the others of its shape, and
 * a change that can help has one pod of each shape judged again. Once the cluster is quiet, every message is renewed.
 */
public final class SchedulingQueue implements Controller {
    private static final Duration QUIET = Duration.ofSeconds(2);
    private static final Duration QUIET_WHEN_SERVED = Duration.ofMillis(100);
    private static final Key RENEWAL = Kinds.NODE.key("", "*renewal");
    private static final Memo<Optional<Instant>> RENEW_AT = new Memo<>(Optional.empty());

    /** Renewing these would cost each of an audit's trials as much as all the cluster's Pending pods. */
    private static final Memo<Set<Key>> KEEP_MESSAGES = new Memo<>(Set.of());

    @Override
    public String name() {
        return PodSpec.DEFAULT_SCHEDULER;
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return !kind.equals(Kinds.EVENT);
    }

    @Override
    public void start(WorkQueue queue) {
        List<Pod> waiting = queue.cluster().podsWithoutNode();
        waiting.sort(UnschedulablePods.OLDEST_FIRST);
        waiting.forEach(pod -> queue.enqueue(pod.key()));
        if (queue.options().isQuiet()) {
            queue.remember(KEEP_MESSAGES, waiting.stream().map(Pod::key).collect(Collectors.toSet()));
        }
    }

    @Override
    public int priority(Cluster cluster, Key key) {
        if (cluster.get(key) instanceof Pod pod) {
            return pod.spec().priority();
        }
        QueueingHint hint = QueueingHint.withKey(cluster, key);
        if (hint == null) {
            return Integer.MIN_VALUE;
        }
        return hint.event().isUrgent() ? Integer.MAX_VALUE : Integer.MIN_VALUE + 1;
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        Reservations.follow(change, queue);
        FailedReservations.follow(change, queue);
        if (change.latest() instanceof Pod) {
            observePod((Pod) change.before(), (Pod) change.after(), queue);
        }
        for (PreEnqueuePlugin plugin : queue.cluster().plugins(PreEnqueuePlugin.class)) {
            for (Pod pod : plugin.concernedBy(change, queue.cluster())) {
                UnschedulablePods.remove(pod, queue);
                queue.enqueue(pod.key());
            }
        }
        UnschedulablePods parked = queue.recall(UnschedulablePods.MEMO);
        if (!parked.isEmpty() || Reservations.areHeld(queue)) {
            for (ReservePlugin plugin : queue.cluster().plugins(ReservePlugin.class)) {
                queue.enqueueAll(plugin.waitingFor(change, queue.cluster()), pod -> !pod.hasNode());
            }
        }
        if (!parked.isEmpty()) {
            for (QueueingHint hint : QueueingHint.all(queue.cluster())) {
                if (hint.event().isRaisedBy().test(change)) {
                    raise(hint.event(), queue);
                    if (!(change.latest() instanceof Pod)) {
                        queue.remember(
                                UnschedulablePods.MEMO,
                                queue.recall(UnschedulablePods.MEMO).allHopeful());
                    }
                }
            }
        }
    }

    private static void observePod(@Nullable Pod before, @Nullable Pod after, WorkQueue queue) {
        boolean waits = after != null && !after.hasNode();
        if (before != null && waits && asksTheSame(before, Objects.requireNonNull(after))) {
            return;
        }
        if (before != null && !before.hasNode()) {
            UnschedulablePods.remove(before, queue);
        }
        if (waits) {
            queue.enqueue(Objects.requireNonNull(after).key());
        }
    }

    private static boolean asksTheSame(Pod before, Pod after) {
        return before.specJson().equals(after.specJson())
                && before.labels().json().equals(after.labels().json())
                && before.owners().equals(after.owners())
                && before.nominatedNodeName().equals(after.nominatedNodeName())
                && before.isActive() == after.isActive();
    }

    /** Notes that verdicts may have changed. */
    static void raise(ClusterEvent event, WorkQueue queue) {
        UnschedulablePods parked = queue.recall(UnschedulablePods.MEMO);
        if (!parked.isEmpty()) {
            queue.remember(UnschedulablePods.MEMO, parked.withStaleMessages());
            queue.remember(RENEW_AT, Optional.empty());
            queue.enqueue(event.key());
            if (!queue.options().isBrief()) {
                queue.enqueue(RENEWAL);
            }
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        QueueingHint hint = QueueingHint.withKey(api.cluster(), key);
        if (hint != null) {
            retry(hint, api);
        } else if (key.equals(RENEWAL)) {
            renewWhenQuiet(api);
        } else if (api.cluster().get(key) instanceof Pod pod && isOurs(api.cluster(), pod)) {
            new SchedulingCycle(pod, api.reportingAs(pod.spec().schedulerName())).run();
        }
    }

    /** A pod that berth cannot judge is left waiting, with nothing said of it. */
    static boolean isOurs(Cluster cluster, Pod pod) {
        if (pod.hasNode() || !pod.isActive() || !pod.spec().schedulingGates().isEmpty()) {
            return false;
        }
        SchedulerProfile profile = SchedulerProfile.of(cluster, pod);
        return Scheduler.limits(cluster, pod, profile).isEmpty()
                && !Lists.any(profile.preEnqueues(), plugin -> plugin.holdsBack(cluster, pod))
                && cluster.coverage().knows(Kinds.NODE);
    }

    private static void retry(QueueingHint hint, Api api) {
        List<Pod> helped = UnschedulablePods.thatMayGetAhead(api, hint.concerns());
        api.raced(helped).forEach(pod -> api.enqueue(pod.key()));
    }

    private void renewWhenQuiet(Api api) {
        UnschedulablePods parked = api.recall(UnschedulablePods.MEMO);
        if (parked.isEmpty()) {
            return;
        }
        Instant now = api.cluster().now();
        // The users of a served cluster read the messages straight after a change.
        Duration quiet = api.options().served() ? QUIET_WHEN_SERVED : QUIET;
        Instant due = api.recall(RENEW_AT).orElse(now.plus(quiet));
        if (due.isAfter(now)) {
            api.remember(RENEW_AT, Optional.of(due));
            api.runAgainAt(due);
        } else {
            Set<Key> kept = api.recall(KEEP_MESSAGES);
            api.enqueueAll(UnschedulablePods.thatMayGetAhead(api, pod -> kept.contains(pod.key())));
            api.enqueueAll(parked.all(pod -> !kept.contains(pod.key())));
        }
    }
}
