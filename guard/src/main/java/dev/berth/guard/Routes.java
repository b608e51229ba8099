package dev.berth.guard;

import dev.berth.engine.framework.finding.Words;
import dev.berth.http.Endpoint;
import dev.berth.http.Exchange;
import dev.berth.sources.live.Mirror;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;

/** Reviews, probes and metrics share one port. */
record Routes(Reviewer reviewer, Mirror mirror, Metrics metrics, BooleanSupplier started) implements Endpoint {
    static final String REVIEW_PATH = "/validate";

    /** A review holds an object twice, and the API server takes one of up to 3 MiB. */
    static final int LONGEST_REVIEW = 7 << 20;

    private static final int OK = 200;
    private static final int BAD_REQUEST = 400;
    private static final int NOT_FOUND = 404;
    private static final int METHOD_NOT_ALLOWED = 405;
    private static final int UNAVAILABLE = 503;

    @Override
    public void handle(Exchange exchange) {
        switch (exchange.path()) {
            case REVIEW_PATH -> review(exchange);
            case "/healthz" -> refuse(exchange, OK, "ok");
            case "/readyz" -> readiness(exchange);
            case "/metrics" -> {
                metrics.mirrorAge.set(mirror.age().toMillis() / 1000.0);
                exchange.reply(OK, Metrics.CONTENT_TYPE, metrics.text());
            }
            default ->
                refuse(exchange, NOT_FOUND, "berth guard serves " + REVIEW_PATH + ", /healthz, /readyz and /metrics");
        }
    }

    private void readiness(Exchange exchange) {
        Mirror.State state = mirror.state();
        if (state != Mirror.State.FRESH) {
            refuse(exchange, UNAVAILABLE, "the mirror is " + Words.id(state));
        } else {
            refuse(exchange, started.getAsBoolean() ? OK : UNAVAILABLE, started.getAsBoolean() ? "ok" : "starting");
        }
    }

    private void review(Exchange exchange) {
        if (!exchange.method().equals("POST")) {
            exchange.addHeader("Allow", "POST");
            refuse(exchange, METHOD_NOT_ALLOWED, "a review is a POST");
            return;
        }
        WriteRequest request;
        try {
            request = WriteRequest.parse(exchange.body(LONGEST_REVIEW));
        } catch (IllegalArgumentException malformed) {
            refuse(exchange, BAD_REQUEST, String.valueOf(malformed.getMessage()));
            return;
        }
        exchange.reply(
                OK,
                "application/json",
                reviewer.review(request).toReview(request.uid()).toString().getBytes(StandardCharsets.UTF_8));
    }
}
