package dev.berth.sources.live;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.plugins.Standard;
import dev.berth.http.CertifiedKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** An API server on loopback that lists nothing, except where a test has scripted its answers. */
final class MockApi implements AutoCloseable {
    static final Answer SILENCE = new Answer(0, "");

    /** Begins a reply, and never ends it. */
    static final Answer STALL = new Answer(200, "{");

    /** Hangs up before the length that it announced. */
    static final Answer CUT_OFF = new Answer(200, "{\"items\": []}");

    static final Answer HANG_UP = new Answer(-1, "");

    /** Keeps a watch open, and sends what {@link #emit} is given. */
    static final Answer FOLLOW = new Answer(200, "follow");

    private static final String GZIP = "\u001f\u008b";

    record Answer(int code, String body, String retryAfter) {
        Answer(int code, String body) {
            this(code, body, code == 429 ? "7" : "");
        }
    }

    final CertifiedKey key;
    final SSLContext tls;

    /** The certificates that clients presented. */
    final List<Certificate> certificates = new CopyOnWriteArrayList<>();

    /** Each header that was seen, as {@code name=value} with its name in lower case. */
    final Set<String> headers = ConcurrentHashMap.newKeySet();

    final List<String> requests = new CopyOnWriteArrayList<>();
    final Set<String> credentials = ConcurrentHashMap.newKeySet();

    private final Map<String, Deque<Answer>> scripts = new LinkedHashMap<>();
    private final Map<String, BlockingQueue<String>> events = new ConcurrentHashMap<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpsServer server;

    MockApi() throws IOException {
        this("127.0.0.1");
    }

