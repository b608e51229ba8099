package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.json.Shipped;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What berth knows of outside projects, as sections of named entries. Each section ships as the resource
 * {@code ecosystem/SECTION.json}; a user's entries add to those, or replace the ones of the same name.
 */
public record Ecosystem(JsonObject extensions) {
    public static final Ecosystem BUILT_IN = new Ecosystem(JsonObject.EMPTY);

    private static final Map<String, JsonObject> SHIPPED = new ConcurrentHashMap<>();

    public static boolean hasSection(String name) {
        return name.matches("[\\w-]+") && Ecosystem.class.getResource("/ecosystem/" + name + ".json") != null;
    }

    public JsonObject section(String name) {
        return SHIPPED.computeIfAbsent(name, Ecosystem::shipped).withAll(extensions.object(name));
    }

    /** The entry for a name. An entry's own name may end in {@code *} for a prefix, or start with it for a suffix. */
    public @Nullable JsonObject entry(String section, String name) {
        JsonObject entries = section(section);
        if (entries.has(name)) {
            return entries.objectOrNull(name);
        }
        for (int i = 0; i < entries.size(); i++) {
            String pattern = entries.keyAt(i);
            if ((pattern.endsWith("*") && name.regionMatches(0, pattern, 0, pattern.length() - 1))
                    || (pattern.startsWith("*") && name.endsWith(pattern.substring(1)))) {
                return entries.object(pattern);
            }
        }
        return null;
    }

    private static JsonObject shipped(String section) {
        return JsonText.parseObject(Shipped.text(Ecosystem.class, "/ecosystem/" + section + ".json"));
    }
}
