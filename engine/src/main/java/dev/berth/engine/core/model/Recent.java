package dev.berth.engine.core.model;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function that remembers a few hundred of its latest results. Unlike a memo on the argument, it keeps nothing of a
 * value that is seen only once. For any thread: a race only repeats the work.
 */
public final class Recent<S, T> {
    private static final int SLOTS = 256;

    private record Result(Object argument, Object value) {}

    private final Function<S, T> function;
    private final @Nullable Result[] results = new Result[SLOTS];

    public Recent(Function<S, T> function) {
        this.function = function;
    }

    @SuppressWarnings("unchecked") // Each value came from the function.
    public T of(S argument) {
        int slot = argument.hashCode() & (SLOTS - 1);
        Result known = results[slot];
        if (known == null || !known.argument.equals(argument)) {
            known = new Result(argument, function.apply(argument));
            results[slot] = known;
        }
        return (T) known.value;
    }
}
