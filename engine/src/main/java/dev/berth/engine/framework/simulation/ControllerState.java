package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.BackOff;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Memo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** One controller's work: what is queued, due later or backing off. A copy is cheap, since the queue of a cluster at rest is empty and the rest is persistent. */
final class ControllerState {
    /** A place in the queue. */
    private record Ticket(Key key, int priority, long arrival) implements Comparable<Ticket> {
        @Override
        public int compareTo(Ticket other) {
            return priority != other.priority
                    ? Integer.compare(other.priority, priority)
                    : Long.compare(arrival, other.arrival);
        }
    }

    record Due(Instant time, long arrival) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            int order = time.compareTo(other.time);
            return order != 0 ? order : Long.compare(arrival, other.arrival);
        }
    }

    /** {@code writes} is the simulation's count at the last attempt: until it moves, another is futile. */
    record Failure(int inARow, long writes) {}

    private static final Duration QUICK = Duration.ofSeconds(2);

    final Controller controller;
    private final Queue<Ticket> queue = new PriorityQueue<>(1);

    /** For each queued key, whether it was found at load time and nothing has woken it since. */
    private final Map<Key, Boolean> isLoadedByKey = new HashMap<>();

    private Agenda<Due> timers = Agenda.empty();
    private Agenda<Due> retries = Agenda.empty();
    private PMap<Key, Failure> failures = HashTreePMap.empty();
    private final Map<Memo<?>, Object> memos = new HashMap<>();
    private long arrivals;

    ControllerState(Controller controller) {
        this.controller = controller;
    }

    ControllerState copy() {
        ControllerState copy = new ControllerState(controller);
        if (!queue.isEmpty()) {
            copy.queue.addAll(queue);
            copy.isLoadedByKey.putAll(isLoadedByKey);
        }
        copy.timers = timers;
        copy.retries = retries;
        copy.failures = failures;
        copy.memos.putAll(memos);
        copy.arrivals = arrivals;
        return copy;
    }

    int queued() {
        return queue.size();
    }

    void enqueue(Key key, Cluster cluster, boolean isLoaded) {
        Boolean wasLoaded = isLoadedByKey.putIfAbsent(key, isLoaded);
        if (wasLoaded == null) {
            queue.add(new Ticket(key, controller.priority(cluster, key), arrivals++));
        } else if (wasLoaded && !isLoaded) {
            isLoadedByKey.put(key, false);
        }
    }

    Key next() {
        return queue.element().key;
    }

    boolean isLoaded(Key key) {
        return isLoadedByKey.getOrDefault(key, false);
    }

    /** Each run of a key starts with no timer. */
    void begin(Key key) {
        if (isLoadedByKey.remove(key) != null) {
            dequeue(key);
        }
        timers = timers.without(key);
        retries = retries.without(key);
    }

    private void dequeue(Key key) {
        if (next().equals(key)) {
            queue.remove();
        } else {
            queue.removeIf(ticket -> ticket.key.equals(key));
        }
    }

    void succeeded(Key key) {
        failures = failures.isEmpty() ? failures : failures.minus(key);
    }

    void failed(Key key, Instant now, long writes) {
        Failure earlier = failures.get(key);
        backOff(key, new Failure(earlier == null ? 1 : Math.min(BackOff.SATURATED, earlier.inARow() + 1), writes), now);
    }

    /** A cluster at rest is taken to have been so for long, so whatever is refused is in its longest back-off. */
    void age(Instant now) {
        retries.byRank().values().forEach(key -> age(key, now));
    }

    void age(Key key, Instant now) {
        if (failures.containsKey(key) && !isAged(key)) {
            backOff(key, new Failure(BackOff.SATURATED, failureOf(key).writes()), now);
        }
    }

    boolean isAged(Key key) {
        return failureOf(key).inARow() == BackOff.SATURATED;
    }

    /** The keys whose retry is due by then, and for which something has changed since they failed. Soonest first. */
    List<Map.Entry<Due, Key>> hopefulRetries(Instant by, long writes) {
        return retries.size() == 0
                ? List.of()
                : retries.byRank().entrySet().stream()
                        .takeWhile(retry -> !retry.getKey().time().isAfter(by))
                        .filter(retry -> failureOf(retry.getValue()).writes() != writes)
                        .toList();
    }

    /** Each refused key, once for every retry that it has left after a delay of moments. */
    List<Key> quickRetries() {
        List<Key> keys = new ArrayList<>();
        for (Key key : retries.byRank().values()) {
            for (int inARow = failureOf(key).inARow();
                    inARow < BackOff.SATURATED && controller.backOff(inARow).compareTo(QUICK) <= 0;
                    inARow++) {
                keys.add(key);
            }
        }
        return keys;
    }

    void noteFutile(Key key, long writes) {
        failures = failures.plus(key, new Failure(failureOf(key).inARow(), writes));
    }

    void setTimer(Key key, Instant time) {
        Due set = timers.rankOf(key);
        if (set == null || time.isBefore(set.time())) {
            timers = timers.with(key, new Due(time, arrivals++));
        }
    }

    Instant nextTimer() {
        return soonest(timers);
    }

    Instant nextRetry() {
        return soonest(retries);
    }

    /** Queues every timer and retry that is due. */
    void release(Cluster cluster) {
        timers = released(timers, cluster);
        retries = released(retries, cluster);
    }

    @SuppressWarnings("unchecked") // Only remember() fills the map, with a value of the memo's type.
    <T> T recall(Memo<T> memo) {
        Object value = memos.get(memo);
        return value == null ? memo.initial() : (T) value;
    }

    <T> void remember(Memo<T> memo, T value) {
        memos.put(memo, value);
    }

    private void backOff(Key key, Failure failure, Instant now) {
        failures = failures.plus(key, failure);
        retries = retries.with(key, new Due(now.plus(controller.backOff(failure.inARow())), arrivals++));
    }

    private Failure failureOf(Key key) {
        return Objects.requireNonNull(failures.get(key));
    }

    private Agenda<Due> released(Agenda<Due> agenda, Cluster cluster) {
        Agenda<Due> rest = agenda;
        while (!soonest(rest).isAfter(cluster.now())) {
            Key key = Objects.requireNonNull(rest.first()).getValue();
            enqueue(key, cluster, false);
            rest = rest.without(key);
        }
        return rest;
    }

    private static Instant soonest(Agenda<Due> agenda) {
        Map.Entry<Due, Key> first = agenda.first();
        return first == null ? Instant.MAX : first.getKey().time();
    }
}
