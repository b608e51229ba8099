package dev.berth.engine.core.json;

import java.util.Arrays;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Builds trees from a parser's tokens, and shares equal subtrees as it goes. It remembers recent values in tables of a
 * fixed size: replicas follow each other in a dump, and a value seen once then costs nothing. For one thread.
 */
public final class TreeBuilder {
    /** Small enough for the tables to stay in the processor's cache. */
    private static final int SLOT_BITS = 13;

    /** The keys of an object as written, and where each one's value goes once they are sorted. */
    private static final class Shape {
        final String[] written;
        final String[] sorted;
        final int[] places;
        final int hash;
        final int keyBits;

        Shape(String[] written) {
            this.written = written;
            sorted = new TreeSet<>(Arrays.asList(written)).toArray(new String[0]);
            Arrays.setAll(sorted, i -> sorted[i].intern());
            hash = Arrays.hashCode(sorted);
            keyBits = JsonObject.bitsOf(sorted);
            places = new int[written.length];
            for (int i = 0; i < written.length; i++) {
                places[i] = Arrays.binarySearch(sorted, written[i]);
            }
        }
    }

    private final @Nullable JsonString[] strings = new JsonString[1 << SLOT_BITS];
    private final @Nullable JsonNumber[] numbers = new JsonNumber[1 << SLOT_BITS];
    private final @Nullable JsonContainer[] containers = new JsonContainer[1 << SLOT_BITS];
    private final @Nullable Shape[] shapes = new Shape[1 << SLOT_BITS];

    // Most lookups miss, and a hash in a small array says so without a visit to the value in main memory.
    private final int[] stringHashes = new int[1 << SLOT_BITS];
    private final int[] containerHashes = new int[1 << SLOT_BITS];

    private String[] keys = new String[64];
    private Json[] values = new Json[64];
    private Json[] ordered = new Json[64];
    private int size;

    /** Starts an object or an array; the result goes to {@link #endObject} or {@link #endArray}. */
    public int begin() {
        return size;
    }

    /** How many values the open object or array has so far. */
    public int countSince(int begin) {
        return size - begin;
    }

    public void add(Json item) {
        add("", item);
    }

    /** A repeated key takes its last value, as in kubectl. */
    public void add(String key, Json value) {
        if (size == values.length) {
            keys = Arrays.copyOf(keys, size * 2);
            values = Arrays.copyOf(values, size * 2);
        }
        keys[size] = key;
        values[size++] = value;
    }

    public JsonObject endObject(int begin) {
        if (begin == size) {
            return JsonObject.EMPTY;
        }
        Shape shape = shape(begin);
        int count = shape.sorted.length;
        if (count > ordered.length) {
            ordered = new Json[count];
        }
        for (int i = begin; i < size; i++) {
            ordered[shape.places[i - begin]] = values[i];
        }
        size = begin;
        int hash = 31 * shape.hash + JsonContainer.hashOf(ordered, 0, count);
        int slot = slot(hash);
        if (containerHashes[slot] == hash
                && containers[slot] instanceof JsonObject known
                && known.hasKeys(shape.sorted)
                && holdsOrdered(known)) {
            return known;
        }
        JsonObject built = new JsonObject(shape.sorted, JsonContainer.copyOf(ordered, 0, count), shape.keyBits, hash);
        containers[slot] = built;
        containerHashes[slot] = hash;
        return built;
    }

    public JsonArray endArray(int begin) {
        if (begin == size) {
            return JsonArray.EMPTY;
        }
        int end = size;
        size = begin;
        int hash = JsonContainer.hashOf(values, begin, end);
        int slot = slot(hash);
        if (containerHashes[slot] == hash && containers[slot] instanceof JsonArray known && holds(known, begin, end)) {
            return known;
        }
        JsonArray built = new JsonArray(JsonContainer.copyOf(values, begin, end - begin), hash);
        containers[slot] = built;
        containerHashes[slot] = hash;
        return built;
    }

    public JsonString string(String text) {
        int hash = text.hashCode();
        int slot = slot(hash);
        JsonString known = strings[slot];
        if (known == null || stringHashes[slot] != hash || !known.value().equals(text)) {
            known = new JsonString(text);
            stringHashes[slot] = hash;
            strings[slot] = known;
        }
        return known;
    }

    /** Makes no string for text that was seen lately. */
    public JsonString string(char[] text, int offset, int length) {
        int hash = 0;
        for (int i = 0; i < length; i++) {
            hash = 31 * hash + text[offset + i];
        }
        int slot = slot(hash);
        JsonString known = strings[slot];
        if (known == null || stringHashes[slot] != hash || !spells(known.value(), text, offset, length)) {
            stringHashes[slot] = hash;
            known = new JsonString(new String(text, offset, length));
            strings[slot] = known;
        }
        return known;
    }

    private static boolean spells(String known, char[] text, int offset, int length) {
        if (known.length() != length) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (known.charAt(i) != text[offset + i]) {
                return false;
            }
        }
        return true;
    }

    public JsonNumber number(long value) {
        int slot = slot(Long.hashCode(value));
        JsonNumber known = numbers[slot];
        if (known == null || known.longValue() != value) {
            known = JsonNumber.of(value);
            numbers[slot] = known;
        }
        return known;
    }

    private Shape shape(int begin) {
        int hash = 0;
        for (int i = begin; i < size; i++) {
            hash = 31 * hash + keys[i].hashCode();
        }
        int slot = slot(hash);
        Shape known = shapes[slot];
        if (known == null || !hasKeys(known.written, begin)) {
            known = new Shape(Arrays.copyOfRange(keys, begin, size));
            shapes[slot] = known;
        }
        return known;
    }

    @SuppressWarnings("ReferenceEquality") // A parser mostly gives one instance of a key.
    private boolean hasKeys(String[] written, int begin) {
        if (written.length != size - begin) {
            return false;
        }
        for (int i = 0; i < written.length; i++) {
            if (written[i] != keys[begin + i] && !written[i].equals(keys[begin + i])) {
                return false;
            }
        }
        return true;
    }

    // Children were shared before their parent, so identity stands for equality.
    private boolean holdsOrdered(JsonObject object) {
        for (int i = 0; i < object.size(); i++) {
            if (object.valueAt(i) != ordered[i]) {
                return false;
            }
        }
        return true;
    }

    private boolean holds(JsonArray array, int begin, int end) {
        if (array.size() != end - begin) {
            return false;
        }
        for (int i = begin; i < end; i++) {
            if (array.get(i - begin) != values[i]) {
                return false;
            }
        }
        return true;
    }

    private static int slot(int hash) {
        return (hash * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    }
}
