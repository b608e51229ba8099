package dev.berth.sources.live;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.http.TlsClient;
import dev.berth.sources.wire.Protobuf;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends every request that berth makes of a cluster; any thread may call it. It waits when asked to, and tries a refused
 * request once more if the credential could be renewed. It tries a read again after a passing fault, but not a write,
 * which may have been made.
 */
public final class ApiClient implements AutoCloseable {
    static final String JSON = "application/json";
    static final Sleeper SLEEP = time -> Thread.sleep(time.toMillis());

    private static final int PAGES_IN_ADVANCE = 3;
    private static final int MOST_WAITS = 10;
    private static final int MOST_RETRIES = 2;
    private static final long LONGEST_WAIT_SECONDS = 30;
    private static final Duration ALL_WAITS = Duration.ofSeconds(MOST_WAITS * LONGEST_WAIT_SECONDS);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

    /** Tests record the waits instead of sitting them out. */
    interface Sleeper {
        void sleep(Duration time) throws InterruptedException;
    }

    /**
     * One request, and the time that it may take.
     *
     * @param body null for none
     * @param timeout for each answer
     * @param patience how long it may wait in all for a server that asks for time
     */
    public record Request(
            String method,
            String path,
            String contentType,
            @Nullable JsonObject body,
            Duration timeout,
            Duration patience,
            String accept) {
        public Request(
                String method,
                String path,
                String contentType,
                @Nullable JsonObject body,
                Duration timeout,
                Duration patience) {
            this(method, path, contentType, body, timeout, patience, JSON);
        }
    }

    private interface Success {
        JsonObject read(InputStream body) throws IOException;
    }

    /** @param asked how long the server wants to be left alone; null if it did not say */
    private record Outcome(Reply reply, @Nullable Duration asked, boolean passing) {}

    private final Kubeconfig config;
    private final Transport transport;
    private final Credentials credentials;
    private final Duration timeout;
    private final Sleeper sleeper;
    private final ThreadLocal<Decoder> decoders;
    private final ExecutorService advance = Executors.newFixedThreadPool(PAGES_IN_ADVANCE, ApiClient::daemon);
    private volatile String serverTime = "";

    ApiClient(Kubeconfig config, Connection connection, Sleeper sleeper, boolean keepsFieldSets) {
        this.config = config;
        this.decoders = ThreadLocal.withInitial(() -> new Decoder(keepsFieldSets));
        this.transport = new Transport(config, connection);
        this.credentials = new Credentials(config, connection.interactive());
        this.timeout = connection.timeout();
        this.sleeper = sleeper;
        // A bad key or a plug-in's prompt should come now, and not amid the progress of a read.
        transport.client(credentials.current());
    }

    /** Without its login. */
    String server() {
        return config.server().toString();
    }

    String namespace() {
        return config.namespace().isEmpty() ? "default" : config.namespace();
    }

    /** By the server's clock, which wrote the objects' times, where it sent one. */
    Instant now() {
        try {
            return ZonedDateTime.parse(serverTime, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
        } catch (DateTimeParseException absentOrMalformed) {
            return Instant.now();
        }
    }

    public Reply send(Request request) throws InterruptedException {
        return exchange(request, 0, decoders.get()::object);
    }

    Reply get(String path) throws InterruptedException {
        return get(path, JSON, head -> {});
    }

    /** Throws {@link Protobuf.Unknown} for an answer that only JSON can carry whole. {@code onHead} is given its first bytes. */
    Reply get(String path, String accept, Consumer<byte[]> onHead) throws InterruptedException {
        return exchange(
                new Request("GET", path, "", null, timeout, ALL_WAITS, accept),
                MOST_RETRIES,
                body -> decoders.get().object(body, onHead));
    }

    /** Few run at once, however long the lists are. */
    Future<Reply> inAdvance(Callable<Reply> read) {
        return advance.submit(read);
    }

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "berth-reader");
        thread.setDaemon(true);
        return thread;
    }

    /**
     * Passes on each line of a watch until the server ends it, which gives an OK reply.
     *
     * @param opened run once the server has accepted the request
     * @param longest after this time the connection counts as lost
     */
    Reply watch(String path, String accept, Duration longest, Runnable opened, Consumer<JsonObject> events)
            throws InterruptedException {
        return exchange(new Request("GET", path, "", null, longest, longest, accept), 0, body -> {
            opened.run();
            BufferedReader lines = new BufferedReader(new InputStreamReader(body, StandardCharsets.UTF_8));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                events.accept(decoders.get().object(new ByteArrayInputStream(line.getBytes(StandardCharsets.UTF_8))));
            }
            return JsonObject.EMPTY;
        });
    }

    private Reply exchange(Request request, int mostRetries, Success success) throws InterruptedException {
        int waits = 0;
        int retries = 0;
        boolean renewed = false;
        Duration patience = request.patience();
        while (true) {
            Credential credential = credentials.current();
            Outcome outcome = attempt(request, credential, success);
            Duration asked = outcome.asked();
            if (outcome.reply().code() == Reply.UNAUTHORIZED && !renewed && credentials.renew(credential)) {
                renewed = true;
            } else if (asked != null && waits++ < MOST_WAITS && !patience.isZero() && asked.compareTo(patience) <= 0) {
                patience = patience.minus(asked);
                sleeper.sleep(asked);
            } else if (asked == null && outcome.passing() && retries++ < mostRetries) {
                sleeper.sleep(RETRY_PAUSE.multipliedBy(retries));
            } else {
                return outcome.reply();
            }
        }
    }

    private Outcome attempt(Request request, Credential credential, Success success) throws InterruptedException {
        TlsClient.Call call = new TlsClient.Call(
                request.method(),
                request.path(),
                transport.headers(credential, request.contentType(), request.accept()),
                Objects.toString(request.body(), ""));
        try {
            return transport.client(credential).send(call, request.timeout(), (status, headers, body) -> {
                serverTime = headers.apply("Date");
                if (new Reply(status, JsonObject.EMPTY).isOk()) {
                    return new Outcome(new Reply(status, success.read(body)), null, false);
                }
                return new Outcome(
                        new Reply(status, refusal(body, credential)),
                        asked(status, headers.apply("Retry-After")),
                        status >= Reply.SERVER_ERROR);
            });
        } catch (TlsClient.Failure failure) {
            return new Outcome(Reply.failed(String.valueOf(failure.getMessage())), null, failure.isPassing());
        } catch (IllegalArgumentException notJson) {
            return new Outcome(Reply.failed("the answer is cut short, or is not Kubernetes' JSON"), null, true);
        }
    }

    private JsonObject refusal(InputStream body, Credential credential) throws IOException {
        try {
            JsonObject status = decoders.get().object(body);
            return status.with("message", transport.withoutSecrets(status.string("message"), credential));
        } catch (IllegalArgumentException notJson) {
            return JsonObject.EMPTY;
        }
    }

    private static @Nullable Duration asked(int status, String seconds) {
        boolean busy = status == Reply.TOO_MANY_REQUESTS;
        if (seconds.matches("\\d{1,9}") && (busy || status >= Reply.SERVER_ERROR)) {
            return Duration.ofSeconds(Math.min(LONGEST_WAIT_SECONDS, Long.parseLong(seconds)));
        }
        return busy ? RETRY_PAUSE : null;
    }

    @Override
    public void close() {
        advance.shutdownNow();
        transport.close();
    }
}
