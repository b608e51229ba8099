package dev.berth.sources.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The line on which a value was written, and those of its parts. It sits beside the tree, whose subtrees are shared. */
public final class Lines {
    public static final Lines UNKNOWN = new Lines("", 0);

    private final String key;
    private int line;
    private List<Lines> parts = List.of();

    Lines(String key, int line) {
        this.key = key;
        this.line = line;
    }

    /** From 1; 0 if unknown. */
    public int line() {
        return line;
    }

    /** The field's lines, or only this value's own line where they were not kept. */
    public Lines field(String name) {
        for (int i = parts.size() - 1; i >= 0; i--) {
            if (parts.get(i).key.equals(name)) {
                return parts.get(i);
            }
        }
        return withoutParts();
    }

    public boolean repeats(String name) {
        return parts.stream().filter(part -> part.key.equals(name)).count() > 1;
    }

    public Lines item(int index) {
        return index < parts.size() ? parts.get(index) : withoutParts();
    }

    Lines add(String name, int partLine) {
        if (parts.isEmpty()) {
            parts = new ArrayList<>(4);
        }
        Lines part = new Lines(name, partLine);
        parts.add(part);
        return part;
    }

    /** For a text from which lines were taken out: moves what stands on that line or below. */
    void moveDown(int from, int count) {
        line += line < from ? 0 : count;
        parts.forEach(part -> part.moveDown(from, count));
    }

    void prepend(List<Lines> items) {
        parts = Stream.concat(items.stream(), parts.stream()).collect(Collectors.toCollection(ArrayList::new));
    }

    private Lines withoutParts() {
        return parts.isEmpty() ? this : new Lines(key, line);
    }
}
