package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.testing.Sketch;
import dev.berth.http.CertifiedKey;
import dev.berth.http.Exchange;
import dev.berth.http.TlsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands on a live cluster that holds little, and may fail to list its quotas. */
class LiveCommandsTest {
    private final Set<String> callers = ConcurrentHashMap.newKeySet();
    private final Path folder;
    private final Path kubeconfig;
    private final TlsServer server;
    private final Set<String> paths = ConcurrentHashMap.newKeySet();
    private volatile int quotaStatus = 200;
    private volatile List<KubeObject> objects = List.of();

    LiveCommandsTest(@TempDir Path folder) throws IOException {
        CertifiedKey key = CertifiedKey.selfSigned(List.of("127.0.0.1"), Instant.now(), Duration.ofDays(1));
        this.folder = folder;
        this.server =
                TlsServer.start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), () -> key, this::answer);
        this.kubeconfig = Files.writeString(folder.resolve("config"), """
                current-context: c
                contexts: [{name: c, context: {cluster: c}}]
                clusters: [{name: c, cluster: {server: "https://127.0.0.1:%d", insecure-skip-tls-verify: true}}]
                """.formatted(server.port()));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void everyRequestImpersonates() {
        assertThat(run("why", "--as", "ann", "--as-group", "readers", "--as-uid", "7")
                        .exit())
                .isZero();

        assertThat(callers).containsExactly("ann readers 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"why", "audit"})
    void aFailedReadGivesNoAnswer(String command) {
        quotaStatus = 500;

        Run run = run(command);

        assertThat(run.exit()).isEqualTo(ExitCode.FAILED);
        assertThat(run.err()).contains("cannot read resourcequotas", "HTTP 500");
        assertThat(run.out()).isEmpty();
    }

    @Test
    void aFailedReadKeepsTheOldSnapshotAndAForbiddenOneDoesNot() throws IOException {
        Path file = Files.writeString(folder.resolve("snapshot.json"), "old");

        quotaStatus = 500;
        assertThat(run("snapshot", "-o", file.toString()).exit()).isEqualTo(ExitCode.FAILED);
        assertThat(file).hasContent("old");

        quotaStatus = 403;
        assertThat(run("snapshot", "-o", file.toString()).exit()).isZero();
        assertThat(file).content().contains("forbidden");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "why --token=SECRET",
                "snapshot --token SECRET",
                "audit --server https://me:SECRET@host",
                "guard --register-url https://me:SECRET@host",
                "why --empty --as SECRET"
            })
    void aWrongOptionIsNamedWithoutItsSecret(String line) {
        Run run = Run.berth(line.split(" "));

        assertThat(run.exit()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.err()).contains(line.split("[ =]")[1]).doesNotContain("SECRET");
    }

    @ParameterizedTest
    @CsvSource({
        "wait deploy/web, there is no Deployment web",
        "wait -l app=web, there is nothing to wait for",
        "wait configmaps, cannot tell when configmaps are ready",
        "wait --timeout soon, --timeout takes a time",
        "wait deploy/web -f web.yaml, give names or -f",
        "wait --empty, only a live cluster",
        "why --watch -o html, --watch prints text"
    })
    void whatCannotBeFollowedIsRefusedAndNeverCalledReady(String line, String message) {
        Run run = run(line.split(" "));
        assertThat(run.exit()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.err()).contains(message);
    }

    @Test
    void aHealthyWorkloadIsAnsweredFromItsNamespaceAndAStuckOneFromAll() {
        Cluster cluster = Sketch.real(
                Sketch.node("a", 4, ""),
                Sketch.deployment("web", 1, ""),
                Sketch.deployment("db", 1, "nodeSelector: {disk: fast}"));
        objects = cluster.objects();
        assertThat(run("why", "deploy/web").out()).isEqualTo("Nothing is stuck: 1 object examined.\n");
        assertThat(paths).contains("/api/v1/namespaces/default/pods").doesNotContain("/api/v1/pods", "/api/v1/events");

        assertThat(run("why", "deploy/db").out()).contains("[node-selector-mismatch]", "(proven");
        assertThat(paths).contains("/api/v1/pods");
    }

    private Run run(String... arguments) {
        return Run.berth(Stream.concat(Stream.of(arguments), Stream.of("--kubeconfig", kubeconfig.toString()))
                .toArray(String[]::new));
    }

    private void answer(Exchange exchange) {
        callers.add(String.join(
                " ",
                Stream.of("User", "Group", "Uid")
                        .map(part -> exchange.header("Impersonate-" + part))
                        .toList()));
        int status = exchange.path().endsWith("/resourcequotas") ? quotaStatus : 200;
        paths.add(exchange.path());
        List<JsonObject> items = objects.stream()
                .filter(object -> exchange.path().endsWith("/" + object.kind().plural()))
                .map(KubeObject::json)
                .toList();
        exchange.reply(
                status,
                "application/json",
                JsonObject.of("items", items).toString().getBytes(UTF_8));
    }
}
