package dev.berth.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.HttpResponseException;
import org.eclipse.jetty.client.InputStreamResponseListener;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Socks5;
import org.eclipse.jetty.client.Socks5Proxy;
import org.eclipse.jetty.client.StringRequestContent;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;

/** Sends requests to one server, each once. It follows no redirect, and its threads are daemons. */
public final class TlsClient implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(30);
    private static final int MOST_CONNECTIONS = 256;
    private static final int LONGEST_HEADERS = 256 << 10;

    /** A request. Its target is the path, after the server's own, and the query. */
    public record Call(String method, String target, List<Map.Entry<String, String>> headers, String body) {}

    public interface Reader<T> {
        /** Reads an answer. A header that is absent is empty. */
        T read(int status, UnaryOperator<String> headers, InputStream body) throws IOException;
    }

    /** No whole answer came. The message is for a user, and holds nothing of the request. */
    public static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        private final boolean passing;

        private Failure(String message, boolean passing) {
            super(message);
            this.passing = passing;
        }

        /** A connection that broke may work the next time, unlike one that timed out or could not be made. */
        public boolean isPassing() {
            return passing;
        }
    }

    static {
        // Jetty would otherwise start JMX to ask for the size of a reference, which only pads its queues.
        System.setProperty("org.eclipse.jetty.util.referencesPerCacheLine", "16");
    }

    private final HttpClient jetty;
    private final Url server;
    private final String via;

    /** Throws {@link IllegalArgumentException} if {@code trust} cannot be used. */
    public TlsClient(Url server, @Nullable Url proxy, Trust trust, @Nullable CertifiedKey own, boolean gzip) {
        // The JDK's TLS takes as long to start as Jetty does, so the two start side by side.
        CompletableFuture<SSLContext> context =
                CompletableFuture.supplyAsync(() -> trust.context(own), task -> new Thread(task, "berth-tls").start());
        this.jetty = new HttpClient();
        this.server = server;
        this.via = proxy == null ? "" : " through the proxy " + proxy;
        QueuedThreadPool threads = new QueuedThreadPool();
        threads.setDaemon(true);
        jetty.setExecutor(threads);
        jetty.setScheduler(new ScheduledExecutorScheduler("berth-client-timer", true));
        try {
            jetty.setSslContextFactory(tls(trust, context.join()));
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
        }
        jetty.setConnectTimeout(CONNECT_TIMEOUT.toMillis());
        jetty.setMaxRequestHeadersSize(LONGEST_HEADERS);
        jetty.setHttpCookieStore(new HttpCookieStore.Empty());
        jetty.setUserAgentField(null);
        // Each watch holds a connection.
        jetty.setMaxConnectionsPerDestination(MOST_CONNECTIONS);
        if (proxy != null) {
            use(proxy);
        }
        LifeCycle.start(jetty);
        // They would follow redirects, and take a 401 without a challenge for a fault.
        jetty.getProtocolHandlers().clear();
        if (!gzip) {
            jetty.getContentDecoderFactories().clear();
        }
    }

    /** The timeout is for the whole exchange, with the reading of the body. */
    public <T> T send(Call call, Duration timeout, Reader<T> reader) throws Failure, InterruptedException {
        Request request = jetty.newRequest(server.host(), server.port())
                .scheme(server.scheme())
                .method(call.method())
                .path(server.path() + call.target())
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .idleTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .headers(fields -> call.headers().forEach(header -> fields.add(header.getKey(), bytes(header))))
                .body(call.body().isEmpty() ? null : new StringRequestContent(call.body()));
        InputStreamResponseListener listener = new InputStreamResponseListener();
        request.send(listener);
        try (InputStream body = listener.getInputStream()) {
            Response response = listener.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return reader.read(
                    response.getStatus(),
                    name -> Objects.requireNonNullElse(response.getHeaders().get(name), ""),
                    body);
        } catch (IOException | ExecutionException | TimeoutException e) {
            if (e.getClass() == InterruptedIOException.class) {
                // The body's stream has cleared the thread's flag.
                throw new InterruptedException();
            }
            throw failure(e);
        }
    }

    /** Jetty writes each character as one byte. */
    private static String bytes(Map.Entry<String, String> header) {
        return new String(header.getValue().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    private void use(Url proxy) {
        Origin.Address address = new Origin.Address(proxy.host(), proxy.port());
        if (proxy.isSocks()) {
            Socks5Proxy socks = new Socks5Proxy(address, false);
            if (proxy.hasLogin()) {
                socks.putAuthenticationFactory(new Socks5.UsernamePasswordAuthenticationFactory(
                        proxy.user(), proxy.password(), StandardCharsets.UTF_8));
            }
            jetty.getProxyConfiguration().addProxy(socks);
            return;
        }
        jetty.getProxyConfiguration().addProxy(new HttpProxy(address, proxy.isTls()));
        jetty.getRequestListeners().addBeginListener(request -> {
            // What goes through a tunnel reaches the server as it is, and must not hold the proxy's login.
            if (proxy.hasLogin() && (HttpMethod.CONNECT.is(request.getMethod()) || !server.isTls())) {
                request.headers(fields ->
                        fields.put(HttpHeader.PROXY_AUTHORIZATION, Url.basicLogin(proxy.user(), proxy.password())));
            }
        });
    }

    /** As in kubectl, an HTTPS proxy is held to the same trust as the server. */
    private static SslContextFactory.Client tls(Trust trust, SSLContext context) {
        SslContextFactory.Client tls = new SslContextFactory.Client() {
            @Override
            public SSLEngine newSSLEngine(String host, int port) {
                return super.newSSLEngine(trust.serverName().isEmpty() ? host : trust.serverName(), port);
            }
        };
        // The JDK would not send a name without a dot, such as "kubernetes".
        if (trust.serverName().matches("[\\w-]+")) {
            SNIHostName name = new SNIHostName(trust.serverName().getBytes(StandardCharsets.US_ASCII));
            tls.setSNIProvider((engine, names) -> List.of(name));
        }
        tls.setSslContext(context);
        return tls;
    }

    /** Jetty's own messages are dumps of its state. */
    private Failure failure(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TimeoutException || cause instanceof SocketTimeoutException) {
                return new Failure("no answer in time" + via, false);
            }
            if (cause instanceof ConnectException) {
                return new Failure("no connection could be made" + via, false);
            }
            if (cause instanceof UnknownHostException) {
                return new Failure("no connection could be made" + via + ": the host is unknown", false);
            }
            if (cause instanceof SSLException) {
                return new Failure("TLS failed" + via + ": " + root(cause).getMessage(), false);
            }
            if (cause instanceof HttpResponseException refusal
                    && HttpMethod.CONNECT.is(refusal.getResponse().getRequest().getMethod())) {
                return new Failure(
                        "no tunnel" + via + ": HTTP " + refusal.getResponse().getStatus(), false);
            }
        }
        String detail = String.valueOf(root(failure).getMessage());
        return detail.matches(".*SOCKS?5.*")
                ? new Failure("no tunnel" + via + ": " + detail, false)
                : new Failure("the connection" + via + " broke off", true);
    }

    private static Throwable root(Throwable failure) {
        return failure.getCause() == null ? failure : root(failure.getCause());
    }

    @Override
    public void close() {
        LifeCycle.stop(jetty);
    }
}
