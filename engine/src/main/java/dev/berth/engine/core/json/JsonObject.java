package dev.berth.engine.core.json;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An object with its keys in sorted order. The typed getters read as Go does: a field that is absent, null or of
 * another type gives the type's zero value. Edits that change nothing give the same instance, which keeps it shared.
 */
public final class JsonObject extends JsonContainer {
    public static final JsonObject EMPTY = new JsonObject(new String[0], new Json[0]);
    private static final int LONGEST_SCAN = 32;

    private final String[] keys;
    private final Json[] values;

    /** Has the bit of every key, and perhaps more. Most lookups are for a field that is absent, and end here. */
    private final int keyBits;

    private int hash;

    /** Takes ownership of both arrays. The keys are sorted and distinct, and may be shared with other objects. */
    JsonObject(String[] keys, Json[] values, int keyBits, int hash) {
        this.keys = keys;
        this.values = values;
        this.keyBits = keyBits;
        this.hash = hash;
    }

    private JsonObject(String[] keys, Json[] values) {
        this(keys, values, bitsOf(keys), 0);
    }

    static int bitsOf(String[] keys) {
        int bits = 0;
        for (String key : keys) {
            bits |= 1 << key.hashCode();
        }
        return bits;
    }

    boolean hasKeys(String[] shared) {
        return keys == shared;
    }

    public boolean hasKeysOf(JsonObject other) {
        return Arrays.equals(keys, other.keys);
    }

    /** Cheap, and the same for objects that were read with the same keys. */
    public int hashOfKeys() {
        return (keyBits * 0x9E3779B9) >>> 16;
    }

    /** From alternating keys and values. Values are converted by {@link Json#of}; a null value leaves its key out. */
    public static JsonObject of(@Nullable Object... keysAndValues) {
        int stated = 0;
        for (int i = 1; i < keysAndValues.length; i += 2) {
            stated += keysAndValues[i] == null ? 0 : 1;
        }
        String[] keys = new String[stated];
        Json[] values = new Json[keys.length];
        int size = 0;
        for (int i = 0; i < keysAndValues.length; i += 2) {
            if (keysAndValues[i + 1] != null) {
                String key = (String) Objects.requireNonNull(keysAndValues[i]);
                int at = Arrays.binarySearch(keys, 0, size, key);
                if (at < 0) {
                    at = -at - 1;
                    System.arraycopy(keys, at, keys, at + 1, size - at);
                    System.arraycopy(values, at, values, at + 1, size++ - at);
                }
                keys[at] = key;
                values[at] = Json.of(keysAndValues[i + 1]);
            }
        }
        if (size < stated) {
            return new JsonObject(Arrays.copyOf(keys, size), Arrays.copyOf(values, size));
        }
        return size == 0 ? EMPTY : new JsonObject(keys, values);
    }

    public static JsonObject copyOf(Map<String, ? extends Json> fields) {
        String[] keys = fields.keySet().toArray(new String[0]);
        Arrays.sort(keys);
        Json[] values = new Json[keys.length];
        for (int i = 0; i < keys.length; i++) {
            values[i] = Objects.requireNonNull(fields.get(keys[i]));
        }
        return keys.length == 0 ? EMPTY : new JsonObject(keys, values);
    }

    public int size() {
        return keys.length;
    }

    public boolean isEmpty() {
        return keys.length == 0;
    }

    public String keyAt(int index) {
        return keys[index];
    }

    public Json valueAt(int index) {
        return values[index];
    }

    public List<String> keys() {
        return Collections.unmodifiableList(Arrays.asList(keys));
    }

    public void forEach(BiConsumer<String, Json> action) {
        for (int i = 0; i < keys.length; i++) {
            action.accept(keys[i], values[i]);
        }
    }

    /** The field as written: Java's null if absent, {@link JsonNull} if null. */
    public @Nullable Json get(String key) {
        int index = indexOf(key);
        return index < 0 ? null : values[index];
    }

