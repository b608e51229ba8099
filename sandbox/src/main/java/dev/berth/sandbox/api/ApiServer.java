package dev.berth.sandbox.api;

import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.http.Endpoint;
import dev.berth.http.Exchange;
import dev.berth.http.RefusedRequest;
import dev.berth.sandbox.catalog.Catalog;
import dev.berth.sandbox.run.RunningCluster;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Authenticates each request, routes it, and answers every failure with a {@code Status}. */
public final class ApiServer implements Endpoint, AutoCloseable {
    private final byte[] authorization;
    private final RunningCluster running;
    private final Consumer<String> warnings;
    private final Lists lists = new Lists();
    private final Watches watches;
    private final Writes writes;
    private volatile Catalog catalog = Catalog.BUILT_IN;
    private volatile boolean closed;

    public ApiServer(RunningCluster running, String token, Consumer<String> warnings) {
        this.authorization = ("Bearer " + token).getBytes(StandardCharsets.UTF_8);
        this.running = running;
        this.warnings = warnings;
        this.watches = new Watches(running);
        this.writes = new Writes(running);
    }

    @Override
    public void handle(Exchange exchange) {
        try {
            if (!MessageDigest.isEqual(
                    authorization, exchange.header("Authorization").getBytes(StandardCharsets.UTF_8))) {
                throw new ApiException(401, "Unauthorized", "Unauthorized");
            }
            route(exchange);
        } catch (ApiException refused) {
            Replies.json(exchange, refused.code(), refused.toStatus());
        } catch (InvalidValueException malformed) {
            refuse(exchange, 400, String.valueOf(malformed.getMessage()));
        } catch (RefusedRequest unreadable) {
            throw unreadable;
        } catch (RuntimeException | StackOverflowError fault) {
            // Closing takes the timers and connections from requests that are under way, which is no fault.
            if (!closed) {
                warnings.accept(exchange.method() + " " + exchange.path() + " failed: " + fault);
            }
            refuse(exchange, 500, "Internal error occurred: " + fault);
        }
    }

    @Override
    public void refuse(Exchange exchange, int status, String message) {
        String reason =
                Map.of(413, "RequestEntityTooLarge", 500, "InternalError").getOrDefault(status, "BadRequest");
        Replies.json(exchange, status, new ApiException(status, reason, message).toStatus());
    }

    /** Call this before the server that it answers for is stopped. */
    @Override
    public void close() {
        closed = true;
        watches.close();
    }

    private void route(Exchange exchange) {
        List<String> path = Arrays.stream(exchange.path().split("/"))
                .filter(part -> !part.isEmpty())
                .toList();
        Catalog current = catalog.updatedFor(running.cluster());
        catalog = current;
        Target target = Target.parse(path, current);
        if (target != null) {
            Replies.date(exchange, running.now());
            serve(new Call(exchange, target, running.cluster().controlPlane()));
        } else if (!path.isEmpty() && path.get(0).equals("berth")) {
            Controls.serve(exchange, running);
        } else {
            Documents.serve(exchange, path, current);
        }
    }

    private void serve(Call call) {
        Target target = call.target();
        String verb = call.verb();
        Replies.warn(call.exchange(), target.served().deprecation());
        if (!target.subresource().isEmpty()) {
            new Subresources(running, writes, call).serve();
            return;
        }
        if (!target.served().resource().verbs().contains(verb)) {
            throw Replies.methodNotAllowed();
        }
        switch (verb) {
            case "get" ->
                call.reply(200, new Presentation(call).object(target.existing(running.cluster()), running.now()));
            case "list" -> call.reply(200, lists.page(call, running.cluster(), running.now()));
            case "watch" -> watches.start(call);
            case "create" -> create(call);
            case "update" -> writes.replace(call);
            case "patch" -> writes.patch(call);
            case "delete" -> Deletes.one(running, call);
            default -> Deletes.all(running, call);
        }
    }

    private void create(Call call) {
        if (call.target().served().kind().name().equals("Binding")
                && !call.target().served().isCustom()) {
            new Subresources(running, writes, call).bind();
        } else if (call.target().served().resource().verbs().size() == 1) {
            call.reply(201, Reviews.answer(call.object(), authorization));
        } else {
            writes.create(call);
        }
    }
}
