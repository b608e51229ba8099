package dev.berth.engine.core.schema;

import dev.berth.engine.core.json.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all uses of one schema share: its form and the types of its parts. */
final class Definition {
    final String name;
    final JsonObject schema;
    final Type.Form form;
    final Map<String, Type> fields = new LinkedHashMap<>();
    final List<String> fieldsWithDefaults = new ArrayList<>();
    final @Nullable Type element;

    Definition(String name, JsonObject schema) {
        this.name = name;
        this.schema = schema;
        this.form = formOf(name, schema);
        JsonObject properties = schema.object("properties");
        for (String field : properties.keys()) {
            // Interned as the keys of a parsed object are, so that a lookup compares no text.
            fields.put(field.intern(), Type.of(properties.object(field)));
            if (properties.object(field).has("default")) {
                fieldsWithDefaults.add(field);
            }
        }
        if (schema.bool("x-kubernetes-embedded-resource")) {
            fields.put("apiVersion", Type.of(JsonObject.of("type", "string")));
            fields.put("kind", Type.of(JsonObject.of("type", "string")));
            fields.put("metadata", Schema.type("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"));
        }
        JsonObject part = schema.objectOrNull(form == Type.Form.LIST ? "items" : "additionalProperties");
        this.element = part == null ? null : Type.of(part);
    }

    private static Type.Form formOf(String name, JsonObject schema) {
        if (name.endsWith(".resource.Quantity")) {
            return Type.Form.QUANTITY;
        }
        if (schema.bool("x-kubernetes-int-or-string") || schema.string("format").equals("int-or-string")) {
            return Type.Form.INT_OR_STRING;
        }
        return switch (schema.string("type")) {
            case "string" ->
                switch (schema.string("format")) {
                    case "date-time" -> name.isEmpty() ? Type.Form.STRING : Type.Form.TIME;
                    case "byte" -> Type.Form.BYTES;
                    default -> Type.Form.STRING;
                };
            case "integer" -> Type.Form.INTEGER;
            case "number" -> Type.Form.NUMBER;
            case "boolean" -> Type.Form.BOOLEAN;
            case "array" -> Type.Form.LIST;
            case "object" -> {
                if (schema.has("additionalProperties")) {
                    yield Type.Form.MAP;
                }
                // A built-in object without fields, such as RawExtension, holds anything.
                yield name.isEmpty() || schema.has("properties") ? Type.Form.STRUCT : Type.Form.ANY;
            }
            default -> Type.Form.ANY;
        };
    }
}
