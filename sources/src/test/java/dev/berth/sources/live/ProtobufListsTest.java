package dev.berth.sources.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.MockApi.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lists in protobuf, written here as text of one byte a character. {@code LiveInputTest} holds the decoder to a real server. */
class ProtobufListsTest {
    private static final String PODS = "/api/v1/pods";

    private final MockApi api = new MockApi();
    private final Connection connection;

    ProtobufListsTest(@TempDir Path folder) throws IOException {
        connection = MockApi.connection(api.kubeconfig(folder, "", "{}"), null, Duration.ofMinutes(1), Map.of());
    }

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void leavesOutTheZerosThatJsonLeavesOutAndKeepsTheOthers() {
        String spec = text(10, "") + number(11, 0) + number(25, 0) + text(7, text(1, "pool") + text(2, ""));
        api.on(PODS, page("", pod("a", spec), pod("b", text(10, "n1")), pod("c", text(10, "n2"))));
        assertThat(read())
                .extracting(Pod::specJson)
                .containsExactly(
                        Fixtures.tree("{priority: 0, nodeSelector: {pool: ''}}"),
                        Fixtures.tree("{nodeName: n1}"),
                        Fixtures.tree("{nodeName: n2}"));
    }

    @Test
    void asksForEachPageOnce() {
        api.on(PODS, page("two", pod("a", "")), page("three", pod("b", "")), page("", pod("c", "")));
        assertThat(read()).extracting(Pod::name).containsExactly("a", "b", "c");
        assertThat(api.requests)
                .filteredOn(request -> request.contains(PODS))
                .extracting(request -> request.replaceFirst(".*limit=\\d+", ""))
                .containsExactly("", "&continue=two", "&continue=three");
    }

    @Test
    void takesJsonWhereALaterReleaseHasAFieldThatItDoesNotKnow() {
        api.on(
                PODS,
                page("", pod("a", text(999, "new"))),
                MockApi.page("", Fixtures.object(Kinds.POD, "a", "spec: {later: new}")));
        assertThat(read())
                .singleElement()
                .satisfies(pod -> assertThat(pod.specJson().string("later")).isEqualTo("new"));
    }

    @Test
    void aPageThatIsCutShortIsNoListAndARefusalKeepsItsMessage() {
        String whole = page("", pod("a", ""), pod("b", "")).body();
        api.on(PODS, new Answer(200, whole.substring(0, whole.length() - 3)));
        assertThatThrownBy(this::read)
                .isInstanceOf(UnreadableClusterException.class)
                .hasMessageContaining("cut short");

        api.on(PODS, new Answer(400, envelope("Status", text(3, "not like that"))));
        assertThatThrownBy(this::read).hasMessageContaining("HTTP 400: not like that");
    }

    @Test
    void readsACompressedPageThatFillsManyBuffers() throws IOException {
        String[] many = IntStream.range(0, 300)
                .mapToObj(i -> pod("a" + i, text(10, "n".repeat(1000))))
                .toArray(String[]::new);
        api.on(PODS, MockApi.compressed(page("two", many)), page("", pod("b", "")));

        assertThat(read()).hasSize(301);
        assertThat(api.headers).contains("accept-encoding=gzip");
    }

    @Test
    void aQuestionThatAppliesNothingKeepsTheManagersButNotTheirFields() {
        String entry = text(17, text(1, "kubelet") + text(7, text(1, "{\"f:status\": {}}")));
        api.on(PODS, page("", text(2, text(1, text(1, "a") + text(3, "shop") + entry))));
        Cluster asked = LiveCluster.readToAsk(
                        Standard.CONTROL_PLANE, connection, null, cluster -> cluster, null, text -> {})
                .cluster();

        assertThat(read().get(0).metadata().objects("managedFields"))
                .containsExactly(Fixtures.tree("{manager: kubelet, fieldsV1: {'f:status': {}}}"));
        assertThat(asked.list(Kinds.POD).get(0).metadata().objects("managedFields"))
                .containsExactly(Fixtures.tree("{manager: kubelet}"));
    }

    private List<Pod> read() {
        return LiveCluster.read(Standard.CONTROL_PLANE, connection, null, text -> {}, time -> {})
                .cluster()
                .list(Kinds.POD);
    }

    private static Answer page(String token, String... pods) {
        return new Answer(200, envelope("PodList", text(1, text(3, token)) + String.join("", pods)));
    }

    private static String pod(String name, String spec) {
        return text(2, text(1, text(1, name) + text(3, "shop")) + text(2, spec));
    }

    private static String envelope(String kind, String content) {
        return "k8s\0" + text(1, text(1, "v1") + text(2, kind)) + text(2, content);
    }

    private static String text(int field, String content) {
        return varint((field << 3) | 2) + varint(content.length()) + content;
    }

    private static String number(int field, int value) {
        return varint(field << 3) + varint(value);
    }

    private static String varint(int value) {
        return value < 0x80 ? String.valueOf((char) value) : (char) ((value & 0x7F) | 0x80) + varint(value >> 7);
    }
}
