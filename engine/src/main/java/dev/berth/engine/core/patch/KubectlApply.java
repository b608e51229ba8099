package dev.berth.engine.core.patch;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What client-side {@code kubectl apply} makes of an object: the manifest's fields are set, those that the last apply
 * set and this one lacks are removed, and the rest stays.
 */
public final class KubectlApply {
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private KubectlApply() {}

    /** The object to create if {@code live} is null, or else the one to update it with. */
    public static JsonObject apply(@Nullable JsonObject live, JsonObject manifest) {
        JsonObject wanted = recording(manifest, manifest);
        return live == null ? wanted : merge(live, lastApplied(live), wanted, Schema.typeOf(manifest), false);
    }

    /** The manifest that was last applied; empty if there is none, or if the annotation is not JSON. */
    public static JsonObject lastApplied(JsonObject live) {
        try {
            return JsonText.parseObject(live.at("metadata", "annotations").string(LAST_APPLIED, "{}"));
        } catch (IllegalArgumentException malformed) {
            return JsonObject.EMPTY;
        }
    }

    /** The object, with the manifest noted as the last one applied. */
    static JsonObject recording(JsonObject object, JsonObject manifest) {
        JsonObject annotations = manifest.at("metadata", "annotations").without(LAST_APPLIED);
        String text = manifest.withIn("metadata", "annotations", annotations) + "\n";
        return object.edit("metadata", metadata -> metadata.withIn("annotations", LAST_APPLIED, text));
    }

    static JsonObject merge(JsonObject live, JsonObject last, JsonObject wanted, Type type, boolean retainsKeys) {
        JsonObject result = retainsKeys && !wanted.isEmpty() ? live.only(wanted.keys()) : live;
        for (String key : last.keys()) {
            result = wanted.get(key) == null ? result.without(key) : result;
        }
        for (String key : wanted.keys()) {
            Json value = wanted.get(key);
            Type field = type.fieldOrAny(key);
            if (value instanceof JsonObject nested) {
                JsonObject base = field.hasPatchStrategy("replace") ? JsonObject.EMPTY : live.object(key);
                value = merge(base, last.object(key), nested, field, field.hasPatchStrategy("retainKeys"));
            } else if (value instanceof JsonArray items
                    && field.hasPatchStrategy("merge")
                    && !live.array(key).isEmpty()) {
                value = mergeItems(live.array(key), last.array(key), items, field);
            }
            result = result.with(key, value == JsonNull.NULL ? null : value);
        }
        return result;
    }

    private static JsonArray mergeItems(JsonArray live, JsonArray last, JsonArray wanted, Type type) {
        if (live.equals(wanted)) {
            return live;
        }
        MergedList merged = new MergedList(live, type.mergeKey());
        Map<Json, Json> dropped = new LinkedHashMap<>();
        last.forEach(item -> dropped.putIfAbsent(merged.identity(item), item));
        Set<Json> seen = new HashSet<>();
        for (Json item : wanted) {
            // Items may share a merge key, as a port does for TCP and UDP. Then none can be matched.
            if (!seen.add(merged.identity(item))) {
                return last.equals(wanted) ? live : wanted;
            }
            JsonObject before =
                    dropped.remove(merged.identity(item)) instanceof JsonObject object ? object : JsonObject.EMPTY;
            merged.put(
                    item,
                    match -> merge(
                            match, before, (JsonObject) item, type.element(), type.hasPatchStrategy("retainKeys")));
        }
        dropped.values().forEach(merged::remove);
        return merged.inOrderOf(wanted);
    }
}
