package dev.berth.sources.live;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.admission.Read;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.Lister.Listed;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lists and watches single kinds, for a reader that stays connected. Any thread may call it. A request that fails
 * throws {@link UnreadableClusterException}.
 */
public final class LiveFeed {
    private static final Duration SLACK = Duration.ofSeconds(10);
    private static final String METADATA = ApiClient.JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1";

    /** A role may allow a list and no watch. */
    static final class WatchForbidden extends RuntimeException {
        private static final long serialVersionUID = 1;

        private WatchForbidden(UnreadableClusterException cause) {
            super(cause.getMessage(), cause);
        }

        UnreadableClusterException failure() {
            return (UnreadableClusterException) Objects.requireNonNull(getCause());
        }
    }

    /** A watch goes on from {@code version}, which is empty if the cluster does not serve the kind. */
    public record Listing(List<KubeObject> objects, String version) {}

    /** Hears of one watch, on the thread that runs it. */
    public interface Listener {
        /** The server has shown that the watch is alive. */
        void alive();

        void stored(KubeObject object);

        void removed(Key key);
    }

    private final ApiClient client;
    private final Lister lister;

    public LiveFeed(ApiClient client, ControlPlane controlPlane) {
        this.client = client;
        this.lister = new Lister(client, controlPlane, progress -> {});
    }

    public static String pathOf(Key key) {
        return Lister.pathOf(key.kind(), key.namespace())
                + (key.name().isEmpty() ? "" : "/" + Lister.encoded(key.name()));
    }

    public Listing list(Feed feed) throws InterruptedException {
        Listed listed = lister.list(feed);
        require(feed.kind(), listed.end());
        return new Listing(listed.objects(), listed.version());
    }

    public @Nullable KubeObject get(Key key) throws InterruptedException {
        Listed listed = lister.get(key);
        require(key.kind(), listed.end());
        return listed.objects().isEmpty() ? null : listed.objects().get(0);
    }

    /**
     * Follows a kind for about so long.
     *
     * @return the version to go on from; empty if it is too old, and the kind must be listed again
     */
    public String watch(Feed feed, String version, Duration time, Listener listener) throws InterruptedException {
        Kind<?> kind = Objects.requireNonNullElse(lister.served(feed.kind()), feed.kind());
        String path = Lister.pathOf(kind, feed.namespace()) + "?watch=true&allowWatchBookmarks=true&timeoutSeconds="
                + time.toSeconds() + "&resourceVersion=" + Lister.encoded(version) + feed.filter();
        AtomicReference<String> reached = new AtomicReference<>(version);
        Reply end = client.watch(
                path,
                feed.read().isMetadataOnly() ? METADATA : ApiClient.JSON,
                time.plus(SLACK),
                listener::alive,
                event -> reached.set(deliver(kind, feed.read(), event, listener)));
        if (end.code() == Reply.EXPIRED || end.code() == Reply.NOT_FOUND) {
            return "";
        }
        if (end.code() == Reply.FORBIDDEN) {
            throw new WatchForbidden(unreadable(kind, end));
        }
        require(kind, end);
        return Objects.requireNonNull(reached.get());
    }

    private static String deliver(Kind<?> kind, Read read, JsonObject event, Listener listener) {
        JsonObject object = event.object("object");
        switch (event.string("type")) {
            case "ADDED", "MODIFIED" -> listener.stored(read.of(Lister.typed(kind, object)));
            case "DELETED" -> listener.removed(Lister.typed(kind, object).key());
            case "BOOKMARK" -> {}
            default -> {
                if (object.integer("code", 0) != Reply.EXPIRED) {
                    throw unreadable(kind, new Reply(object.integer("code", 0), object));
                }
                return "";
            }
        }
        listener.alive();
        return object.object("metadata").string("resourceVersion");
    }

    private static void require(Kind<?> kind, Reply reply) {
        if (!reply.isOk() && reply.code() != Reply.NOT_FOUND) {
            throw unreadable(kind, reply);
        }
    }

    private static UnreadableClusterException unreadable(Kind<?> kind, Reply reply) {
        return new UnreadableClusterException("cannot read " + kind.qualifiedPlural() + ": " + reply.describe());
    }

    /** Such as {@code v1.33.4}; empty if the server does not say. */
    public String version() throws InterruptedException {
        return client.get("/version").body().string("gitVersion");
    }
}
