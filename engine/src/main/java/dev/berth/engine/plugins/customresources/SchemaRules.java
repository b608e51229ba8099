package dev.berth.engine.plugins.customresources;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonContainer;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.schema.SchemaCheck;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.framework.finding.ApiException.Cause;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds a custom resource to the OpenAPI part of its schema. */
final class SchemaRules {
    static final String INVALID = "FieldValueInvalid";

    private final List<Cause> causes = new ArrayList<>();

    private SchemaRules() {}

    static List<Cause> violations(Place place) {
        SchemaRules rules = new SchemaRules();
        rules.visit(place);
        return rules.causes;
    }

    private void visit(Place place) {
        Json value = place.value();
        JsonObject schema = place.schema();
        if (place.isUnchanged()) {
            return;
        }
        if (!fits(place)) {
            mistyped(place, schema.string("type", "integer,string"), Json.of(typeOf(value)));
            return;
        }
        alternatives(place);
        if (value instanceof JsonString text) {
            text(place, text.value());
        } else if (value instanceof JsonNumber number) {
            number(place, number.value());
        } else if (value instanceof JsonArray items) {
            size(place, items.size(), "Items", "items");
            duplicates(place, items);
        } else if (value instanceof JsonObject fields) {
            size(place, fields.size(), "Properties", "properties");
            schema.strings("required").stream()
                    .filter(name -> fields.get(name) == null)
                    .forEach(name -> causes.add(new Cause(
                            "FieldValueRequired",
                            "Required value",
                            place.path().field(name).toString())));
        }
        if (schema.has("enum") && !schema.array("enum").items().contains(value)) {
            String supported = schema.array("enum").items().stream()
                    .map(each -> each instanceof JsonString ? each.toString() : "\"" + each + "\"")
                    .collect(Collectors.joining(", "));
            causes.add(new Cause(
                    "FieldValueNotSupported",
                    "Unsupported value: " + value + ": supported values: " + supported,
                    place.field()));
        }
        place.parts().forEach(this::visit);
    }

    private static boolean fits(Place place) {
        // An integer or a string is not bound to 32 bits here, as it is in built-in kinds.
        return SchemaCheck.fits(place.value(), place.type())
                || (place.type().form() == Type.Form.INT_OR_STRING
                        && typeOf(place.value()).equals("integer"));
    }

    private void alternatives(Place place) {
        JsonObject schema = place.schema();
        schema.objects("allOf").forEach(each -> visit(place.under(each)));
        for (String keyword : List.of("anyOf", "oneOf")) {
            List<List<Cause>> results = schema.objects(keyword).stream()
                    .map(each -> violations(place.under(each)))
                    .toList();
            long valid = results.stream().filter(List::isEmpty).count();
            String found = valid == 0 ? "none valid" : valid + " valid alternatives";
            String rule = keyword.equals("anyOf")
                    ? "must validate at least one schema (anyOf)"
                    : "must validate one and only one schema (oneOf). Found " + found;
            if (valid == 0 && !results.isEmpty()) {
                composite(place, rule);
                causes.addAll(results.get(0));
            } else if (valid > 1 && keyword.equals("oneOf")) {
                composite(place, rule);
            }
        }
        if (schema.has("not") && violations(place.under(schema.object("not"))).isEmpty()) {
            composite(place, "must not validate the schema (not)");
        }
    }

    private void composite(Place place, String rule) {
        causes.add(new Cause(INVALID, "Invalid value: \"\": \"" + place.path() + "\" " + rule, "<nil>"));
    }

    private void size(Place place, int size, String keyword, String noun) {
        long least = place.schema().number("min" + keyword, 0);
        long most = place.schema().number("max" + keyword, Long.MAX_VALUE);
        require(size >= least, place, Json.of(size), "should have at least " + least + " " + noun);
        if (size > most) {
            causes.add(new Cause(
                    "FieldValueTooMany",
                    "Too many: " + size + ": must have at most " + most + (most == 1 ? " item" : " items"),
                    place.field()));
        }
    }

