package dev.berth.engine.core.schema;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.json.Shipped;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What any release that berth knows serves; a {@link Lifespan} tells which. {@code SchemaGenerator} derived the base
 * tables from one release's server, and {@code releases.py} how the others differ. Each table loads at first use, and a
 * definition is parsed when something reaches it.
 */
public final class Schema {
    private Schema() {}

    /** Every built-in resource in every served version, in the order of discovery. */
    public static List<Resource> resources() {
        return Resources.ALL;
    }

    /** A custom kind's group has a dot, and is none of Kubernetes' own. */
    public static boolean isCustomGroup(String group) {
        return group.contains(".") && !Resources.GROUPS.contains(group);
    }

    public static @Nullable Resource resource(String apiVersion, String kind) {
        return Resources.BY_VERSION.getOrDefault(apiVersion, Map.of()).get(kind);
    }

    /** The type of a built-in object, or {@link Type#ANY} for one of any other kind or version. */
    public static Type typeOf(JsonObject object) {
        Resource resource = resource(object.string("apiVersion"), object.string("kind"));
        return resource == null ? Type.ANY : resource.type();
    }

    /** By its OpenAPI name, such as {@code io.k8s.api.core.v1.PodSpec}. */
    public static Type type(String definitionName) {
        return Type.of(JsonObject.of("$ref", definitionName));
    }

    /** Those of the base release. */
    public static SortedSet<String> definitionNames() {
        return new TreeSet<>(Definitions.BASE.offsets.keySet());
    }

    static Definition definition(String name) {
        return Definitions.PARSED.computeIfAbsent(name, Definitions::parse);
    }

    static String table(String name) {
        return Shipped.text(Schema.class, name);
    }

    private static final class Resources {
        static final Map<String, Resource> BY_KIND = new LinkedHashMap<>();
        static final Map<String, Map<String, Resource>> BY_VERSION = new HashMap<>();
        static final Set<String> GROUPS = new HashSet<>();
        static final List<Resource> ALL;

        static {
            for (JsonObject entry : ((JsonArray) JsonText.parse(table("resources.json"))).objects()) {
                add(entry.string("apiVersion") + "/" + entry.string("kind"), entry);
            }
            Definitions.CHANGES.offsets.keySet().stream()
                    .filter(name -> name.contains("/") && !BY_KIND.containsKey(name))
                    .forEach(name -> add(name, JsonObject.EMPTY));
            ALL = List.copyOf(BY_KIND.values());
        }

        private static void add(String name, JsonObject base) {
            JsonObject entry = base.withAll(Definitions.CHANGES.get(name));
            Resource resource = new Resource(entry, type(entry.string("definition")));
            BY_KIND.put(name, resource);
            GROUPS.add(resource.kind().group());
            int slash = name.lastIndexOf('/');
            BY_VERSION
                    .computeIfAbsent(name.substring(0, slash), unused -> new HashMap<>())
                    .put(name.substring(slash + 1), resource);
        }
    }

    private static final class Definitions {
        static final Table BASE = new Table("definitions.txt");
        static final Table CHANGES = new Table("changes.txt");
        static final Map<String, Definition> PARSED = new ConcurrentHashMap<>();

        static Definition parse(String name) {
            JsonObject change = CHANGES.get(name);
            JsonObject schema = BASE.get(name).withAll(change.without("properties"));
            for (String field : change.object("properties").keys()) {
                schema = schema.editIn("properties", field, use -> use.withAll(change.at("properties", field)));
            }
            if (change.isEmpty() && !BASE.offsets.containsKey(name)) {
                throw new IllegalArgumentException("no definition " + name);
            }
            return new Definition(name, schema);
        }
    }

    /** One line an entry: its name, a space, and its JSON. */
    private static final class Table {
        final String text;
        final Map<String, Integer> offsets = new LinkedHashMap<>();

        Table(String file) {
            text = table(file);
            for (int line = 0; line < text.length(); line = text.indexOf('\n', line) + 1) {
                int space = text.indexOf(' ', line);
                offsets.put(text.substring(line, space), space + 1);
            }
        }

        JsonObject get(String name) {
            Integer start = offsets.get(name);
            return start == null
                    ? JsonObject.EMPTY
                    : JsonText.parseObject(text.substring(start, text.indexOf('\n', start)));
        }
    }
}
