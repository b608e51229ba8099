package dev.berth.engine.core.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

public final class JsonArray extends JsonContainer implements Iterable<Json> {
    public static final JsonArray EMPTY = new JsonArray(new Json[0]);

    private final Json[] items;
    private int hash;

    /** Takes ownership of the array. */
    JsonArray(Json[] items) {
        this.items = items;
    }

    JsonArray(Json[] items, int hash) {
        this.items = items;
        this.hash = hash;
    }

    /** Each item is converted by {@link Json#of}. */
    public static JsonArray of(Collection<?> items) {
        Json[] converted = new Json[items.size()];
        int next = 0;
        for (Object item : items) {
            converted[next++] = Json.of(item);
        }
        return next == 0 ? EMPTY : new JsonArray(converted);
    }

    public int size() {
        return items.length;
    }

    public boolean isEmpty() {
        return items.length == 0;
    }

    public Json get(int index) {
        return items[index];
    }

    public List<Json> items() {
        return Collections.unmodifiableList(Arrays.asList(items));
    }

    /** The items that are objects, each passed through {@code view}. */
    public <T> List<T> map(Function<JsonObject, T> view) {
        if (items.length == 0) {
            return List.of();
        }
        List<T> views = new ArrayList<>(items.length);
        for (Json item : items) {
            if (item instanceof JsonObject object) {
                views.add(view.apply(object));
            }
        }
        return Collections.unmodifiableList(views);
    }

    public List<JsonObject> objects() {
        return map(object -> object);
    }

    public List<String> strings() {
        if (items.length == 0) {
            return List.of();
        }
        List<String> strings = new ArrayList<>(items.length);
        for (Json item : items) {
            if (item instanceof JsonString text) {
                strings.add(text.value());
            }
        }
        return Collections.unmodifiableList(strings);
    }

    public JsonArray plus(Json item) {
        Json[] longer = Arrays.copyOf(items, size() + 1);
        longer[size()] = item;
        return new JsonArray(longer);
    }

    public JsonArray with(int index, Json item) {
        Json[] changed = items.clone();
        changed[index] = item;
        return new JsonArray(changed);
    }

    /** Rewrites each item that is an object. Gives this same array if nothing changed, which keeps it shared. */
    public JsonArray editEach(UnaryOperator<JsonObject> edit) {
        Json[] changed = items;
        for (int i = 0; i < items.length; i++) {
            Json edited = items[i] instanceof JsonObject object ? edit.apply(object) : items[i];
            if (!edited.equals(items[i])) {
                changed = changed == items ? items.clone() : changed;
                changed[i] = edited;
            }
        }
        return changed == items ? this : new JsonArray(changed);
    }

    /** See {@link JsonObject#derive}. */
    public <T> T derive(Function<JsonArray, T> parser) {
        return items.length == 0 ? parser.apply(this) : memoized(this, parser);
    }

    @Override
    public Iterator<Json> iterator() {
        return items().iterator();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof JsonArray array && Arrays.equals(items, array.items));
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = hashOf(items, 0, items.length);
        }
        return hash;
    }
}
