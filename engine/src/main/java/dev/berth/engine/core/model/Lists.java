package dev.berth.engine.core.model;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The operations on lists that the JDK lacks. */
public final class Lists {
    private Lists() {}

    /** The first item that passes the test; null if none does. */
    public static <T> @Nullable T find(Iterable<T> items, Predicate<? super T> test) {
        for (T item : items) {
            if (test.test(item)) {
                return item;
            }
        }
        return null;
    }

    /** For what is asked of every pod: on a short list, a stream costs several times the test. */
    public static <T> boolean any(Iterable<T> items, Predicate<? super T> test) {
        return find(items, test) != null;
    }

    /** The items that pass the test, for the same uses as {@link #any}. */
    public static <T> List<T> filter(List<T> items, Predicate<? super T> test) {
        List<T> passing = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            if (test.test(items.get(i))) {
                passing.add(items.get(i));
            }
        }
        return Collections.unmodifiableList(passing);
    }

    /** Asks each item in turn, until one gives something other than null. */
    public static <T, R> @Nullable R firstAnswer(Iterable<T> items, Function<? super T, @Nullable R> question) {
        for (T item : items) {
            R answer = question.apply(item);
            if (answer != null) {
                return answer;
            }
        }
        return null;
    }

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        List<T> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return Collections.unmodifiableList(both);
    }

    public static <T> List<T> plus(Collection<? extends T> items, T last) {
        return concat(items, List.of(last));
    }

    public static <T> List<T> ofType(Collection<?> items, Class<T> type) {
        return items.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** The groups stand in the order of their first items. */
    public static <T, K> Map<K, List<T>> groupBy(Collection<T> items, Function<? super T, K> key) {
        return items.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    /** The positions of the items that pass the test. */
    public static <T> BitSet where(List<T> items, Predicate<? super T> test) {
        BitSet passing = new BitSet();
        for (int i = 0; i < items.size(); i++) {
            passing.set(i, test.test(items.get(i)));
        }
        return passing;
    }

    /** A view, which copies nothing. */
    public static <T> List<T> reversed(List<T> items) {
        int size = items.size();
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return items.get(size - 1 - index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
