package dev.berth.sources.live;

import dev.berth.sources.wire.Protobuf;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * The pages of one list. A page begins with the token of the next, so that is asked for while this one still arrives,
 * and the server works while berth decodes.
 */
final class Pages implements AutoCloseable {
    private final ApiClient client;
    private final String path;
    private final String accept;
    private final Runnable begun;
    private final Map<String, Future<Reply>> ahead = new ConcurrentHashMap<>();
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private boolean isClosed;

    /** @param begun is run whenever a page begins to arrive */
    Pages(ApiClient client, String path, String accept, Runnable begun) {
        this.client = client;
        this.path = path;
        this.accept = accept;
        this.begun = begun;
    }

    /** The first page has an empty token. A page that was asked for in advance counts only if its token turns out to be the next. */
    Reply get(String token) throws InterruptedException {
        Future<Reply> pending = ahead.remove(token);
        return pending == null ? fetch(token) : result(pending);
    }

    static <T> T result(Future<T> pending) throws InterruptedException {
        try {
            return pending.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        }
    }

    private Reply fetch(String token) throws InterruptedException {
        return client.get(path + (token.isEmpty() ? "" : "&continue=" + Lister.encoded(token)), accept, this::onHead);
    }

    private synchronized void onHead(byte[] head) {
        String next = Protobuf.continueToken(head);
        if (!isClosed && !next.isEmpty() && seen.add(next)) {
            ahead.put(next, client.inAdvance(() -> fetch(next)));
        }
        begun.run();
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        ahead.values().forEach(pending -> pending.cancel(true));
    }
}
