package dev.berth.engine.core.patch;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Strategic merge patch: a merge patch in which the schema says which lists merge, and directives say the rest. */
public final class StrategicPatch {
    private static final String DIRECTIVE = "$patch";
    private static final String RETAIN_KEYS = "$retainKeys";
    private static final String ORDER = "$setElementOrder/";
    private static final String DELETE_VALUES = "$deleteFromPrimitiveList/";

    private StrategicPatch() {}

    public static JsonObject apply(JsonObject target, JsonObject patch) {
        return apply(target, patch, Schema.typeOf(target));
    }

    public static JsonObject apply(JsonObject target, JsonObject patch, Type type) {
        if (patch.has(DIRECTIVE)) {
            return switch (patch.string(DIRECTIVE)) {
                case "replace" -> apply(JsonObject.EMPTY, patch.without(DIRECTIVE), type);
                case "delete" -> JsonObject.EMPTY;
                default -> throw unknownDirective(patch);
            };
        }
        JsonObject result = patch.has(RETAIN_KEYS) ? target.only(retainedKeys(patch)) : target;
        for (String key : patch.keys()) {
            if (key.startsWith(DELETE_VALUES)) {
                result = withoutValues(result, key.substring(DELETE_VALUES.length()), patch.array(key));
            } else if (key.startsWith(ORDER)) {
                String field = key.substring(ORDER.length());
                if (patch.get(field) == null && result.has(field)) {
                    result = result.with(
                            field,
                            list(result.array(field), JsonArray.EMPTY, patch.array(key), type.fieldOrAny(field)));
                }
            } else if (!key.equals(RETAIN_KEYS)) {
                result = result.with(key, field(result, patch, key, type.fieldOrAny(key)));
            }
        }
        return result;
    }

    private static @Nullable Json field(JsonObject target, JsonObject patch, String key, Type type) {
        Json value = patch.get(key);
        if (value instanceof JsonObject nested) {
            if (nested.string(DIRECTIVE).equals("delete") && !target.has(key)) {
                return null;
            }
            return apply(type.hasPatchStrategy("replace") ? JsonObject.EMPTY : target.object(key), nested, type);
        }
        if (value instanceof JsonArray items && type.hasPatchStrategy("merge")) {
            return list(target.array(key), items, patch.has(ORDER + key) ? patch.array(ORDER + key) : items, type);
        }
        return value == JsonNull.NULL ? null : value;
    }

    private static JsonArray list(JsonArray target, JsonArray patch, JsonArray order, Type type) {
        boolean replaces =
                patch.objects().stream().anyMatch(item -> item.string(DIRECTIVE).equals("replace"));
        if (replaces || (target.isEmpty() && patch.objects().stream().noneMatch(item -> item.has(DIRECTIVE)))) {
            List<Json> items = new ArrayList<>(patch.items());
            items.removeIf(item -> item instanceof JsonObject object && object.has(DIRECTIVE));
            return JsonArray.of(items).editEach(item -> apply(JsonObject.EMPTY, item, type.element()));
        }
        MergedList merged = new MergedList(target, type.mergeKey());
        for (JsonObject item : patch.objects()) {
            if (item.string(DIRECTIVE).equals("delete")) {
                merged.remove(item);
            } else if (item.has(DIRECTIVE)) {
                throw unknownDirective(item);
            }
        }
        for (Json item : patch) {
            if (!(item instanceof JsonObject object)) {
                merged.put(item, UnaryOperator.identity());
            } else if (!object.has(DIRECTIVE)) {
                merged.put(item, match -> apply(match, object, type.element()));
            }
        }
        return merged.inOrderOf(order);
    }

    private static List<String> retainedKeys(JsonObject patch) {
        List<String> retained = patch.strings(RETAIN_KEYS);
        for (String key : patch.keys()) {
            if (patch.has(key) && !key.startsWith("$") && !retained.contains(key)) {
                throw new PatchException("invalid patch format of retainKeys");
            }
        }
        return retained;
    }

    private static JsonObject withoutValues(JsonObject target, String key, JsonArray unwanted) {
        List<Json> kept = new ArrayList<>(target.array(key).items());
        return kept.removeAll(unwanted.items()) ? target.with(key, kept) : target;
    }

    private static PatchException unknownDirective(JsonObject patch) {
        return new PatchException("unknown patch type: " + patch.string(DIRECTIVE) + " in map: " + patch);
    }
}
