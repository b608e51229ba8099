package dev.berth.engine.core.state;

import java.util.AbstractSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSet;

/** Sets of values by term. */
final class Postings<T, V> {
    /** A term's values as they were loaded. They become a persistent set when they first change, which most never do. */
    private static final class Loaded<V> extends AbstractSet<V> {
        private final List<V> values;

        // Shared by all forks. A race only repeats the work.
        private volatile @Nullable PSet<V> persistent;

        Loaded(List<V> values) {
            this.values = List.copyOf(values);
        }

        @Override
        public Iterator<V> iterator() {
            return values.iterator();
        }

        @Override
        public int size() {
            return values.size();
        }

        PSet<V> persistent(PSet<V> none) {
            PSet<V> known = persistent;
            if (known == null) {
                known = none.plusAll(values);
                persistent = known;
            }
            return known;
        }
    }

    private final PSet<V> none;
    private final LayeredMap<T, Set<V>> entries;

    private Postings(PSet<V> none, LayeredMap<T, Set<V>> entries) {
        this.none = none;
        this.entries = entries;
    }

    /** The empty set decides the order in which a term's values come. Each list is distinct, and in that order. */
    static <T, V> Postings<T, V> of(PSet<V> none, Map<T, List<V>> all) {
        Map<T, Set<V>> loaded = new HashMap<>(2 * all.size());
        all.forEach((term, values) -> loaded.put(term, new Loaded<>(values)));
        return new Postings<>(none, new LayeredMap<>(loaded));
    }

    Set<V> get(T term) {
        return Objects.requireNonNullElse(entries.get(term), none);
    }

    Stream<T> terms() {
        return entries.keys();
    }

    /** Files the value under the terms {@code after} in place of those {@code before}. */
    Postings<T, V> moved(V value, List<? extends T> before, List<? extends T> after) {
        if ((before.isEmpty() && after.isEmpty()) || before.equals(after)) {
            return this;
        }
        LayeredMap<T, Set<V>> changed = entries;
        for (T term : before) {
            if (!after.contains(term)) {
                PSet<V> rest = valuesOf(changed, term).minus(value);
                changed = rest.isEmpty() ? changed.minus(term) : changed.plus(term, rest);
            }
        }
        for (T term : after) {
            if (!before.contains(term)) {
                changed = changed.plus(term, valuesOf(changed, term).plus(value));
            }
        }
        return new Postings<>(none, changed);
    }

    private PSet<V> valuesOf(LayeredMap<T, Set<V>> all, T term) {
        Set<V> values = Objects.requireNonNullElse(all.get(term), none);
        return values instanceof Loaded<V> loaded ? loaded.persistent(none) : (PSet<V>) values;
    }
}
