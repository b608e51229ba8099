package dev.berth.sandbox.wire;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.sources.text.TextReader;
import dev.berth.sources.wire.Protobuf;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Decodes a request's body by its media type. Whatever is malformed is a 400. */
public final class Bodies {
    public static final int MOST_BYTES = 3 << 20;
    public static final String PROTOBUF = Protobuf.MEDIA_TYPE;
    private static final int DEEPEST_NESTING = 200;
    /** Past this a number is no float64, and arithmetic on it could take minutes. */
    private static final int LARGEST_EXPONENT = 400;

    private Bodies() {}

    /** The media type without its parameters. */
    public static String mediaType(String contentType) {
        return contentType.split(";", -1)[0].strip().toLowerCase(Locale.ROOT);
    }

    /** An object in JSON, YAML or protobuf. No media type means JSON. */
    public static JsonObject object(byte[] body, String mediaType) {
        return asObject(
                switch (mediaType) {
                    case "", "application/json" -> json(body);
                    case "application/yaml" -> yaml(body);
                    case PROTOBUF -> protobuf(body);
                    default -> throw unsupported(List.of("application/json", "application/yaml", PROTOBUF));
                });
    }

    private static Json protobuf(byte[] body) {
        try {
            return bounded(Protobuf.request(body, Bodies::json));
        } catch (Protobuf.Unknown kind) {
            throw unsupported(List.of("application/json", "application/yaml"));
        } catch (IllegalArgumentException malformed) {
            throw ApiException.badRequest(String.valueOf(malformed.getMessage()));
        }
    }

    public static JsonObject asObject(Json value) {
        if (value instanceof JsonObject object) {
            return object;
        }
        throw ApiException.badRequest("the body of the request must be an object");
    }

    public static Json json(byte[] body) {
        try {
            return bounded(JsonText.parse(new String(body, StandardCharsets.UTF_8)));
        } catch (IllegalArgumentException malformed) {
            throw ApiException.badRequest("json parse error: " + malformed.getMessage());
        }
    }

    public static Json yaml(byte[] body) {
        try {
            return bounded(TextReader.valueOf(body));
        } catch (IllegalArgumentException malformed) {
            throw ApiException.badRequest("error decoding YAML: " + malformed.getMessage());
        }
    }

    public static ApiException unsupported(List<String> accepted) {
        return new ApiException(
                415,
                "UnsupportedMediaType",
                "the body of the request was in an unknown format - accepted media types include: "
                        + String.join(", ", accepted));
    }

    /** Refuses a value that a body could not have carried, such as one that aliases or patches have grown. */
    public static <T extends Json> T bounded(T value) {
        measure(value, 0, 0);
        return value;
    }

    private static long measure(Json value, int depth, long sizeSoFar) {
        if (depth > DEEPEST_NESTING) {
            throw tooDeep();
        }
        long size = sizeSoFar + 1;
        if (value instanceof JsonObject object) {
            for (int i = 0; i < object.size(); i++) {
                size = measure(
                        object.valueAt(i), depth + 1, size + object.keyAt(i).length());
            }
        } else if (value instanceof JsonArray items) {
            for (Json item : items) {
                size = measure(item, depth + 1, size);
            }
        } else if (value instanceof JsonString text) {
            size += text.value().length();
        } else if (value instanceof JsonNumber number
                && Math.abs((long) number.value().scale()) > LARGEST_EXPONENT) {
            throw ApiException.badRequest("the number " + number + " is out of range");
        }
        if (size > MOST_BYTES) {
            throw new ApiException(413, "RequestEntityTooLarge", "Request entity too large: limit is " + MOST_BYTES);
        }
        return size;
    }

    private static ApiException tooDeep() {
        return ApiException.badRequest("the object is nested more than " + DEEPEST_NESTING + " levels deep");
    }
}