    MockApi(String certifiedName) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        key = CertifiedKey.selfSigned(List.of(certifiedName), Instant.now(), Duration.ofDays(1));
        tls = servingContext(key);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = tls.getDefaultSSLParameters();
                parameters.setWantClientAuth(true);
                connection.setSSLParameters(parameters);
            }
        });
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    private static SSLContext servingContext(CertifiedKey key) throws IOException {
        try {
            byte[] pkcs8 = Base64.getMimeDecoder().decode(key.keyPem().replaceAll("-----[A-Z ]+-----", ""));
            char[] password = "unused".toCharArray();
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry(
                    "server",
                    KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(pkcs8)),
                    password,
                    new Certificate[] {key.certificate()});
            KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), SslContextFactory.TRUST_ALL_CERTS, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** Writes a kubeconfig for this server. Of the cluster's fields, a later one replaces an earlier. */
    String kubeconfig(Path folder, String clusterFields, String user) throws IOException {
        Files.writeString(folder.resolve("ca.crt"), key.certificatePem());
        return Files.writeString(folder.resolve("config"), """
                apiVersion: v1
                kind: Config
                current-context: main
                contexts: [{name: main, context: {cluster: mock, user: me, namespace: shop}}]
                clusters: [{name: mock, cluster: {server: "%s", certificate-authority: ca.crt, %s}}]
                users: [{name: me, user: %s}]
                """.formatted(url(), clusterFields, user))
                .toString();
    }

    static Connection connection(String kubeconfig, String context, Duration timeout, Map<String, String> environment) {
        return new Connection(kubeconfig, context, JsonObject.EMPTY, timeout, environment, false);
    }

    static Answer page(String token, KubeObject... objects) {
        List<JsonObject> items = Stream.of(objects)
                .map(object -> object.json().without("kind").without("apiVersion"))
                .toList();
        return new Answer(
                200,
                JsonObject.of("metadata", JsonObject.of("continue", token), "items", items)
                        .toString());
    }

    /** What {@code /apis} says of a server that has each of these, such as {@code apps/v1}. */
    static Answer groups(String... apiVersions) {
        return new Answer(
                200,
                JsonObject.of(
                                "groups",
                                Stream.of(apiVersions)
                                        .map(each -> JsonObject.of(
                                                "name",
                                                each.substring(0, each.indexOf('/')),
                                                "versions",
                                                List.of(JsonObject.of("groupVersion", each))))
                                        .toList())
                        .toString());
    }

    /** For an answer of one byte a character. */
    static Answer compressed(Answer plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(plain.body().getBytes(StandardCharsets.ISO_8859_1));
        }
        return new Answer(plain.code(), packed.toString(StandardCharsets.ISO_8859_1));
    }

    static Answer status(int code) {
        return new Answer(code, "{\"kind\": \"Status\", \"message\": \"no\"}");
    }

    /** The answers for the paths that match, in turn; the last one stays. An earlier script wins. A watch's path ends in {@code ?watch}. */
    synchronized MockApi on(String pathPattern, Answer... answers) {
        scripts.put(pathPattern, new ArrayDeque<>(List.of(answers)));
        return this;
    }

    void emit(String path, String type, KubeObject object) {
        eventsOf(path).add(JsonObject.of("type", type, "object", object.json()) + "\n");
    }

    private BlockingQueue<String> eventsOf(String path) {
        return events.computeIfAbsent(path, unused -> new LinkedBlockingQueue<>());
    }

    String url() {
        return "https://127.0.0.1:" + port();
    }

    int port() {
        return server.getAddress().getPort();
    }

    private synchronized Answer answer(String path) {
        for (Map.Entry<String, Deque<Answer>> script : scripts.entrySet()) {
            if (path.matches(script.getKey())) {
                return script.getValue().size() > 1
                        ? script.getValue().remove()
                        : script.getValue().element();
            }
        }
        if (path.endsWith("?watch")) {
            return FOLLOW;
        }
        if (path.equals("/apis")) {
            return groups();
        }
        if (path.equals("/version")) {
            return new Answer(200, "{\"gitVersion\": \"v1.34.3\"}");
        }
        return Standard.CONTROL_PLANE.kinds().stream()
                        .filter(kind ->
                                !KindSpec.in(Standard.CONTROL_PLANE, kind).isInAnyVersion())
                        .anyMatch(kind -> path.endsWith("/" + kind.plural()))
                ? page("")
                : status(404);
    }

    private void handle(HttpExchange exchange) throws IOException {
        requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
        credentials.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
        exchange.getRequestHeaders()
                .forEach((name, values) ->
                        values.forEach(value -> headers.add(name.toLowerCase(Locale.ROOT) + "=" + value)));
        try {
            certificates.add(((HttpsExchange) exchange).getSSLSession().getPeerCertificates()[0]);
        } catch (SSLPeerUnverifiedException none) {
            // The client has no certificate.
        }
        String path = exchange.getRequestURI().getPath();
        Answer answer = answer(
                String.valueOf(exchange.getRequestURI().getQuery()).startsWith("watch") ? path + "?watch" : path);
        try (exchange) {
            if (answer.equals(SILENCE)) {
                closed.await();
                return;
            }
            if (answer.equals(HANG_UP)) {
                return;
            }
            if (!answer.retryAfter().isEmpty()) {
                exchange.getResponseHeaders().add("Retry-After", answer.retryAfter());
            }
            if (answer.body().startsWith(GZIP)) {
                exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            }
            exchange.sendResponseHeaders(answer.code(), answer.equals(CUT_OFF) ? 1000 : 0);
            while (answer.equals(FOLLOW)) {
                exchange.getResponseBody().flush();
                exchange.getResponseBody().write(eventsOf(path).take().getBytes(StandardCharsets.UTF_8));
            }
            exchange.getResponseBody()
                    .write(answer.body()
                            .getBytes(
                                    answer.body().startsWith("k8s\0")
                                                    || answer.body().startsWith(GZIP)
                                            ? StandardCharsets.ISO_8859_1
                                            : StandardCharsets.UTF_8));
            exchange.getResponseBody().flush();
            if (answer.equals(STALL)) {
                closed.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
        server.stop(0);
        threads.shutdownNow();
    }
}
