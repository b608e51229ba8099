package dev.berth.sources.live;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.admission.Referrer;
import dev.berth.sources.wire.Protobuf;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists a kind page by page, and gets single objects. */
final class Lister {
    private static final int PAGE = 2000;
    private static final Duration DISCOVERY_HOLDS = Duration.ofSeconds(10);
    private static final int MOST_EXPIRIES = 5;
    private static final String PROTOBUF = Protobuf.MEDIA_TYPE + ", " + ApiClient.JSON;
    /** With no fallback to whole objects: a server that cannot leave out the content must not send it. */
    private static final String METADATA = ApiClient.JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

    /** @param end the last reply, which is OK only if the list is whole */
    record Listed(Kind<?> kind, List<KubeObject> objects, Reply end) {
        /** From which a watch goes on; empty if there is nothing to watch. */
        String version() {
            return end.body().object("metadata").string("resourceVersion");
        }
    }

    private final ApiClient client;
    private final ControlPlane controlPlane;
    private final Consumer<String> progress;
    private final AtomicLong count = new AtomicLong();
    private final Map<String, Reply> discovery = new HashMap<>();
    private long discoveredAt = System.nanoTime();

    Lister(ApiClient client, ControlPlane controlPlane, Consumer<String> progress) {
        this.controlPlane = controlPlane;
        this.client = client;
        this.progress = progress;
    }

    /** An object that is asked for by name and does not exist gives an empty list. */
    Listed list(Feed feed) throws InterruptedException {
        return list(feed, () -> {});
    }

    /** {@code begun} is run once the server has chosen the moment that the list shows, and perhaps again. */
    Listed list(Feed feed, Runnable begun) throws InterruptedException {
        if (feed.read().name().isEmpty()) {
            return list(feed.kind(), feed.namespace(), feed.filter(), feed.read(), begun);
        }
        Listed one = get(feed.kind().key(feed.namespace(), feed.read().name()));
        return one.end().code() == Reply.NOT_FOUND
                ? new Listed(feed.kind(), List.of(), new Reply(Reply.OK, JsonObject.EMPTY))
                : one;
    }

    /** @param filter further parameters, each after an {@code &} */
    Listed list(Kind<?> kind, String namespace, String filter, Read read) throws InterruptedException {
        return list(kind, namespace, filter, read, () -> {});
    }

    private Listed list(Kind<?> wanted, String namespace, String filter, Read read, Runnable begun)
            throws InterruptedException {
        Kind<?> kind = served(wanted);
        if (kind == null) {
            return new Listed(wanted, List.of(), new Reply(Reply.OK, JsonObject.EMPTY));
        }
        // With no resourceVersion a list is as fresh as etcd, and the server takes it from its watch cache where it
        // can.
        String path = pathOf(kind, namespace) + "?limit=" + PAGE + filter;
        if (!read.isMetadataOnly() && Protobuf.knows(kind)) {
            try (Pages pages = new Pages(client, path, PROTOBUF, begun)) {
                return gather(kind, read, pages);
            } catch (Protobuf.Unknown ofALaterRelease) {
                // JSON names its fields.
            }
        }
        try (Pages pages = new Pages(client, path, read.isMetadataOnly() ? METADATA : ApiClient.JSON, begun)) {
            return gather(kind, read, pages);
        }
    }

    private Listed gather(Kind<?> kind, Read read, Pages pages) throws InterruptedException {
        List<KubeObject> objects = new ArrayList<>();
        String token = "";
        int expiries = 0;
        while (true) {
            Reply reply = pages.get(token);
            String next = reply.body().object("metadata").string("continue");
            if (reply.code() == Reply.EXPIRED && expiries++ < MOST_EXPIRIES) {
                // The server may offer a token that goes on from the same object at a newer moment.
                if (next.isEmpty()) {
                    objects.clear();
                }
            } else if (reply.code() == Reply.NOT_FOUND && !token.isEmpty()) {
                return new Listed(kind, objects, Reply.failed("a later page of the list was not found"));
            } else if (!reply.isOk()) {
                return new Listed(kind, objects, reply);
            } else if (reply.body().get("items") == null || (!next.isEmpty() && next.equals(token))) {
                return new Listed(kind, objects, Reply.failed("the answer is not a list that ends"));
            } else {
                List<KubeObject> page = reply.body().array("items").map(item -> read.of(typed(kind, item)));
                objects.addAll(page);
                progress.accept("Reading " + kind.plural() + ": " + count.addAndGet(page.size()) + " objects so far");
                if (next.isEmpty()) {
                    return new Listed(kind, objects, reply);
                }
            }
            token = next;
        }
    }