    private void duplicates(Place place, JsonArray items) {
        Set<Json> identities = new HashSet<>();
        for (int i = 0;
                i < items.size()
                        && place.type().form() == Type.Form.LIST
                        && !place.type().isAtomic();
                i++) {
            Json identity = place.identity(items.get(i));
            if (!identities.add(identity)) {
                causes.add(new Cause(
                        "FieldValueDuplicate", "Duplicate value: " + identity, place.field() + "[" + i + "]"));
            }
        }
    }

    private void text(Place place, String text) {
        JsonObject schema = place.schema();
        int length = text.codePointCount(0, text.length());
        if (length > schema.number("maxLength", Long.MAX_VALUE)) {
            causes.add(new Cause(
                    "FieldValueTooLong",
                    "Too long: may not be more than " + schema.get("maxLength") + " bytes",
                    place.field()));
        } else if (length < schema.number("minLength", 0)) {
            require(false, place, place.value(), "should be at least " + schema.get("minLength") + " chars long");
        } else if (schema.has("pattern")) {
            require(
                    matches(text, schema.string("pattern")),
                    place,
                    place.value(),
                    "should match '" + schema.string("pattern") + "'");
        }
        if (!TextFormats.allows(schema.string("format"), text)) {
            mistyped(place, schema.string("format"), place.value());
        }
    }

    /** By RE2, as upstream: the syntax is Go's, and no pattern takes more than linear time. */
    private static boolean matches(String text, String pattern) {
        try {
            // Go has this second spelling of a named group, and the library does not.
            return Pattern.compile(pattern.replaceAll("\\(\\?<(?=\\w+>)", "(?P<"))
                    .matcher(text)
                    .find();
        } catch (PatternSyntaxException invalid) {
            return false;
        }
    }

    private void number(Place place, BigDecimal number) {
        if (place.schema().get("multipleOf") instanceof JsonNumber step
                && step.value().signum() > 0) {
            double times = number.doubleValue() / step.value().doubleValue();
            require(Math.abs(times - Math.rint(times)) < 1e-9, place, place.value(), "should be a multiple of " + step);
        }
        bound(place, number, "minimum", "exclusiveMinimum");
        bound(place, number, "maximum", "exclusiveMaximum");
    }

    private void bound(Place place, BigDecimal number, String keyword, String exclusiveKeyword) {
        if (place.schema().get(keyword) instanceof JsonNumber bound) {
            boolean lower = keyword.equals("minimum");
            boolean exclusive = place.schema().bool(exclusiveKeyword);
            int room = number.compareTo(bound.value()) * (lower ? 1 : -1);
            require(
                    room > 0 || (room == 0 && !exclusive),
                    place,
                    place.value(),
                    "should be " + (lower ? "greater" : "less") + " than " + (exclusive ? "" : "or equal to ") + bound);
        }
    }

    private void mistyped(Place place, String wanted, Json found) {
        String rule = place.field() + " in body must be of type " + wanted;
        causes.add(new Cause(
                "FieldValueTypeInvalid",
                "Invalid value: " + found + ": " + rule + ": " + found,
                place.field(),
                "Invalid value: " + rule));
    }

    /** A custom resource's text may be a credential, so a report leaves it out. */
    private void require(boolean holds, Place place, Json value, String rule) {
        if (!holds) {
            String detail = place.field() + " in body " + rule;
            String message = "Invalid value: " + value + ": " + detail;
            causes.add(new Cause(
                    INVALID,
                    message,
                    place.field(),
                    value instanceof JsonString ? "Invalid value: " + detail : message));
        }
    }

    private static String typeOf(Json value) {
        if (value instanceof JsonNumber number) {
            return number.isInteger() ? "integer" : "number";
        }
        if (value instanceof JsonContainer) {
            return value instanceof JsonObject ? "object" : "array";
        }
        return value instanceof JsonString ? "string" : "boolean";
    }
}
