package dev.berth.sources;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.finding.Location;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.sources.text.Lines;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the line of a field in the files that were read. */
final class FileLocations implements Locations {
    private final Map<Key, Written> objects = new HashMap<>();

    /** @param whole the object that the layers add up to, to whose lists a field's indexes refer */
    private record Written(JsonObject whole, List<Entry> layers) {}

    /** @param unmatched how much of the path is left where the file has no more of it */
    private record Found(Lines lines, int unmatched) {}

    void add(Key key, Entry entry) {
        if (entry.lines().line() > 0) {
            addLayers(key, entry.json(), List.of(entry));
        }
    }

    void addLayers(Key key, JsonObject whole, List<Entry> layers) {
        objects.put(key, new Written(whole, layers));
    }

    /** In the last of the layers that hold most of the field's path. */
    @Override
    public @Nullable Location at(Key object, String field) {
        Written written = objects.get(object);
        if (written == null) {
            return null;
        }
        Location place = null;
        int least = Integer.MAX_VALUE;
        for (Entry layer : written.layers()) {
            Found found = find(layer.json(), written.whole(), layer.lines(), field);
            if (found.unmatched() <= least) {
                least = found.unmatched();
                place = layer.location(found.lines());
            }
        }
        return place;
    }

    /** Follows a path such as {@code spec.containers[0].env}. A key may hold dots, so the longest that fits wins. */
    private static Found find(Json value, @Nullable Json whole, Lines lines, String path) {
        String rest = path.startsWith(".") ? path.substring(1) : path;
        int close = rest.startsWith("[") ? rest.indexOf(']') : -1;
        Found here = new Found(lines, rest.length());
        if (value instanceof JsonArray items && close > 0) {
            JsonArray all = whole instanceof JsonArray list ? list : items;
            int position = indexOf(all, rest.substring(1, close));
            if (position < 0) {
                return here;
            }
            int index = !items.equals(all) && all.get(position) instanceof JsonObject item && item.has("name")
                    ? indexOf(items, item.string("name"))
                    : position;
            return index < 0 || index >= items.size()
                    ? here
                    : find(items.get(index), all.get(position), lines.item(index), rest.substring(close + 1));
        }
        if (!(value instanceof JsonObject object)) {
            return here;
        }
        rest = close > 0 ? rest.substring(1, close).replace("\"", "") + rest.substring(close + 1) : rest;
        for (int i = object.size() - 1; i >= 0; i--) {
            String key = object.keyAt(i);
            if (rest.equals(key) || rest.startsWith(key + ".") || rest.startsWith(key + "[")) {
                return find(
                        object.valueAt(i),
                        whole instanceof JsonObject all ? all.get(key) : null,
                        lines.field(key),
                        rest.substring(key.length()));
            }
        }
        return here;
    }

    /** By position, or by the item's name. */
    private static int indexOf(JsonArray items, String selector) {
        for (int i = 0; i < items.size(); i++) {
            if (selector.equals(Integer.toString(i))
                    || (items.get(i) instanceof JsonObject item
                            && item.string("name").equals(selector))) {
                return i;
            }
        }
        return -1;
    }
}
