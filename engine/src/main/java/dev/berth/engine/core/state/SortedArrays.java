package dev.berth.engine.core.state;

import java.util.Arrays;
import java.util.function.ToIntFunction;

/** The search of a sorted array by a part of its items, and copies with one more item. */
final class SortedArrays {
    private SortedArrays() {}

    /** As {@link java.util.Arrays#binarySearch}; {@code order} compares an item with what is sought. */
    static <T> int search(T[] items, ToIntFunction<T> order) {
        int low = 0;
        int high = items.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int side = order.applyAsInt(items[middle]);
            if (side == 0) {
                return middle;
            }
            if (side < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }

    static int[] inserted(int[] numbers, int at, int number) {
        int[] longer = Arrays.copyOf(numbers, numbers.length + 1);
        System.arraycopy(numbers, at, longer, at + 1, numbers.length - at);
        longer[at] = number;
        return longer;
    }

    static long[] inserted(long[] numbers, int at, long number) {
        long[] longer = Arrays.copyOf(numbers, numbers.length + 1);
        System.arraycopy(numbers, at, longer, at + 1, numbers.length - at);
        longer[at] = number;
        return longer;
    }

    static <T> T[] inserted(T[] items, int at, T item) {
        T[] longer = Arrays.copyOf(items, items.length + 1);
        System.arraycopy(items, at, longer, at + 1, items.length - at);
        longer[at] = item;
        return longer;
    }
}
