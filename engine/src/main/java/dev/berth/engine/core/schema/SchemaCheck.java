package dev.berth.engine.core.schema;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonBoolean;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.schema.Mismatch.Problem;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds what the API server could not decode in an object: unknown fields, wrong types and malformed values. */
public final class SchemaCheck {
    private static final int REMEMBERED = 1 << 14;

    private final List<Mismatch> found = new ArrayList<>();
    /** The structs around the value that is being checked, outermost first. */
    private final List<FieldHints.Place> around = new ArrayList<>();

    // Subtrees that were lately found sound, each with the type that it was checked as, in the slot of its hash.
    private final @Nullable Json[] sound;
    private final @Nullable Definition[] soundAs;

    /** A sound object, and the types of its fields. The next one with those keys mostly has the same values too. */
    private static final class Precedent {
        final Definition definition;
        final Type[] fields;
        JsonObject object;

        Precedent(Definition definition, Type[] fields, JsonObject object) {
            this.definition = definition;
            this.fields = fields;
            this.object = object;
        }
    }

    private final @Nullable Precedent[] precedents;

    private JsonObject root = JsonObject.EMPTY;

    private SchemaCheck(int slots) {
        sound = new Json[slots];
        soundAs = new Definition[slots];
        precedents = new Precedent[slots];
    }

    /** As {@link #of(JsonObject)}, for one thread. Replicas share most of their subtrees, which it checks once. */
    public static Function<JsonObject, List<Mismatch>> remembering() {
        SchemaCheck check = new SchemaCheck(REMEMBERED);
        return object -> check.run(object, Schema.typeOf(object));
    }

    /** None for a kind that is not built in. */
    public static List<Mismatch> of(JsonObject object) {
        return of(object, Schema.typeOf(object));
    }

    public static List<Mismatch> of(Json value, Type type) {
        return new SchemaCheck(1).run(value, type);
    }

    private List<Mismatch> run(Json value, Type type) {
        root = value instanceof JsonObject object ? object : JsonObject.EMPTY;
        found.clear();
        if (needsCheck(value, type)) {
            visit(value, type, FieldPath.ROOT);
        }
        return List.copyOf(found);
    }

    @SuppressWarnings(
            "ReferenceEquality") // Equal subtrees are shared, and comparing them would cost as much as the check.
    private boolean needsCheck(Json value, Type type) {
        Definition definition = type.definition();
        if (value == JsonNull.NULL
                || definition.form == Type.Form.ANY
                || (definition.form == Type.Form.STRING && value instanceof JsonString)
                || (definition.form == Type.Form.BOOLEAN && value instanceof JsonBoolean)) {
            return false;
        }
        int slot = slotOf(value);
        return sound[slot] != value || soundAs[slot] != definition;
    }

    private int slotOf(Json value) {
        return value.hashCode() & (sound.length - 1);
    }

    private void visit(Json value, Type type, FieldPath path) {
        int before = found.size();
        check(value, type, path);
        if (found.size() == before) {
            int slot = slotOf(value);
            sound[slot] = value;
            soundAs[slot] = type.definition();
        }
    }

    private void check(Json value, Type type, FieldPath path) {
        if (!fits(value, type)) {
            found.add(new Mismatch(
                    path,
                    Problem.WRONG_TYPE,
                    TypeWords.mismatch(
                            value, type, Kept.in(root).at(path.steps()).isShown()),
                    TypeWords.unmarshalError(value, type, around, path)));
        } else if (value instanceof JsonObject object) {
            visitFields(object, type, path);
        } else if (value instanceof JsonArray items) {
            for (int i = 0; i < items.size(); i++) {
                if (needsCheck(items.get(i), type.element())) {
                    visit(items.get(i), type.element(), path.item(i));
                }
            }
        } else if (type.form() == Type.Form.QUANTITY) {
            checkQuantity(value, path);
        } else if (value instanceof JsonString text) {
            checkText(text.value(), type, path);
        }
    }

