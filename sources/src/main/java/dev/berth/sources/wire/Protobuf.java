package dev.berth.sources.wire;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.TreeBuilder;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.schema.Resource;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import dev.berth.sources.wire.Message.Field;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Kubernetes' protobuf encoding, read into the tree that the same object has in JSON, but for its nulls. The schema
 * gives each field's type and {@link Message} its number. What is malformed throws {@link IllegalArgumentException}.
 */
public final class Protobuf {
    public static final String MEDIA_TYPE = "application/vnd.kubernetes.protobuf";

    private static final byte[] MAGIC = {'k', '8', 's', 0};
    private static final String META = "io.k8s.apimachinery.pkg.apis.meta.v1.";
    private static final String LIST = "List";
    private static final int DEEPEST_NESTING = 200;
    private static final int SLOTS = 1 << 12;
    private static final Map<String, String> WITHOUT_RESOURCE = Map.of(
            "Status",
            META + "Status",
            "DeleteOptions",
            META + "DeleteOptions",
            "Eviction",
            "io.k8s.api.policy.v1.Eviction",
            "Scale",
            "io.k8s.api.autoscaling.v1.Scale");

    /** A kind or a field that berth's table lacks, as those of later releases. JSON would have carried it. */
    public static final class Unknown extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Unknown() {}
    }

    private final byte[] bytes;
    private final TreeBuilder trees;
    private final Function<byte[], Json> json;
    private final boolean skipsUnknownFields;
    private final boolean keepsFieldSets;

    // The last value of each field and length, with its place. Replicas are neighbours, and most of their bytes repeat.
    private final @Nullable Field[] recentFields = new Field[SLOTS];
    private final @Nullable Json[] recentValues = new Json[SLOTS];
    private final int[] recentStarts = new int[SLOTS];
    private final int[] recentEnds = new int[SLOTS];

    private Protobuf(
            byte[] bytes,
            TreeBuilder trees,
            Function<byte[], Json> json,
            boolean skipsUnknownFields,
            boolean keepsFieldSets) {
        this.keepsFieldSets = keepsFieldSets;
        this.json = json;
        this.bytes = bytes;
        this.trees = trees;
        this.skipsUnknownFields = skipsUnknownFields;
    }

    /** Not definitions, whose schemas have zero values of which the tables do not say whether JSON leaves them out. */
    public static boolean knows(Kind<?> kind) {
        Resource resource = Schema.resource(kind.apiVersion(), kind.name());
        return resource != null && Message.isKnown(resource.type()) && !kind.equals(CustomDefinition.KIND);
    }

    public static boolean isOne(byte[] body, int length) {
        return length >= MAGIC.length && Arrays.equals(body, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    /**
     * A server's answer, in the first bytes of {@code body}. An unknown field throws {@link Unknown}, so none is lost.
     *
     * @param json for the fields that hold text
     * @param keepsFieldSets whether the entries of {@code managedFields} keep their {@code fieldsV1}
     */
    public static JsonObject reply(
            byte[] body, int length, TreeBuilder trees, Function<byte[], Json> json, boolean keepsFieldSets) {
        return new Protobuf(body, trees, json, false, keepsFieldSets).decode(length);
    }

    /** A client's request. As an API server does, it passes over the fields that it does not know. */
    public static JsonObject request(byte[] body, Function<byte[], Json> json) {
        return new Protobuf(body, new TreeBuilder(), json, true, true).decode(body.length);
    }

    /** The token of a list's next page, from the first bytes of this one; empty if they hold none. */
    public static String continueToken(byte[] head) {
        try {
            Wire wire = envelope(head, head.length);
            wire.next();
            wire.enter();
            return wire.next() ? wire.textAt(3) : "";
        } catch (IllegalArgumentException tooShortOrJson) {
            return "";
        }
    }

    private static Wire envelope(byte[] body, int length) {
        if (!isOne(body, length)) {
            throw new IllegalArgumentException(
                    "provided data does not appear to be a protobuf message, expected prefix [107 56 115 0]");
        }
        return new Wire(body, MAGIC.length, length);
    }

    private JsonObject decode(int length) {
        String apiVersion = "";
        String kind = "";
        Wire content = null;
        for (Wire envelope = envelope(bytes, length); envelope.next(); ) {
            if (envelope.number == 1) {
                apiVersion = envelope.textAt(1);
                kind = envelope.textAt(2);
            } else if (envelope.number == 2) {
                content = envelope.inner();
            }
        }
        if (content == null) {
            throw Wire.malformed();
        }
        try {
            return kind.endsWith(LIST)
                    ? list(content, apiVersion, kind.substring(0, kind.length() - LIST.length()))
                    : object(content, root(apiVersion, kind), apiVersion, kind);
        } catch (DateTimeException | ArithmeticException outOfRange) {
            throw new IllegalArgumentException("the protobuf message holds a value that is out of range", outOfRange);
        }
    }

    private static Field root(String apiVersion, String kind) {
        Resource resource = Schema.resource(apiVersion, kind);
        String other = WITHOUT_RESOURCE.get(kind);
        if (resource != null && Message.isKnown(resource.type())) {
            return new Field("", resource.type());
        }
        if (other == null) {
            throw new Unknown();
        }
        return new Field("", Schema.type(other));
    }

    private JsonObject list(Wire content, String apiVersion, String kind) {
        Field item = root(apiVersion, kind);
        Json metadata = JsonObject.EMPTY;
        List<Json> items = new ArrayList<>();
        while (content.next()) {
            if (content.number == 1) {
                metadata = value(content, new Field("", Schema.type(META + "ListMeta")), 0);
            } else {
                items.add(object(content.inner(), item, apiVersion, kind));
            }
        }
        return JsonObject.of("metadata", metadata, "items", JsonArray.of(items));
    }

    private JsonObject object(Wire content, Field root, String apiVersion, String kind) {
        int begin = trees.begin();
        trees.add("apiVersion", trees.string(apiVersion));
        trees.add("kind", trees.string(kind));
        addFields(content, root.message(), 0);
        return trees.endObject(begin);
    }

    private void addFields(Wire wire, Message message, int depth) {
        if (depth > DEEPEST_NESTING) {
            throw new IllegalArgumentException("the object is nested more than " + DEEPEST_NESTING + " levels deep");
        }
        while (wire.next()) {
            Field field = message.field(wire.number);
            if (field == null) {
                if (!skipsUnknownFields) {
                    throw new Unknown();
                }
            } else if (field.isInlined) {
                addFields(wire.inner(), field.message(), depth);
            } else if (field.form == Type.Form.LIST) {
                trees.add(field.name, items(wire, field.element(), depth + 1));
            } else if (field.form == Type.Form.MAP) {
                trees.add(field.name, entries(wire, field.element(), depth + 1));
            } else if ((!field.omitsZero || wire.value != 0) && (keepsFieldSets || !field.isFieldSet)) {
                // Go sends the zero values that its JSON leaves out.
                Json value = value(wire, field, depth + 1);
                if (value != JsonNull.NULL) {
                    trees.add(field.name, value);
                }
            }
        }
    }

    private Json items(Wire wire, Field item, int depth) {
        int begin = trees.begin();
        do {
            trees.add(value(wire, item, depth));
        } while (wire.nextAlike());
        return trees.endArray(begin);
    }

    private Json entries(Wire wire, Field element, int depth) {
        int begin = trees.begin();
        do {
            Wire value = wire.find(2);
            if (value != null && element.form == Type.Form.LIST) {
                // A map cannot hold a repeated field, so a list in one is wrapped in a message.
                Wire first = value.find(1);
                trees.add(wire.textAt(1), first == null ? JsonArray.EMPTY : items(first, element.element(), depth));
            } else {
                trees.add(wire.textAt(1), value == null ? JsonNull.NULL : value(value, element, depth));
            }
        } while (wire.nextAlike());
        return trees.endObject(begin);
    }

    private Json value(Wire wire, Field field, int depth) {
        if (!wire.isDelimited()) {
            if (wire.isDouble()) {
                return Json.of(Double.longBitsToDouble(wire.value));
            }
            return field.form == Type.Form.BOOLEAN ? Json.of(wire.value != 0) : trees.number(wire.value);
        }
        int slot = (field.hash + 31 * (wire.end - wire.start)) & (SLOTS - 1);
        Json known = recentValues[slot];
        if (known != null
                && recentFields[slot] == field
                && Arrays.equals(bytes, recentStarts[slot], recentEnds[slot], bytes, wire.start, wire.end)) {
            return known;
        }
        Json value = delimited(wire, field, depth);
        recentFields[slot] = field;
        recentValues[slot] = value;
        recentStarts[slot] = wire.start;
        recentEnds[slot] = wire.end;
        return value;
    }

    private Json delimited(Wire wire, Field field, int depth) {
        return switch (field.form) {
            case STRUCT -> {
                if (field.isClaim) {
                    // A StatefulSet's claim templates have their kind in JSON, and protobuf has no field for it.
                    yield object(wire.inner(), field, Kinds.CLAIM.apiVersion(), Kinds.CLAIM.name());
                }
                int begin = trees.begin();
                addFields(wire.inner(), field.message(), depth);
                yield trees.endObject(begin);
            }
            case BYTES -> Json.of(Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, wire.start, wire.end)));
            case QUANTITY -> trees.string(wire.textAt(1));
            case INT_OR_STRING -> wire.numberAt(1) == 0 ? trees.number(wire.numberAt(2)) : trees.string(wire.textAt(3));
            case TIME -> wire.value == 0 ? JsonNull.NULL : time(wire, field.type);
            case ANY -> freeForm(wire, field.type, depth);
            case STRING -> trees.string(wire.text());
            case MAP, LIST, INTEGER, NUMBER, BOOLEAN -> throw Wire.malformed();
        };
    }

    private Json time(Wire wire, Type type) {
        Instant time = Instant.ofEpochSecond(wire.numberAt(1), wire.numberAt(2));
        return trees.string(type.name().endsWith("MicroTime") ? MicroTime.FORMAT.format(time) : Times.format(time));
    }

    /** JSON text in a wrapper, or one of the either-or types of a CustomResourceDefinition's schema. */
    private Json freeForm(Wire wire, Type type, int depth) {
        int either = type.name().indexOf("JSONSchemaPropsOr");
        if (either < 0) {
            if (type.name().endsWith("Status")) {
                return JsonObject.EMPTY;
            }
            Wire text = wire.find(1);
            return text == null || text.start == text.end
                    ? JsonNull.NULL
                    : json.apply(Arrays.copyOfRange(bytes, text.start, text.end));
        }
        Type schema = Schema.type(type.name().substring(0, either) + "JSONSchemaProps");
        boolean orBool = type.name().endsWith("Bool");
        Wire nested = wire.find(orBool ? 2 : 1);
        if (nested != null) {
            return value(nested, new Field("", schema), depth);
        }
        if (orBool) {
            return Json.of(wire.numberAt(1) != 0);
        }
        Wire first = wire.find(2);
        Field item = new Field("", type.name().endsWith("StringArray") ? schema.fieldOrAny("id") : schema);
        return first == null ? JsonArray.EMPTY : items(first, item, depth);
    }

    private static final class MicroTime {
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT)
                .withZone(ZoneOffset.UTC);
    }
}
