package dev.berth.sources;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** The machine's cores, for a cluster that is large enough to repay starting threads. */
public final class Cores implements Workers {
    private static final int FEWEST_OBJECTS = 5_000;
    private static final int MOST = 8;

    /** For work that may be long whatever the cluster's size, such as a plan's. */
    public static final Workers ALL = new Cores();

    private Cores() {}

    public static Workers forObjects(int count) {
        return count < FEWEST_OBJECTS ? Workers.ONE : ALL;
    }

    public static Workers forCluster(Cluster cluster) {
        return forObjects(cluster.count(Kinds.POD));
    }

    @Override
    public int count() {
        return Math.min(MOST, Runtime.getRuntime().availableProcessors());
    }

    @Override
    public <T> Supplier<T> start(Supplier<T> part) {
        CompletableFuture<T> result =
                CompletableFuture.supplyAsync(part, task -> new Thread(task, "berth-part").start());
        return () -> {
            try {
                return result.join();
            } catch (CompletionException failed) {
                throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
            }
        };
    }
}