    @SuppressWarnings("ReferenceEquality") // As in needsCheck.
    private void visitFields(JsonObject object, Type type, FieldPath path) {
        Definition definition = type.definition();
        int slot = (definition.name.hashCode() + object.hashOfKeys()) & (precedents.length - 1);
        Precedent known = precedents[slot];
        if (known != null && (known.definition != definition || !known.object.hasKeysOf(object))) {
            known = null;
        }
        Type[] fields = known == null ? new Type[object.size()] : known.fields;
        JsonObject sample = known == null ? null : known.object;
        int before = found.size();
        boolean struct = definition.form == Type.Form.STRUCT;
        if (struct) {
            around.add(new FieldHints.Place(path, type));
        }
        for (int i = 0; i < fields.length; i++) {
            Json value = object.valueAt(i);
            if (sample != null && sample.valueAt(i) == value) {
                continue;
            }
            String key = object.keyAt(i);
            Type field = sample == null ? type.field(key) : fields[i];
            if (field == null) {
                found.add(Mismatch.unknownField(path.field(key), FieldHints.hint(key, around)));
                continue;
            }
            fields[i] = field;
            if (needsCheck(value, field)) {
                visit(value, field, path.field(key));
            }
        }
        if (struct) {
            around.remove(around.size() - 1);
        }
        if (found.size() == before && known != null) {
            known.object = object;
        } else if (found.size() == before) {
            precedents[slot] = new Precedent(definition, fields, object);
        }
    }

    /** Whether the value itself is of that type, whatever it holds. */
    public static boolean fits(Json value, Type type) {
        return switch (type.form()) {
            case STRUCT, MAP -> value instanceof JsonObject;
            case LIST -> value instanceof JsonArray;
            case STRING, TIME, BYTES -> value instanceof JsonString;
            case INTEGER ->
                isInteger(value, type.openApi().string("format").equals("int32") ? Integer.SIZE : Long.SIZE);
            case NUMBER -> value instanceof JsonNumber;
            case BOOLEAN -> value instanceof JsonBoolean;
            case QUANTITY -> value instanceof JsonString || value instanceof JsonNumber;
            case INT_OR_STRING -> value instanceof JsonString || isInteger(value, Integer.SIZE);
            case ANY -> true;
        };
    }

    private static boolean isInteger(Json value, int bits) {
        return value instanceof JsonNumber number
                && number.isInteger()
                && number.value().unscaledValue().bitLength() < bits;
    }

    private void checkQuantity(Json value, FieldPath path) {
        try {
            Quantity.check(value);
        } catch (InvalidValueException invalid) {
            found.add(new Mismatch(
                    path, Problem.BAD_QUANTITY, TypeWords.badQuantity(value), String.valueOf(invalid.getMessage())));
        }
    }

    private void checkText(String text, Type type, FieldPath path) {
        if (type.form() == Type.Form.TIME && Times.parse(text) == null) {
            found.add(new Mismatch(
                    path,
                    Problem.BAD_TEXT,
                    "expected a time such as 2026-01-05T12:00:00Z",
                    "parsing time \"" + text + "\" as \"2006-01-02T15:04:05Z07:00\": cannot parse \"" + text
                            + "\" as \"2006\""));
        } else if (type.form() == Type.Form.BYTES && !isBase64(text)) {
            int at = 0;
            while (at < text.length()
                    && (Character.isLetterOrDigit(text.charAt(at)) || "+/\r\n".indexOf(text.charAt(at)) >= 0)) {
                at++;
            }
            found.add(new Mismatch(
                    path,
                    Problem.BAD_TEXT,
                    "expected base64 text",
                    "illegal base64 data at input byte " + (at == text.length() ? at - at % 4 : at)));
        }
    }

    private static boolean isBase64(String text) {
        String joined = text.replace("\n", "").replace("\r", "");
        try {
            Base64.getDecoder().decode(joined);
            return joined.length() % 4 == 0;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
