package dev.berth.sources.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.plugins.Standard;
import dev.berth.sources.UnreadableClusterException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveFeedTest implements LiveFeed.Listener {
    private static final String EVENT =
            "{\"type\": \"%s\", \"object\": {\"metadata\": {\"namespace\": \"n\", \"name\": \"%s\", \"resourceVersion\": \"%d\"}}}\n";
    private static final String ERROR = "{\"type\": \"ERROR\", \"object\": {\"code\": %d}}\n";

    private final MockApi api = new MockApi();
    private final List<String> heard = new ArrayList<>();
    private final List<Duration> waits = new ArrayList<>();
    private final ApiClient client;

    LiveFeedTest(@TempDir Path folder) throws IOException {
        client = MockApi.connection(api.kubeconfig(folder, "", "{as: viewer}"), null, Duration.ofMinutes(1), Map.of())
                .open(waits::add, true);
    }

    @AfterEach
    void stop() {
        client.close();
        api.close();
    }

    @Test
    void passesOnEachChangeAndGoesOnFromTheLastVersion() throws InterruptedException {
        String version = watch(
                200,
                EVENT.formatted("ADDED", "a", 2)
                        + EVENT.formatted("DELETED", "a", 3)
                        + EVENT.formatted("BOOKMARK", "", 9));

        assertThat(heard).containsExactly("stored Pod/n/a", "removed Pod/n/a");
        assertThat(version).isEqualTo("9");
    }

    @Test
    void asksForANewListWhenItsVersionIsTooOld() throws InterruptedException {
        assertThat(watch(200, ERROR.formatted(410))).isEmpty();
        assertThat(watch(410, "{}")).isEmpty();
    }

    @Test
    void failsOnAnErrorARefusalOrALineThatBreaksOff() {
        assertThatThrownBy(() -> watch(200, ERROR.formatted(500))).hasMessageContaining("cannot read pods: HTTP 500");
        assertThatThrownBy(() -> watch(403, "{}"))
                .isInstanceOf(LiveFeed.WatchForbidden.class)
                .hasMessageContaining("HTTP 403");
        assertThatThrownBy(() -> watch(200, "{\"type\": \"ADD")).isInstanceOf(UnreadableClusterException.class);
    }

    @Test
    void givesUpOnAWatchThatFallsSilent() throws InterruptedException {
        api.on(".*", MockApi.STALL);

        assertThat(client.watch("/", ApiClient.JSON, Duration.ofMillis(500), () -> {}, event -> {})
                        .describe())
                .isEqualTo("no answer in time");
    }

    @Test
    void anInterruptEndsAWatchAndIsNoFaultOfTheCluster() {
        api.on(".*", MockApi.STALL);

        assertThatThrownBy(() -> client.watch(
                        "/", ApiClient.JSON, Duration.ofMinutes(1), Thread.currentThread()::interrupt, event -> {}))
                .isInstanceOf(InterruptedException.class);
    }

    @Test
    void aWatchImpersonatesAndWaitsForABusyServer() throws InterruptedException {
        api.on(".*", new MockApi.Answer(503, "", "2"), new MockApi.Answer(200, EVENT.formatted("ADDED", "a", 2)));

        assertThat(new LiveFeed(client, Standard.CONTROL_PLANE)
                        .watch(Feed.of(Kinds.POD, ""), "1", Duration.ofMinutes(1), this))
                .isEqualTo("2");
        assertThat(waits).containsExactly(Duration.ofSeconds(2));
        assertThat(api.headers).contains("impersonate-user=viewer");
    }

    private String watch(int code, String body) throws InterruptedException {
        api.on(".*", new MockApi.Answer(code, body));
        return new LiveFeed(client, Standard.CONTROL_PLANE)
                .watch(Feed.of(Kinds.POD, ""), "1", Duration.ofMinutes(1), this);
    }

    @Override
    public void alive() {}

    @Override
    public void stored(KubeObject object) {
        heard.add("stored " + object.key());
    }

    @Override
    public void removed(Key key) {
        heard.add("removed " + key);
    }
}
