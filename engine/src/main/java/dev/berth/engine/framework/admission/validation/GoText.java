package dev.berth.engine.framework.admission.validation;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonBoolean;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.json.Shipped;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values as the API server's messages print them: as JSON of its internal structs, alone or as a diff. */
public final class GoText {
    private static final int CONTEXT_LINES = 3;
    private static final String CORE = "io.k8s.api.core.v1.";
    /** Fields of a pod's spec that the server holds in its security context. */
    private static final List<String> HOST_FIELDS =
            List.of("hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace", "hostUsers");

    private static final Map<String, List<String>> STRUCTS = structs();

    private GoText() {}

    /** The type is named as in OpenAPI, or by its last part if it is of the core group. */
    public static String of(@Nullable Json value, String type) {
        return lines(value, type).stream()
                .map(line -> line.strip().replaceFirst("^(\"[^\"]*\"): ", "$1:"))
                .collect(Collectors.joining());
    }

    public static String ofList(JsonArray items, String type) {
        return items.items().stream().map(item -> of(item, type)).collect(Collectors.joining(",", "[", "]"));
    }

    public static String ofSelector(@Nullable Json selector) {
        return of(selector, "io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector");
    }

    /** The template's metadata is embedded in the struct. */
    public static String ofTemplate(JsonObject template) {
        String metadata = of(template.object("metadata"), "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta");
        return metadata.substring(0, metadata.length() - 1) + (metadata.equals("{}") ? "" : ",") + "\"Spec\":"
                + of(template.object("spec"), "PodSpec") + "}";
    }

    public static String diff(Json before, Json after, String type) {
        List<String> old = lines(before, type);
        List<String> diff = UnifiedDiffUtils.generateUnifiedDiff(
                "", "", old, DiffUtils.diff(old, lines(after, type)), CONTEXT_LINES);
        return diff.stream().skip(2).map(line -> line + "\n").collect(Collectors.joining());
    }

    private static List<String> lines(@Nullable Json value, String type) {
        return print(value, Schema.type(type.contains(".") ? type : CORE + type), "")
                .lines()
                .toList();
    }

    private static String print(@Nullable Json value, Type type, String indent) {
        String deeper = indent + " ";
        if (value instanceof JsonArray array) {
            return block(
                    "[",
                    array.items().stream()
                            .map(item -> print(item, type.element(), deeper))
                            .toList(),
                    "]",
                    indent);
        }
        if (value instanceof JsonObject object) {
            return block("{", members(object, type, deeper), "}", indent);
        }
        return String.valueOf(value)
                .replace("<", "\\u003c")
                .replace(">", "\\u003e")
                .replace("&", "\\u0026");
    }

    private static List<String> members(JsonObject given, Type type, String indent) {
        String struct = type.name().substring(type.name().lastIndexOf('.') + 1);
        JsonObject object = struct.equals("PodSpec") ? withHostFieldsMoved(given) : given;
        List<String> members = new ArrayList<>();
        if (!STRUCTS.containsKey(struct)) {
            object.forEach((key, value) ->
                    members.add(new JsonString(key) + ": " + print(value, type.fieldOrAny(key), indent)));
        }
        for (String entry : STRUCTS.getOrDefault(struct, List.of())) {
            int equals = entry.indexOf('=');
            String goName = equals < 0 ? entry : entry.substring(0, equals);
            String name = jsonName(entry.substring(equals + 1), type);
            Type field = type.fieldOrAny(name);
            if (object.has(name) || Character.isUpperCase(goName.charAt(0))) {
                members.add('"' + goName + "\": "
                        + print(object.has(name) ? object.get(name) : zeroOf(field), field, indent));
            }
        }
        return members;
    }

    private static String jsonName(String alias, Type struct) {
        // Most differ only in their first letter, and the search for the others costs a small run dearly.
        String usual = Words.uncapitalized(alias);
        if (struct.fields().containsKey(usual)) {
            return usual;
        }
        return Stream.concat(struct.fields().keySet().stream(), HOST_FIELDS.stream())
                .filter(alias::equalsIgnoreCase)
                .findFirst()
                .orElse(alias);
    }

    private static JsonObject withHostFieldsMoved(JsonObject spec) {
        JsonObject unset = JsonObject.of("hostNetwork", false, "hostPID", false, "hostIPC", false);
        JsonObject context = spec.object("securityContext").withAll(unset);
        for (String field : HOST_FIELDS) {
            context = spec.has(field) ? context.with(field, spec.get(field)) : context;
        }
        return spec.with("securityContext", context);
    }

    private static @Nullable Json zeroOf(Type field) {
        if (!field.omitsZero()) {
            return field.defaultValue();
        }
        return switch (field.form()) {
            case STRING -> new JsonString("");
            case INTEGER -> JsonNumber.of(0);
            case BOOLEAN -> JsonBoolean.FALSE;
            case STRUCT, MAP, LIST, NUMBER, QUANTITY, INT_OR_STRING, TIME, BYTES, ANY -> null;
        };
    }

    private static String block(String open, List<String> members, String close, String indent) {
        String newLine = "\n" + indent;
        return members.isEmpty()
                ? open + close
                : open + newLine + " " + String.join("," + newLine + " ", members) + newLine + close;
    }

    private static Map<String, List<String>> structs() {
        return Shipped.text(GoText.class, "go-structs.txt")
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> List.of(line.split(" ")))
                .collect(Collectors.toMap(words -> words.get(0), words -> words.subList(1, words.size())));
    }
}
