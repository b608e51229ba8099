package dev.berth.guard;

import static dev.berth.engine.testing.QuotaScene.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.testing.Fixtures;
import dev.berth.http.CertifiedKey;
import dev.berth.http.TlsServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RoutesTest {
    private final Bench bench = new Bench()
            .warm()
            .apply(node("a", 8, "")
                    + in("default", quota("q", "cpu: 2") + deployment("web", 2, "1") + deployment("stuck", 1, "1")));
    private final Settings settings = Bench.settings(Settings.Mode.DENY);
    private final Certificates certificates = new Certificates(settings);
    private final Reviewer reviewer = new Reviewer(
            bench.tallies,
            new Judge(settings, (namespace, objects) -> bench.tallies.now()),
            settings.budget(),
            bench.metrics,
            bench.log);
    private final HttpClient client = HttpClient.newBuilder()
            .sslContext(certificates.get().trustingContext())
            .build();
    private TlsServer server;

    @BeforeAll
    void start() throws IOException {
        server = TlsServer.start(
                settings.listen(), certificates, new Routes(reviewer, bench.mirror, bench.metrics, () -> true));
    }

    @AfterAll
    void stop() {
        server.close();
        reviewer.close();
    }

    @Test
    void deniesWithAStatusThatReadsWell() throws Exception {
        String reply = send(
                        "POST",
                        "/validate",
                        Reviews.body(Reviews.scale(bench.cluster().get(Kinds.DEPLOYMENT, "default", "web"), 2, 3)))
                .body();

        assertThat(JsonText.parseObject(reply)).isEqualTo(Fixtures.tree("""
                apiVersion: admission.k8s.io/v1
                kind: AdmissionReview
                response:
                  uid: '1'
                  allowed: false
                  status:
                    code: 403
                    reason: Forbidden
                    message: 'Deployment default/web: only 2 of 3 replicas would run: quota q allows cpu=2, and 3 replicas need cpu=3'
                """));
        new Census(bench.mirror, bench.metrics).count();
        assertThat(send("GET", "/metrics", "").body())
                .contains(
                        "berth_guard_verdicts_total{verdict=\"denied\"} 1.0",
                        "berth_guard_review_seconds_count",
                        "berth_guard_mirror_age_seconds 0.0",
                        "berth_guard_fail_opens_total{reason=\"stale\"} 0.0",
                        "berth_guard_blocked_workloads{code=\"quota-exceeded\"} 1.0");
    }

    static List<String> malformed() {
        return List.of(
                "",
                "{",
                "[]",
                "null",
                "{}",
                "[".repeat(100_000),
                Reviews.body(JsonObject.EMPTY),
                Reviews.body(JsonObject.of("uid", 7, "operation", "CREATE", "resource", JsonObject.EMPTY)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("malformed")
    void refusesWhatIsNoReview(String body) throws Exception {
        assertThat(send("POST", "/validate", body).statusCode()).isEqualTo(400);
    }

    @Test
    void refusesAnOversizedReview() throws Exception {
        assertThat(send("POST", "/validate", " ".repeat(Routes.LONGEST_REVIEW + 1))
                        .statusCode())
                .isEqualTo(413);
    }

    @ParameterizedTest
    @CsvSource({"/healthz, 200", "/readyz, 200", "/validate, 405", "/other, 404"})
    void answersAGet(String path, int status) throws Exception {
        assertThat(send("GET", path, "").statusCode()).isEqualTo(status);
    }

    @Test
    void isAliveButNotReadyWhileAWatchIsLost() throws Exception {
        bench.mirror.lost(bench.feed(Kinds.SERVICE_ACCOUNT));
        assertThat(send("GET", "/readyz", "").statusCode()).isEqualTo(503);
        assertThat(send("GET", "/healthz", "").statusCode()).isEqualTo(200);
        bench.mirror.listed(
                bench.feed(Kinds.SERVICE_ACCOUNT), List.copyOf(bench.cluster().list(Kinds.SERVICE_ACCOUNT)));
    }

    @Test
    void followsACertificateOnDiskAndSitsOutAHalfWrittenOne(@TempDir Path folder) throws IOException {
        CertifiedKey next = CertifiedKey.selfSigned(List.of("next"), Instant.now(), Duration.ofDays(1));
        save(certificates.get(), folder);
        Certificates followed = new Certificates(new Settings(
                settings.listen(),
                "",
                null,
                null,
                folder,
                settings.mode(),
                List.of(),
                settings.budget(),
                settings.waker(),
                settings.evictions(),
                settings.ecosystem()));

        Files.writeString(folder.resolve("tls.crt"), "");
        assertThatThrownBy(() -> followed.reread(folder)).hasMessageContaining("must hold tls.crt");
        assertThat(followed.get().certificate()).isEqualTo(certificates.get().certificate());
        save(next, folder);
        followed.reread(folder);
        assertThat(followed.get().certificate()).isEqualTo(next.certificate());
    }

    private static void save(CertifiedKey certificate, Path folder) throws IOException {
        Files.writeString(folder.resolve("tls.crt"), certificate.certificatePem());
        Files.writeString(folder.resolve("tls.key"), certificate.keyPem());
    }

    private HttpResponse<String> send(String method, String path, String body)
            throws IOException, InterruptedException {
        URI address = URI.create("https://" + settings.listen().getHostString() + ":" + server.port() + path);
        return client.send(
                HttpRequest.newBuilder(address)
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
