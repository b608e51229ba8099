package dev.berth.sources.live;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.admission.DryRuns;
import dev.berth.sources.UnreadableClusterException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The only requests other than reads that a command but guard can send. Each goes through {@link #send}. */
public final class LiveDryRuns implements DryRuns, AutoCloseable {
    private final Connection connection;
    private @Nullable ApiClient client;

    /** A server that did not answer is not waited for again. */
    private volatile @Nullable Response silence;

    /** It connects at the first question. */
    public LiveDryRuns(Connection connection) {
        this.connection = connection;
    }

    @Override
    public Response create(KubeObject object) {
        return send("POST", "", object, object.json());
    }

    @Override
    public Response replace(KubeObject object) {
        return send("PUT", "/" + Lister.encoded(object.name()), object, object.json());
    }

    @Override
    public Response scale(KubeObject object) {
        JsonObject scale = Kind.other("autoscaling/v1", "Scale", "scales", true)
                .skeleton(object.namespace(), object.name())
                .with("spec", object.specJson().only(List.of("replicas")));
        return send("PUT", "/" + Lister.encoded(object.name()) + "/scale", object, scale);
    }

    /** A server takes the options of a deletion from its body if there is one, and then ignores the query. */
    @Override
    public Response delete(KubeObject object) {
        return send(
                "DELETE",
                "/" + Lister.encoded(object.name()),
                object,
                JsonObject.of("apiVersion", "v1", "kind", "DeleteOptions", "dryRun", List.of("All")));
    }

    private Response send(String method, String name, KubeObject object, JsonObject body) {
        Response known = silence;
        if (known != null) {
            return known;
        }
        String path = Lister.pathOf(
                        object.kind()
                                .atVersion(object.json()
                                        .string("apiVersion", object.kind().apiVersion())),
                        object.namespace())
                + name;
        // The kind comes from a manifest, and must not be able to end the path before the parameter.
        if (!path.matches("(/[A-Za-z0-9][\\w.%:*+-]*)+")) {
            return new Response(
                    0, JsonObject.of("message", "its kind or its name is not one that a server could have"));
        }
        try {
            Reply reply = client().send(new ApiClient.Request(
                    method, path + "?dryRun=All", ApiClient.JSON, body, connection.timeout(), connection.timeout()));
            Response response = new Response(reply.code(), reply.body());
            if (reply.code() == 0) {
                silence = response;
            }
            return response;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnreadableClusterException("interrupted while asking the cluster");
        }
    }

    private synchronized ApiClient client() {
        if (client == null) {
            client = connection.open();
        }
        return client;
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }
}
