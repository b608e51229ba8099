package dev.berth.cli;

import dev.berth.sources.LoadedCluster;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.WatchedCluster;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Paces a command that looks at a watched cluster again and again, and tells the user while that cannot be read. */
final class Looks {
    /** Findings ripen with time, so a cluster in which nothing changes is looked at too. */
    private static final Duration TICK = Duration.ofMillis(500);

    private static final Duration SHORTEST_REST = Duration.ofMillis(100);
    private static final Duration REST_WITHOUT_WATCH = Duration.ofSeconds(2);

    /** A rest is so many times as long as the look before it, which bounds the share of a core. */
    private static final int REST = 2;

    private static final Duration LONGEST_REST = Duration.ofSeconds(10);

    private final WatchedCluster watched;
    private final Console console;
    private long began = System.nanoTime();
    private boolean isFirst = true;
    private boolean isUnreadable;

    Looks(WatchedCluster watched, Console console) {
        this.watched = watched;
        this.console = console;
    }

    /** Null while the cluster cannot be read. */
    @Nullable
    LoadedCluster now() {
        began = System.nanoTime();
        return orNull(watched::now);
    }

    /** The same by fresh lists, since one watch may be a moment behind another. */
    @Nullable
    LoadedCluster anew() {
        return orNull(watched::readAnew);
    }

    void awaitChange() throws InterruptedException {
        watched.follow();
        // The first look is slow because it loads the classes.
        long earned = isFirst ? 0 : Math.min(LONGEST_REST.toNanos(), REST * (System.nanoTime() - began));
        isFirst = false;
        TimeUnit.NANOSECONDS.sleep(
                Math.max(earned, (watched.isFresh() ? SHORTEST_REST : REST_WITHOUT_WATCH).toNanos()));
        watched.awaitChange(TICK);
    }

    private @Nullable LoadedCluster orNull(Supplier<LoadedCluster> read) {
        try {
            LoadedCluster loaded = read.get();
            if (isUnreadable) {
                console.warn("the cluster answers again");
            }
            isUnreadable = false;
            return loaded;
        } catch (UnreadableClusterException failure) {
            if (!isUnreadable) {
                console.warn(failure.getMessage() + "; trying again");
            }
            isUnreadable = true;
            return null;
        } finally {
            console.clearProgress();
        }
    }
}
