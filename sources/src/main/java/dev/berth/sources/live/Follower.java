package dev.berth.sources.live;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps one feed of a mirror right: lists it, watches it, and lists it again after any break. */
public final class Follower implements LiveFeed.Listener {
    private static final int SHORTEST_WATCH_SECONDS = 20;
    private static final int LONGEST_WATCH_SECONDS = 30;
    private static final long SHORTEST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 4000;
    private static final long POLL_MILLIS = 2000;

    /** Between two lists the server rests so many times as long as a list takes. */
    private static final int POLL_REST = 5;

    private final Feed feed;
    private final LiveFeed server;
    private final Mirror mirror;
    private final BiConsumer<String, RuntimeException> onLoss;
    private long pauseMillis = SHORTEST_PAUSE_MILLIS;

    /** The first list, if it has been made and the mirror holds it. */
    private @Nullable String listedAt;

    private boolean mayPoll;

    /** @param onLoss hears of each break once, with a message and its cause */
    public Follower(Feed feed, LiveFeed server, Mirror mirror, BiConsumer<String, RuntimeException> onLoss) {
        this.feed = feed;
        this.server = server;
        this.mirror = mirror;
        this.onLoss = onLoss;
    }

    /** Goes on from a user's list. Their role may allow no watch, and then it lists again and again. */
    Follower after(String version) {
        listedAt = version;
        mayPoll = true;
        return this;
    }

    /** Going on from the last version would be cheaper after a break, but a restored etcd would make it miss changes. */
    public void run() throws InterruptedException {
        while (true) {
            try {
                follow();
            } catch (RuntimeException failure) {
                if (mirror.lost(feed) && !Thread.currentThread().isInterrupted()) {
                    onLoss.accept("lost the watch of " + feed.kind().qualifiedPlural() + "; trying again", failure);
                }
            }
            Thread.sleep(pauseMillis);
            pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, 2 * pauseMillis);
        }
    }

    private void follow() throws InterruptedException {
        String version = listedAt == null ? list() : listedAt;
        listedAt = null;
        mirror.awaitWarm();
        if (version.isEmpty()) {
            Thread.sleep(watchTime().toMillis());
        }
        while (!version.isEmpty()) {
            long start = System.nanoTime();
            try {
                version = server.watch(feed, version, watchTime(), this);
            } catch (LiveFeed.WatchForbidden forbidden) {
                if (!mayPoll) {
                    throw forbidden.failure();
                }
                poll();
            }
            if (millisSince(start) > LONGEST_PAUSE_MILLIS) {
                pauseMillis = SHORTEST_PAUSE_MILLIS;
            } else {
                Thread.sleep(SHORTEST_PAUSE_MILLIS);
            }
        }
    }

    private void poll() throws InterruptedException {
        for (long rest = POLL_MILLIS; ; ) {
            Thread.sleep(rest);
            long start = System.nanoTime();
            list();
            rest = Math.max(POLL_MILLIS, POLL_REST * millisSince(start));
        }
    }

    private String list() throws InterruptedException {
        LiveFeed.Listing listing = server.list(feed);
        mirror.listed(feed, listing.objects());
        return listing.version();
    }

    private static long millisSince(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
    }

    private static Duration watchTime() {
        return Duration.ofSeconds(ThreadLocalRandom.current().nextInt(SHORTEST_WATCH_SECONDS, LONGEST_WATCH_SECONDS));
    }

    @Override
    public void alive() {
        mirror.alive(feed);
    }

    @Override
    public void stored(KubeObject object) {
        mirror.stored(object);
    }

    @Override
    public void removed(Key key) {
        mirror.removed(key);
    }
}
