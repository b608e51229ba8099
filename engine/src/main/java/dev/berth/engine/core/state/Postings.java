package dev.berth.engine.core.state;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Sorted sets of values by term. */
final class Postings<T, V extends Comparable<? super V>> {
    private final LayeredMap<T, SortedTree<V>> entries;

    private Postings(LayeredMap<T, SortedTree<V>> entries) {
        this.entries = entries;
    }

    /** Each list is distinct and ascending. */
    static <T, V extends Comparable<? super V>> Postings<T, V> of(Map<T, List<V>> all) {
        Map<T, SortedTree<V>> loaded = new HashMap<>(2 * all.size());
        all.forEach((term, values) -> loaded.put(term, SortedTree.of(values)));
        return new Postings<>(new LayeredMap<>(loaded));
    }

    SortedTree<V> get(T term) {
        SortedTree<V> values = entries.get(term);
        return values == null ? SortedTree.empty() : values;
    }

    Stream<T> terms() {
        return entries.keys();
    }

    Postings<T, V> plus(T term, V value) {
        return new Postings<>(entries.plus(term, get(term).plus(value)));
    }

    Postings<T, V> minus(T term, V value) {
        return with(term, get(term).minus(value));
    }

    Postings<T, V> without(T term, Set<V> values) {
        return with(
                term,
                SortedTree.of(get(term).stream()
                        .filter(value -> !values.contains(value))
                        .toList()));
    }

    private Postings<T, V> with(T term, SortedTree<V> rest) {
        return new Postings<>(rest.isEmpty() ? entries.minus(term) : entries.plus(term, rest));
    }

    /** Files the value under the terms {@code after} in place of those {@code before}. */
    Postings<T, V> moved(V value, List<? extends T> before, List<? extends T> after) {
        Postings<T, V> changed = this;
        for (int i = 0; i < before.size(); i++) {
            changed = after.contains(before.get(i)) ? changed : changed.minus(before.get(i), value);
        }
        for (int i = 0; i < after.size(); i++) {
            changed = before.contains(after.get(i)) ? changed : changed.plus(after.get(i), value);
        }
        return changed;
    }
}
