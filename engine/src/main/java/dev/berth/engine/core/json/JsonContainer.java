package dev.berth.engine.core.json;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What objects and arrays share: the typed views that have been derived from them, one for each parser. */
public abstract sealed class JsonContainer implements Json permits JsonObject, JsonArray {
    private record Memo(
            Object parser, Object view, @Nullable Memo earlier) {}

    // A race only repeats the parse, and a record's final fields are published safely.
    private @Nullable Memo memo;

    @SuppressWarnings("unchecked") // A memo's view came from that memo's parser.
    final <S, T> T memoized(S self, Function<S, T> parser) {
        for (Memo known = memo; known != null; known = known.earlier) {
            if (known.parser == parser) {
                return (T) known.view;
            }
        }
        T view = parser.apply(self);
        memo = new Memo(parser, view, memo);
        return view;
    }

    /** The same in every run, which an enum's own hash is not. */
    static int hashOf(Json[] values, int from, int to) {
        int hash = 1;
        for (int i = from; i < to; i++) {
            hash = hash * 0x01000193 + hashOf(values[i]);
        }
        return hash;
    }

    private static int hashOf(Json value) {
        if (value instanceof JsonString text) {
            return text.value().hashCode();
        }
        return value instanceof Enum<?> constant ? constant.name().length() : value.hashCode();
    }

    @Override
    public final String toString() {
        return JsonText.compact(this);
    }

    /** Not {@code Arrays.copyOf} or {@code clone}, which the quick compiler leaves as calls into the JVM. */
    static Json[] copyOf(Json[] values, int from, int length) {
        Json[] copy = new Json[length];
        System.arraycopy(values, from, copy, 0, Math.min(length, values.length - from));
        return copy;
    }
}
