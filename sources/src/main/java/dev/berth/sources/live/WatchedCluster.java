package dev.berth.sources.live;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.sources.LoadedCluster;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A live cluster that is read once, as {@link LiveCluster} reads it, and then kept up to date. Any thread may ask it. */
public final class WatchedCluster implements AutoCloseable {
    private final ApiClient client;
    private final Supplier<LiveCluster> readers;
    private final LiveCluster first;
    private final UnaryOperator<Cluster> finish;
    private final Mirror mirror;
    private final Semaphore changes = new Semaphore(0);
    private final ExecutorService threads = Executors.newCachedThreadPool(ApiClient::daemon);

    private boolean isFollowed;

    private WatchedCluster(ApiClient client, Supplier<LiveCluster> readers, UnaryOperator<Cluster> finish)
            throws InterruptedException {
        this.client = client;
        this.readers = readers;
        this.finish = finish;
        this.first = readers.get();
        first.listAll();
        this.mirror = first.mirror(Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), client.now())));
        mirror.onChange(change -> {
            if (changes.availablePermits() == 0) {
                changes.release();
            }
        });
    }

    /**
     * Returns once the cluster has been read. Call {@link #follow} next, or after one look at it.
     *
     * @param namespace what to read if the whole cluster is forbidden; null for the context's
     * @param finish is applied to each cluster that this gives
     * @throws UnreadableClusterException if the first read fails
     */
    public static WatchedCluster open(
            ControlPlane controlPlane,
            Connection connection,
            @Nullable String namespace,
            UnaryOperator<Cluster> finish,
            Consumer<String> progress) {
        ApiClient client = connection.open();
        try {
            return LiveCluster.uninterrupted(() -> new WatchedCluster(
                    client, () -> new LiveCluster(controlPlane, client, namespace, progress), finish));

        } catch (RuntimeException failure) {
            client.close();
            throw failure;
        }
    }

    /** Opens the watches, unless it has. Each costs a connection, which an answer at first sight can spare. */
    public synchronized WatchedCluster follow() {
        if (isFollowed) {
            return this;
        }
        isFollowed = true;
        LiveFeed server = new LiveFeed(client, mirror.now().controlPlane());
        for (Feed feed : mirror.feeds()) {
            Follower follower = new Follower(feed, server, mirror, (message, cause) -> {}).after(first.versionOf(feed));
            threads.execute(() -> {
                try {
                    follower.run();
                } catch (InterruptedException closed) {
                    Thread.currentThread().interrupt();
                }
            });
        }
        return this;
    }

    /** Whether no watch is broken. */
    public boolean isFresh() {
        return mirror.state() == Mirror.State.FRESH;
    }

    /** The cluster as the watches have told it. While one is broken it is read anew, which may fail. */
    public LoadedCluster now() {
        return isFresh() ? loaded(LiveCluster.uninterrupted(() -> first.completed(mirror.now()))) : readAnew();
    }

    /** For an answer that must not rest on a watch which is a moment behind another. */
    public LoadedCluster readAnew() {
        return loaded(LiveCluster.uninterrupted(() -> readers.get().read()));
    }

    /** Returns at once if an object has changed since the last call, and else at the next change or after that time. */
    public void awaitChange(Duration longest) throws InterruptedException {
        boolean unused = changes.tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS);
    }

    private LoadedCluster loaded(Cluster cluster) {
        return new LoadedCluster(finish.apply(cluster), Locations.NONE, client.namespace());
    }

    @Override
    public void close() {
        threads.shutdownNow();
        client.close();
    }
}
