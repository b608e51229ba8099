package dev.berth.sandbox;

import static dev.berth.sandbox.TestServer.CONFIG_MAPS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.http.CertifiedKey;
import dev.berth.http.Endpoint;
import dev.berth.http.Exchange;
import dev.berth.http.TlsServer;
import dev.berth.sandbox.api.ApiServer;
import dev.berth.sandbox.run.RunningCluster;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ClosingTest {
    private static final String HOST = "127.0.0.1";

    private final CertifiedKey certificate = CertifiedKey.selfSigned(List.of(HOST), Instant.now(), Duration.ofDays(1));
    private final CompletableFuture<List<String>> warnedOnceHandled = new CompletableFuture<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @Test
    void aWatchThatBeginsWhileTheServerClosesIsNoFault() throws Exception {
        try (RunningCluster running =
                        Startup.run(new Sandbox.Settings(null, 0, null, 0, warnings::add), Clock.systemUTC());
                TlsServer server = TlsServer.start(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        () -> certificate,
                        closingAtARequest(new ApiServer(running, "token", warnings::add)))) {
            URI watch = URI.create("https://" + HOST + ":" + server.port() + CONFIG_MAPS + "?watch=1&timeoutSeconds=9");
            var unused = HttpClient.newBuilder()
                    .sslContext(certificate.trustingContext())
                    .build()
                    .sendAsync(
                            HttpRequest.newBuilder(watch)
                                    .header("Authorization", "Bearer token")
                                    .build(),
                            HttpResponse.BodyHandlers.discarding());

            assertThat(warnedOnceHandled.get(3, TimeUnit.MINUTES)).isEmpty();
        }
    }

    private Endpoint closingAtARequest(ApiServer api) {
        return new Endpoint() {
            @Override
            public void handle(Exchange exchange) {
                api.close();
                try {
                    api.handle(exchange);
                } finally {
                    warnedOnceHandled.complete(List.copyOf(warnings));
                }
            }

            @Override
            public void refuse(Exchange exchange, int status, String message) {
                api.refuse(exchange, status, message);
            }
        };
    }
}
