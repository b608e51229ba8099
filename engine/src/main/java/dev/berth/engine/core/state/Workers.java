package dev.berth.engine.core.state;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs the independent parts of a large job. The engine starts no threads, so a caller that has some lends them. */
public interface Workers {
    /** Does each part at once, on the calling thread. */
    Workers ONE = new Workers() {
        @Override
        public int count() {
            return 1;
        }

        @Override
        public <T> Supplier<T> start(Supplier<T> part) {
            T result = part.get();
            return () -> result;
        }
    };

    int count();

    /** The supplier waits for the part's result, and throws what the part threw. */
    <T> Supplier<T> start(Supplier<T> part);

    /** The results in the order of the items, each of which goes to whichever worker is free. */
    default <S, R> List<R> map(List<S> items, Function<S, R> work) {
        return mapWith(items, () -> work);
    }

    /** The same, where each worker has a function of its own, which may so keep what it learns. */
    @SuppressWarnings("unchecked") // Each place is filled by such a function.
    default <S, R> List<R> mapWith(List<S> items, Supplier<Function<S, R>> worker) {
        Object[] results = new Object[items.size()];
        // Neighbours have much in common, so many items are handed out in runs.
        int run = 1 + results.length / 2048;
        AtomicInteger next = new AtomicInteger();
        List<Supplier<Boolean>> parts = new ArrayList<>();
        for (int i = 0; i < Math.min(count(), results.length); i++) {
            Function<S, R> work = worker.get();
            parts.add(start(() -> {
                for (int from = next.getAndAdd(run); from < results.length; from = next.getAndAdd(run)) {
                    for (int at = from; at < Math.min(from + run, results.length); at++) {
                        results[at] = work.apply(items.get(at));
                    }
                }
                return true;
            }));
        }
        for (Supplier<Boolean> part : parts) {
            var unused = part.get();
        }
        return (List<R>) List.of(results);
    }
}