    /** Negative if absent. Most keys are interned, so identity finds a field and length rules out the others. */
    @SuppressWarnings("ReferenceEquality")
    private int indexOf(String key) {
        if ((keyBits & (1 << key.hashCode())) == 0) {
            return -1;
        }
        if (keys.length > LONGEST_SCAN) {
            return Arrays.binarySearch(keys, key);
        }
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] == key) {
                return i;
            }
        }
        int length = key.length();
        for (int i = 0; i < keys.length; i++) {
            if (keys[i].length() == length && keys[i].equals(key)) {
                return i;
            }
        }
        return -1;
    }

    /** Whether the field is present and not null. */
    public boolean has(String key) {
        Json value = get(key);
        return value != null && value != JsonNull.NULL;
    }

    public String string(String key) {
        return get(key) instanceof JsonString text ? text.value() : "";
    }

    /** The field, or {@code fallback} if it is absent or empty. */
    public String string(String key, String fallback) {
        return get(key) instanceof JsonString text && !text.value().isEmpty() ? text.value() : fallback;
    }

    /** For the few fields where unset and {@code ""} differ. */
    public @Nullable String stringOrNull(String key) {
        return get(key) instanceof JsonString text ? text.value() : null;
    }

    public long number(String key, long fallback) {
        return get(key) instanceof JsonNumber number ? number.longValue() : fallback;
    }

    public int integer(String key, int fallback) {
        return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, number(key, fallback)));
    }

    public boolean bool(String key) {
        return get(key) == JsonBoolean.TRUE;
    }

    public boolean bool(String key, boolean fallback) {
        return get(key) instanceof JsonBoolean flag ? flag == JsonBoolean.TRUE : fallback;
    }

    public JsonObject object(String key) {
        return get(key) instanceof JsonObject object ? object : EMPTY;
    }

    public @Nullable JsonObject objectOrNull(String key) {
        return get(key) instanceof JsonObject object ? object : null;
    }

    /** The object at a path of keys, or an empty one. */
    public JsonObject at(String... path) {
        JsonObject found = this;
        for (String key : path) {
            found = found.object(key);
        }
        return found;
    }

    /** The value of any type at a path of keys; null if there is none. */
    public @Nullable Json find(List<String> path) {
        Json found = this;
        for (String key : path) {
            found = found instanceof JsonObject fields ? fields.get(key) : null;
        }
        return found;
    }

    public JsonArray array(String key) {
        return get(key) instanceof JsonArray array ? array : JsonArray.EMPTY;
    }

    public List<JsonObject> objects(String key) {
        return array(key).objects();
    }

    public List<String> strings(String key) {
        return array(key).strings();
    }

    /** Sets a field to a value that {@link Json#of} converts; Java's null removes the field. */
    public JsonObject with(String key, @Nullable Object value) {
        if (value == null) {
            return without(key);
        }
        Json json = Json.of(value);
        int index = indexOf(key);
        if (index < 0) {
            int at = -Arrays.binarySearch(keys, key) - 1;
            JsonObject longer = withTailMoved(at, at + 1, keyBits | (1 << key.hashCode()));
            longer.keys[at] = key;
            longer.values[at] = json;
            return longer;
        }
        if (values[index].equals(json)) {
            return this;
        }
        Json[] changed = copyOf(values, 0, values.length);
        changed[index] = json;
        return new JsonObject(keys, changed, keyBits, 0);
    }

    /** A copy whose fields from index {@code from} on start at {@code to}, which opens a gap or drops a field. */
    private JsonObject withTailMoved(int from, int to, int bits) {
        int size = size() - from + to;
        JsonObject copy = new JsonObject(new String[size], copyOf(values, 0, size), bits, 0);
        System.arraycopy(keys, 0, copy.keys, 0, Math.min(from, to));
        System.arraycopy(keys, from, copy.keys, to, size - to);
        System.arraycopy(values, from, copy.values, to, size - to);
        return copy;
    }

    /** Sets a field of the object in another field, as {@link #edit} would. */
    public JsonObject withIn(String outer, String key, @Nullable Object value) {
        return edit(outer, inner -> inner.with(key, value));
    }

    /** Sets a field, or removes it if the value is empty, as Go's {@code omitempty} does. */
    public JsonObject withNonEmpty(String key, Object value) {
        Json json = Json.of(value);
        boolean isEmpty = json.equals(EMPTY) || json.equals(JsonArray.EMPTY) || value.equals("");
        return with(key, isEmpty ? null : json);
    }

    /** Just these fields. */
    public JsonObject only(Collection<String> kept) {
        JsonObject part = EMPTY;
        for (String key : kept) {
            part = part.with(key, get(key));
        }
        return part;
    }

    public JsonObject withoutAll(Collection<String> dropped) {
        JsonObject rest = this;
        for (String key : dropped) {
            rest = rest.without(key);
        }
        return rest;
    }

    /** Sets a field unless it already has a value. */
    public JsonObject withDefault(String key, Object value) {
        return has(key) ? this : with(key, value);
    }

    /** This object's fields, overridden by those of {@code other}. */
    public JsonObject withAll(JsonObject other) {
        JsonObject merged = isEmpty() ? other : this;
        for (int i = 0; i < other.keys.length; i++) {
            merged = merged.with(other.keys[i], other.values[i]);
        }
        return merged;
    }

    public JsonObject without(String key) {
        int index = indexOf(key);
        return index < 0 ? this : withTailMoved(index + 1, index, keyBits);
    }

    /** Rewrites the object in a field. An absent field reads as empty, and stays absent if the result is empty. */
    public JsonObject edit(String key, UnaryOperator<JsonObject> edit) {
        JsonObject edited = edit.apply(object(key));
        return edited.isEmpty() && !has(key) ? this : with(key, edited);
    }

    /** The same, one level down. */
    public JsonObject editIn(String outer, String key, UnaryOperator<JsonObject> edit) {
        return edit(outer, inner -> inner.edit(key, edit));
    }

    /** The same at the end of a path, which may be empty. */
    public JsonObject editAt(List<String> path, UnaryOperator<JsonObject> edit) {
        return path.isEmpty()
                ? edit.apply(this)
                : edit(path.get(0), inner -> inner.editAt(path.subList(1, path.size()), edit));
    }

    /** Rewrites each object of the array in a field. */
    public JsonObject editEach(String key, UnaryOperator<JsonObject> edit) {
        return get(key) instanceof JsonArray array ? with(key, array.editEach(edit)) : this;
    }

    /**
     * Parses this subtree into a view, once. Equal subtrees are shared within a load, so a thousand replicas parse
     * their affinity one time. {@code parser} must be a constant, since it is the memo's key.
     */
    public <T> T derive(Function<JsonObject, T> parser) {
        return keys.length == 0 ? parser.apply(this) : memoized(this, parser);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof JsonObject object
                        && Arrays.equals(keys, object.keys)
                        && Arrays.equals(values, object.values));
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = 31 * Arrays.hashCode(keys) + hashOf(values, 0, values.length);
        }
        return hash;
    }

    /** With the text at the end of the list under that key, unless the list has it. */
    public JsonObject including(String list, String item) {
        return strings(list).contains(item) ? this : appending(list, item);
    }

    /** With an item, which {@link Json#of} converts, at the end of the list under that key. */
    public JsonObject appending(String list, Object item) {
        return with(list, array(list).plus(Json.of(item)));
    }

    /** Without those objects of a list that pass the test, and without the list if none is left. */
    public JsonObject removing(String list, Predicate<JsonObject> test) {
        return withNonEmpty(list, objects(list).stream().filter(test.negate()).toList());
    }
}
