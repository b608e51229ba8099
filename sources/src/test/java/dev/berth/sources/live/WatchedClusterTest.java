package dev.berth.sources.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.Standard;
import dev.berth.sources.UnreadableClusterException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WatchedClusterTest {
    private static final String PODS = "/api/v1/pods";

    private final MockApi api = new MockApi();
    private final Connection connection;

    WatchedClusterTest(@TempDir Path folder) throws IOException {
        connection = MockApi.connection(api.kubeconfig(folder, "", "{}"), null, Duration.ofMinutes(1), Map.of());
    }

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void startsAsAReadDoesAndFollowsEachChange() throws InterruptedException {
        api.on(PODS, list(pod("a"))).on(".*/persistentvolumes", MockApi.status(403));
        try (WatchedCluster watched = open()) {
            Cluster read = LiveCluster.read(Standard.CONTROL_PLANE, connection, null, text -> {})
                    .cluster();
            assertThat(watched.now().cluster().objects()).isEqualTo(read.objects());
            assertThat(watched.now().cluster().coverage()).isEqualTo(read.coverage());

            api.emit(PODS, "ADDED", pod("b"));
            api.emit(PODS, "DELETED", pod("a"));
            until(watched, () -> pods(watched).equals(List.of("b")));
            assertThat(api.requests).noneMatch(request -> request.contains("persistentvolumes?watch"));
        }
    }

    @Test
    void watchesOnlyTheNamespaceThatMayBeReadAndOnlyTheMetadataOfSecrets() throws InterruptedException {
        String secrets = "/api/v1/namespaces/shop/secrets";
        api.on(PODS, MockApi.status(403)).on(secrets, list());
        try (WatchedCluster watched = open()) {
            KubeObject secret = Kinds.view(JsonObject.of("apiVersion", "v1", "kind", "Secret")
                    .with("metadata", JsonObject.of("namespace", "shop", "name", "key", "resourceVersion", "8")));
            api.emit(secrets, "ADDED", secret);
            until(watched, () -> watched.now().cluster().get(secret.key()) != null);
            assertThat(api.headers).contains("accept=application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1");
            assertThat(watched.now().cluster().coverage().namespaces()).containsExactly("shop");
        }
    }

    @Test
    void listsAgainAfterABrokenWatch() throws InterruptedException {
        api.on(PODS, list(pod("a")), list(pod("c"))).on(PODS + "\\?watch", MockApi.HANG_UP, MockApi.FOLLOW);
        try (WatchedCluster watched = open()) {
            api.emit(PODS, "ADDED", pod("d"));
            until(watched, () -> pods(watched).equals(List.of("c", "d")));
        }
    }

    @Test
    void pollsWhereARoleAllowsNoWatch() throws InterruptedException {
        api.on(PODS, list(pod("a")), list(pod("c"))).on(PODS + "\\?watch", MockApi.status(403));
        try (WatchedCluster watched = open()) {
            until(watched, () -> pods(watched).equals(List.of("c")));
            assertThat(api.requests)
                    .filteredOn(request -> request.contains("/pods?watch"))
                    .hasSize(1);
        }
    }

    @Test
    void givesNoOldClusterWhileTheServerFails() throws InterruptedException {
        api.on(PODS, list(pod("a")), MockApi.status(500)).on(PODS + "\\?watch", MockApi.HANG_UP);
        try (WatchedCluster watched = open()) {
            until(watched, () -> !watched.isFresh());
            assertThatThrownBy(watched::now).isInstanceOf(UnreadableClusterException.class);
        }
    }

    private WatchedCluster open() {
        return WatchedCluster.open(Standard.CONTROL_PLANE, connection, null, cluster -> cluster, text -> {})
                .follow();
    }

    private static void until(WatchedCluster watched, BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            watched.awaitChange(Duration.ofMillis(100));
        }
    }

    private static List<String> pods(WatchedCluster watched) {
        return watched.now().cluster().list(Kinds.POD).stream()
                .map(KubeObject::name)
                .toList();
    }

    private static KubeObject pod(String name) {
        return Kinds.view(
                Kinds.POD.skeleton("shop", name).edit("metadata", metadata -> metadata.with("resourceVersion", "7")));
    }

    private static MockApi.Answer list(KubeObject... objects) {
        List<JsonObject> items = Stream.of(objects).map(KubeObject::json).toList();
        return new MockApi.Answer(
                200,
                JsonObject.of("metadata", JsonObject.of("resourceVersion", "7"), "items", items)
                        .toString());
    }
}