    /**
     * The kind at the version that this cluster serves; null if it serves none. It asks discovery, which is open to
     * all, since listing a kind that does not exist is forbidden to most users.
     */
    @Nullable
    Kind<?> served(Kind<?> kind) throws InterruptedException {
        if (!KindSpec.in(controlPlane, kind).isInAnyVersion()) {
            return kind;
        }
        Reply groups = discover("/apis");
        if (!groups.isOk()) {
            // The list will tell what is wrong.
            return kind;
        }
        List<String> versions = versionsOf(kind.group(), groups).stream()
                .sorted(Comparator.comparing(version -> !version.equals(kind.apiVersion())))
                .toList();
        for (String apiVersion : versions) {
            Reply reply = discover("/apis/" + apiVersion);
            if ((!reply.isOk() && reply.code() != Reply.NOT_FOUND)
                    || reply.body().objects("resources").stream()
                            .anyMatch(each -> each.string("name").equals(kind.plural()))) {
                return kind.atVersion(apiVersion);
            }
        }
        return null;
    }

    /** All kinds share the answers, so the threads take turns. */
    private synchronized Reply discover(String path) throws InterruptedException {
        if (System.nanoTime() - discoveredAt > DISCOVERY_HOLDS.toNanos()) {
            discovery.clear();
            discoveredAt = System.nanoTime();
        }
        Reply reply = discovery.get(path);
        if (reply == null) {
            reply = client.get(path);
            if (!reply.isFailure()) {
                discovery.put(path, reply);
            }
        }
        return reply;
    }

    /** With the plural and the scope that the server gives it. Null if it may be in any version, and is in none. */
    @Nullable
    Kind<?> discovered(Kind<?> kind) throws InterruptedException {
        if (kind.hasView() || kind.group().isEmpty()) {
            return kind;
        }
        boolean isInAny = kind.version().equals(Referrer.ANY_VERSION);
        for (String apiVersion : isInAny ? versionsOf(kind.group(), discover("/apis")) : List.of(kind.apiVersion())) {
            for (JsonObject each : client.get("/apis/" + apiVersion).body().objects("resources")) {
                if (each.string("kind").equals(kind.name())
                        && !each.string("name").contains("/")) {
                    return Kind.other(apiVersion, kind.name(), each.string("name"), each.bool("namespaced"));
                }
            }
        }
        return isInAny ? null : kind;
    }

    /** The preferred one first. One request answers for all groups. */
    private static List<String> versionsOf(String group, Reply groups) {
        return groups.body().objects("groups").stream()
                .filter(each -> each.string("name").equals(group))
                .flatMap(each -> each.objects("versions").stream())
                .map(version -> version.string("groupVersion"))
                .toList();
    }

    /** A list of the one object, or of none if it does not exist. */
    Listed get(Key key) throws InterruptedException {
        Kind<?> kind = Objects.requireNonNullElse(served(key.kind()), key.kind());
        Reply reply = client.get(pathOf(kind, key.namespace()) + "/" + encoded(key.name()));
        return new Listed(kind, reply.isOk() ? List.of(typed(kind, reply.body())) : List.of(), reply);
    }

    static KubeObject typed(Kind<?> kind, JsonObject item) {
        return kind.view(item.with("apiVersion", kind.apiVersion()).with("kind", kind.name()));
    }

    static String pathOf(Kind<?> kind, String namespace) {
        return (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion()
                + (kind.isNamespaced() && !namespace.isEmpty() ? "/namespaces/" + encoded(namespace) : "") + "/"
                + kind.plural();
    }

    static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
