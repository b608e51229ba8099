package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.plugins.workloads.Numerals;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Completion indexes as a Job's status writes them, such as {@code 0,3-7}. Ranges are never expanded. */
final class IndexSet {
    private final NavigableMap<Integer, Integer> lastByFirst = new TreeMap<>();

    /** Reads the text, leaving out what is not a range of indexes below {@code bound}. */
    IndexSet(String text, int bound) {
        for (String range : text.split(",", -1)) {
            int dash = range.indexOf('-');
            long first = Numerals.parse(dash < 0 ? range : range.substring(0, dash), -1);
            long last = Math.min(bound - 1L, Numerals.parse(range.substring(dash + 1), -1));
            if (first >= 0 && first <= last) {
                lastByFirst.put((int) first, (int) last);
            }
        }
    }

    void add(int index) {
        if (contains(index)) {
            return;
        }
        Integer above = lastByFirst.remove(index + 1);
        Map.Entry<Integer, Integer> below = lastByFirst.floorEntry(index);
        lastByFirst.put(
                below != null && below.getValue() == index - 1 ? below.getKey() : index, above != null ? above : index);
    }

    boolean contains(int index) {
        return firstAbsentFrom(index) != index;
    }

    int firstAbsentFrom(int index) {
        Map.Entry<Integer, Integer> below = lastByFirst.floorEntry(index);
        return below != null && below.getValue() >= index ? below.getValue() + 1 : index;
    }

    int size() {
        return sharedWith(0, Integer.MAX_VALUE);
    }

    int sharedWith(IndexSet other) {
        return other.lastByFirst.entrySet().stream()
                .mapToInt(range -> sharedWith(range.getKey(), range.getValue()))
                .sum();
    }

    private int sharedWith(int first, int last) {
        return lastByFirst.entrySet().stream()
                .mapToInt(range -> Math.max(0, Math.min(last, range.getValue()) - Math.max(first, range.getKey()) + 1))
                .sum();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        lastByFirst.forEach((first, last) -> {
            String link = last - first == 1 ? "," : "-";
            text.add(first.equals(last) ? first.toString() : first + link + last);
        });
        return text.toString();
    }
}
