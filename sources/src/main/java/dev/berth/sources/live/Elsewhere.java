package dev.berth.sources.live;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.admission.Read;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * Lists what lies outside one namespace. Each read starts at once, and its supplier waits for it.
 *
 * <p>The lists come from the watch cache as it stands, which is what the scheduler sees too. A server that cannot prove
 * its cache fresh would otherwise fetch and decode every pod from etcd for each selector.
 */
public final class Elsewhere implements AutoCloseable {
    /** A read was refused or failed. A read of the whole cluster knows what to make of that. */
    static final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final ExecutorService threads = Executors.newFixedThreadPool(LiveCluster.PARALLEL_LISTS, ApiClient::daemon);
    private final ApiClient client;
    private final Lister lister;
    private final String others;

    Elsewhere(ApiClient client, Lister lister, String home) {
        this.client = client;
        this.lister = lister;
        this.others = "metadata.namespace!=" + home;
    }

    /** Either selector may be empty. */
    public <T extends KubeObject> Supplier<List<T>> list(Kind<T> kind, String labels, String fields) {
        String filter =
                "&resourceVersion=0&fieldSelector=" + Lister.encoded(fields.isEmpty() ? others : fields + "," + others)
                        + (labels.isEmpty() ? "" : "&labelSelector=" + Lister.encoded(labels));
        return started(() -> {
            Lister.Listed listed = lister.list(kind, "", filter, Read.ALL);
            if (!listed.end().isOk()) {
                throw new Unavailable();
            }
            return listed.objects().stream().map(kind::cast).toList();
        });
    }

    /** Of all namespaces, as etcd has them. */
    public Supplier<Long> count(Kind<?> kind) {
        return started(() -> {
            Reply first = client.get(Lister.pathOf(kind, "") + "?limit=1");
            JsonObject list = first.body().object("metadata");
            if (!first.isOk() || (!list.string("continue").isEmpty() && !list.has("remainingItemCount"))) {
                throw new Unavailable();
            }
            return (long) first.body().array("items").size() + list.integer("remainingItemCount", 0);
        });
    }

    /** For work that waits for one read to ask for the next. */
    public <T> Supplier<T> started(Callable<T> work) {
        Future<T> pending = threads.submit(work);
        return () -> LiveCluster.uninterrupted(() -> Pages.result(pending));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
