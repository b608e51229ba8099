package dev.berth.engine.core.schema;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.schema.Kept.Treatment;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text that berth needs of one kind, as a tree of field names. kept.txt has each kind's list, and the notation.
 *
 * @param only what {@code NAME=TEXT} must match to be kept
 * @param type the schema of this part, where the kind's own has none
 */
record KeepList(
        Treatment treatment,
        Map<String, KeepList> fields,
        @Nullable Pattern only,
        @Nullable Type type) {
    static final KeepList NOTHING = leaf(Treatment.HIDDEN);

    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern SUFFIX = Pattern.compile("[:~]");
    private static final Map<String, String> WRITTEN = new HashMap<>();

    /** A run needs few of them, so each is parsed at first use. A race only repeats that. */
    private static final Map<String, KeepList> ENTRIES = new ConcurrentHashMap<>();

    private static final Map<String, KeepList> DECLARED = new ConcurrentHashMap<>();

    static {
        for (Treatment treatment : Treatment.values()) {
            ENTRIES.put(treatment.name().toLowerCase(Locale.ROOT), leaf(treatment));
        }
        Schema.table("kept.txt")
                .replace("\n ", " ")
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(line -> line.split(" = ", 2))
                .forEach(entry -> WRITTEN.put(entry[0], entry[1]));
    }

    /** Of a kind that nobody listed, only what names an object is kept. */
    static KeepList of(JsonObject object) {
        String name = Kind.groupOf(object.string("apiVersion")) + "/" + object.string("kind");
        return named(WRITTEN.containsKey(name) ? name : "Object");
    }

    static KeepList of(KubeObject object) {
        String declared = object.kind().kept();
        return declared.isEmpty()
                ? of(object.json())
                : DECLARED.computeIfAbsent("+Object " + declared, KeepList::parse);
    }

    /** Null unless the key is listed. */
    @Nullable
    KeepList field(String key) {
        KeepList exact = fields.get(key);
        return exact != null
                ? exact
                : fields.getOrDefault(key.substring(0, key.indexOf('/') + 1) + "*", fields.get("*"));
    }

    private static KeepList parse(String paths) {
        KeepList list = NOTHING;
        for (String word : SPACES.split(paths.strip(), -1)) {
            if (word.startsWith("+")) {
                list = named(word.substring(1));
            } else if (word.startsWith("@")) {
                list = new KeepList(list.treatment, list.fields, null, Schema.type(word.substring(1)));
            } else {
                String path = SUFFIX.split(word, 2)[0];
                boolean isOneKey = path.contains("/") || path.startsWith("\"");
                list = list.with(
                        isOneKey ? List.of(path.replace("\"", "")) : List.of(path.split("\\.")),
                        end(word.substring(path.length())));
            }
        }
        return list;
    }

    private static KeepList end(String suffix) {
        if (suffix.startsWith("~")) {
            return new KeepList(Treatment.HIDDEN, Map.of(), Pattern.compile(suffix.substring(1)), null);
        }
        return named(suffix.isEmpty() ? "kept" : suffix.substring(1));
    }

    private KeepList with(List<String> path, KeepList end) {
        if (path.isEmpty()) {
            return end;
        }
        Map<String, KeepList> more = new TreeMap<>(fields);
        more.put(path.get(0), fields.getOrDefault(path.get(0), NOTHING).with(path.subList(1, path.size()), end));
        return new KeepList(treatment, more, only, type);
    }

    private static KeepList named(String name) {
        KeepList known = ENTRIES.get(name);
        if (known == null) {
            known = parse(Objects.requireNonNull(WRITTEN.get(name), name));
            ENTRIES.put(name, known);
        }
        return known;
    }

    private static KeepList leaf(Treatment treatment) {
        return new KeepList(treatment, Map.of(), null, null);
    }
}
