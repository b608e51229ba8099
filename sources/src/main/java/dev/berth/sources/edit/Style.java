package dev.berth.sources.edit;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonContainer;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.sources.text.TextReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes new values the way that a document's author writes: its indentation, and YAML or JSON. */
record Style(String step, String listStep, boolean json, String gap) {
    /** These keys come first, in the order in which people write them. */
    private static final List<String> USUAL_ORDER = List.of(
            "apiVersion",
            "kind",
            "metadata",
            "name",
            "key",
            "operator",
            "value",
            "values",
            "requests",
            "matchLabels",
            "type");

    private static final Pattern PLAIN =
            Pattern.compile("[A-Za-z/]([\\w./:@-]*[\\w./])?|\\d+(\\.\\d+)?([A-Za-z]{1,2}|%)");
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]*");
    private static final Pattern NOT_FOR_YAML = Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

    static final Style USUAL = new Style("  ", "", false, " ");

    static Style of(Text text, Span root) {
        List<Span> all = root.all();
        Span.Member key = all.stream()
                .flatMap(span -> span.members().stream())
                .filter(member -> member.name() != null)
                .findFirst()
                .orElse(null);
        if (key != null && root.form() == Span.Form.FLOW) {
            boolean json = text.at(key.start()) == '"';
            int first = root.members().get(0).start();
            String step = text.opensLine(first) ? text.indentAt(first) : USUAL.step;
            return new Style(step, "", json, json && text.at(key.labelEnd() + 1) != ' ' ? "" : " ");
        }
        return new Style(step(text, all, false, USUAL.step), step(text, all, true, USUAL.listStep), false, " ");
    }

    /** How far the first nested map, or list, stands to the right of its key. */
    private static String step(Text text, List<Span> all, boolean list, String otherwise) {
        for (Span span : all) {
            for (Span.Member member : span.members()) {
                Span inner = member.value();
                if (member.name() != null && inner.form() == Span.Form.BLOCK && inner.isList() == list) {
                    return " "
                            .repeat(Math.max(
                                    list ? 0 : 1,
                                    text.column(inner.members().get(0).start()) - text.column(member.start())));
                }
            }
        }
        return otherwise;
    }

    /** What stands between two members on one line. */
    String comma() {
        return "," + gap;
    }

    /** Keeps the kind of quotes that the old value had, given by its first character. */
    String scalar(Json value, char quote) {
        if (!(value instanceof JsonString string)) {
            return value.toString();
        }
        String text = string.value();
        if (quote == '\'' && PRINTABLE.matcher(text).matches()) {
            return "'" + text.replace("'", "''") + "'";
        }
        if (!json && quote != '"' && PLAIN.matcher(text).matches() && TextReader.isTextUnquoted(text)) {
            return text;
        }
        return NOT_FOR_YAML
                .matcher(value.toString())
                .replaceAll(
                        found -> String.format("\\\\u%04x", (int) found.group().charAt(0)));
    }

    String key(String name) {
        return scalar(new JsonString(name), ' ');
    }

    /** A field, or an item if {@code name} is null, on one line. */
    String inline(@Nullable String name, Json value) {
        List<String> members = new ArrayList<>();
        forEach(value, (inner, each) -> members.add(inline(inner, each)));
        return label(name)
                + (value instanceof JsonContainer
                        ? opening(value) + String.join(comma(), members) + closing(value)
                        : scalar(value, ' '));
    }

    /** As {@link #inline}, but with a line for each member, as indented JSON has. */
    List<String> spread(@Nullable String name, Json value) {
        if (!json || !hasMembers(value)) {
            return List.of(inline(name, value));
        }
        List<String> lines = new ArrayList<>(List.of(label(name) + opening(value)));
        forEach(value, (inner, each) -> {
            if (lines.size() > 1) {
                lines.set(lines.size() - 1, lines.get(lines.size() - 1) + ",");
            }
            spread(inner, each).forEach(line -> lines.add(step + line));
        });
        lines.add(closing(value));
        return lines;
    }

    /** A field, or an item if {@code name} is null, in YAML's block style. */
    List<String> block(@Nullable String name, Json value) {
        if (!hasMembers(value)) {
            return List.of((name == null ? "- " : "") + inline(name, value));
        }
        List<String> lines = new ArrayList<>();
        if (name == null) {
            blockMembers(value).forEach(line -> lines.add((lines.isEmpty() ? "- " : "  ") + line));
        } else {
            lines.add(key(name) + ":");
            blockMembers(value).forEach(line -> lines.add(stepBefore(value) + line));
        }
        return lines;
    }

    List<String> blockMembers(Json value) {
        List<String> lines = new ArrayList<>();
        forEach(value, (name, each) -> lines.addAll(block(name, each)));
        return lines;
    }

    /** How far a value's members stand to the right of its key. */
    String stepBefore(Json value) {
        return value instanceof JsonArray ? listStep : step;
    }

    static boolean hasMembers(Json value) {
        return value instanceof JsonContainer && !value.equals(JsonObject.EMPTY) && !value.equals(JsonArray.EMPTY);
    }

    private String label(@Nullable String name) {
        return name == null ? "" : key(name) + ":" + gap;
    }

    private static String opening(Json container) {
        return container instanceof JsonArray ? "[" : "{";
    }

    private static String closing(Json container) {
        return container instanceof JsonArray ? "]" : "}";
    }

    private static void forEach(Json value, BiConsumer<@Nullable String, Json> action) {
        if (value instanceof JsonArray list) {
            list.forEach(item -> action.accept(null, item));
        } else if (value instanceof JsonObject object) {
            object.keys().stream()
                    .sorted(Comparator.comparingInt(
                            key -> USUAL_ORDER.contains(key) ? USUAL_ORDER.indexOf(key) : USUAL_ORDER.size()))
                    .forEach(key -> action.accept(key, Objects.requireNonNull(object.get(key))));
        }
    }
}
