package dev.berth.sources.live;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.controller.Change;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The cluster as its watches have told it, and whether that can be trusted. Readers never wait. */
public final class Mirror {
    /** A live watch is heard from at least every half minute, when the server ends it. */
    private static final Duration STALE_AFTER = Duration.ofMinutes(1);

    public enum State {
        COLD,
        STALE,
        FRESH
    }

    private final List<Feed> feeds;
    private final Clock clock;
    private final Instant started;
    private final Map<Feed, List<KubeObject>> firstLists = new HashMap<>();
    private final Map<Feed, Instant> heard = new ConcurrentHashMap<>();
    private final Set<Feed> broken = ConcurrentHashMap.newKeySet();
    private final List<Consumer<Change>> listeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> restarts = new CopyOnWriteArrayList<>();
    private final CountDownLatch warm = new CountDownLatch(1);
    private volatile Cluster cluster;

    public Mirror(ControlPlane controlPlane, Coverage coverage, List<Feed> feeds, Clock clock) {
        this.feeds = List.copyOf(feeds);
        this.cluster = Cluster.empty(controlPlane).withCoverage(coverage);
        this.clock = clock;
        this.started = clock.instant();
    }

    public List<Feed> feeds() {
        return feeds;
    }

    public Cluster now() {
        return cluster.at(clock.instant());
    }

    public State state() {
        if (warm.getCount() > 0) {
            return State.COLD;
        }
        return broken.isEmpty() && age().compareTo(STALE_AFTER) <= 0 ? State.FRESH : State.STALE;
    }

    public Duration age() {
        Instant oldest = feeds.stream()
                .map(feed -> heard.getOrDefault(feed, started))
                .min(Comparator.naturalOrder())
                .orElse(started);
        return Duration.between(oldest, clock.instant());
    }

    public void awaitWarm() throws InterruptedException {
        warm.await();
    }

    /** The listener hears of each change after the first lists, once {@link #now} shows it. It must be quick. */
    public void onChange(Consumer<Change> listener) {
        listeners.add(listener);
    }

    /** The listener hears that the cluster was replaced as a whole: after the first lists, and after an upgrade. */
    public void onRestart(Runnable listener) {
        restarts.add(listener);
    }

    /** Takes these as all the objects of the feed. */
    public synchronized void listed(Feed feed, List<KubeObject> objects) {
        if (warm.getCount() > 0) {
            firstLists.put(feed, objects);
        } else {
            Set<Key> present = objects.stream().map(KubeObject::key).collect(Collectors.toSet());
            cluster.list(feed.kind()).stream()
                    .map(KubeObject::key)
                    .filter(key -> feed.covers(key) && !present.contains(key))
                    .forEach(this::removed);
            objects.forEach(this::stored);
        }
        alive(feed);
        broken.remove(feed);
        if (firstLists.size() == feeds.size()) {
            List<KubeObject> all = feeds.stream()
                    .flatMap(each -> Objects.requireNonNull(firstLists.remove(each)).stream())
                    .toList();
            restart(Cluster.of(cluster.controlPlane(), all)
                    .withCoverage(cluster.coverage())
                    .recognized());
            warm.countDown();
        }
    }

    public synchronized void stored(KubeObject object) {
        KubeObject before = cluster.get(object.key());
        if (!object.equals(before)) {
            cluster = cluster.with(object);
            listeners.forEach(listener -> listener.accept(new Change(before, object)));
        }
    }

    public synchronized void removed(Key key) {
        KubeObject before = cluster.get(key);
        if (before != null) {
            cluster = cluster.without(key);
            listeners.forEach(listener -> listener.accept(new Change(before, null)));
        }
    }

    public void alive(Feed feed) {
        heard.put(feed, clock.instant());
    }

    /** Changes may have been missed. True unless that was known. */
    public boolean lost(Feed feed) {
        return broken.add(feed);
    }

    /** Takes the release that the API server reports. */
    public synchronized void runs(String version) {
        ControlPlane running = cluster.controlPlane().running(version);
        if (!running.equals(cluster.controlPlane())) {
            restart(cluster.withControlPlane(running));
        }
    }

    private void restart(Cluster whole) {
        cluster = whole;
        restarts.forEach(Runnable::run);
    }
}
