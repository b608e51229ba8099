package dev.berth.sources.text;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonBoolean;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.TreeBuilder;
import dev.berth.sources.text.SkippingParser.Place;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;

/** Builds trees from JSON values that follow each other, which covers JSON Lines. */
final class JsonTrees {
    private static final JsonFactory FACTORY = new SkippingParser.Factory(JsonFactory.builder()
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .enable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.SCALAR_LENGTH)
                    .maxNumberLength(Limits.NUMBER_LENGTH)
                    .build()));

    private final TreeBuilder trees;
    private final @Nullable LineBudget budget;

    /** Without a budget, no lines are kept. */
    JsonTrees(TreeBuilder trees, @Nullable LineBudget budget) {
        this.trees = trees;
        this.budget = budget;
    }

    void read(Reader text, List<Document> documents, List<Problem> problems) throws IOException {
        read(FACTORY.createParser(ObjectReadContext.empty(), text), documents, problems);
    }

    /** For text that is known to be UTF-8, which Jackson reads faster undecoded. */
    void read(InputStream utf8, List<Document> documents, List<Problem> problems) throws IOException {
        read(FACTORY.createParser(ObjectReadContext.empty(), utf8), documents, problems);
    }

    /** The same for text in memory, in which it does not parse again what repeats. The budget must be spent. */
    void read(byte[] utf8, int length, List<Document> documents, List<Problem> problems) throws IOException {
        read(FACTORY.createParser(ObjectReadContext.empty(), utf8, 0, length), documents, problems);
    }

    private void read(JsonParser parser, List<Document> documents, List<Problem> problems) throws IOException {
        try (parser) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                Lines lines = budget == null ? null : new Lines("", lineOf(parser));
                Json value = value(parser, token, lines, new Place(), 0);
                documents.add(new Document(value, lines == null ? Lines.UNKNOWN : lines, ""));
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException malformed) {
            int line = malformed.getLocation() == null
                    ? lineOf(parser)
                    : malformed.getLocation().getLineNr();
            problems.add(new Problem(line, describe(malformed)));
        } catch (Unreadable refused) {
            problems.add(refused.problem());
        }
    }

    private Json value(JsonParser parser, JsonToken token, @Nullable Lines lines, Place place, int depth) {
        return switch (token) {
            case VALUE_STRING -> trees.string(parser.getStringCharacters(), parser.getStringOffset(), lengthOf(parser));
            case START_OBJECT -> trees.endObject(parts(parser, true, lines, place, depth + 1));
            case START_ARRAY -> trees.endArray(parts(parser, false, lines, place, depth + 1));
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser, token);
            case VALUE_TRUE -> JsonBoolean.TRUE;
            case VALUE_FALSE -> JsonBoolean.FALSE;
            default -> JsonNull.NULL;
        };
    }

    /** Adds the fields of an object or the items of an array to the builder, and gives where they begin. */
    private int parts(JsonParser parser, boolean areFields, @Nullable Lines lines, Place whole, int depth) {
        int begin = trees.begin();
        // A list's items are each compared with the one before, and what is inside them with its like there.
        if (depth > LineBudget.DEPTH_OF_LIST_ITEMS && parser instanceof SkippingParser skipping) {
            addParts(skipping, areFields, whole, depth);
            return begin;
        }
        for (int index = 0; ; index++) {
            String key = areFields ? parser.nextName() : "";
            if (key == null || (!areFields && parser.nextToken() == JsonToken.END_ARRAY)) {
                return begin;
            }
            checkLimits(parser, depth, index);
            Lines part =
                    lines != null && budget != null && budget.allows(depth) ? lines.add(key, lineOf(parser)) : null;
            trees.add(key, value(parser, areFields ? parser.nextToken() : parser.currentToken(), part, whole, depth));
        }
    }

    private void addParts(SkippingParser parser, boolean areFields, Place whole, int depth) {
        for (int index = 0; ; index++) {
            Place place = whole.part(index);
            if (!parser.skips(place, areFields)) {
                JsonToken token = parser.enter(place, areFields);
                if (token.isStructEnd()) {
                    return;
                }
                checkLimits(parser, depth, index);
                parser.leave(place, value(parser, token, null, place, depth));
            }
            trees.add(place.key, place.value);
        }
    }

    private static void checkLimits(JsonParser parser, int depth, int index) {
        if (depth > Limits.NESTING || index >= Limits.ENTRIES) {
            throw new Unreadable.OverLimit(lineOf(parser), depth > Limits.NESTING ? Limits.TOO_DEEP : Limits.TOO_MANY);
        }
    }

    private Json number(JsonParser parser, JsonToken token) {
        if (token == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return trees.number(parser.getLongValue());
        }
        double value = parser.getDoubleValue();
        if (Double.isInfinite(value)) {
            throw new Unreadable(lineOf(parser), "a number is too large");
        }
        return new JsonNumber(BigDecimal.valueOf(value));
    }

    private static int lengthOf(JsonParser parser) {
        int length = parser.getStringLength();
        if (length > Limits.SCALAR_LENGTH) {
            throw new Unreadable.OverLimit(lineOf(parser), Limits.TOO_LONG);
        }
        return length;
    }

    private static int lineOf(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }

    private static String describe(JacksonException malformed) {
        String message = malformed.getOriginalMessage();
        if (malformed instanceof UnexpectedEndOfInputException || message.contains("end-of-input")) {
            return "the JSON ends in the middle of a value: the file is truncated";
        }
        if (malformed instanceof StreamConstraintsException) {
            return message.startsWith("String") ? Limits.TOO_LONG : "a key or a number is longer than berth's limit";
        }
        // The text that Jackson quotes may be a credential, and the rest of its message is advice for programmers.
        return "not valid JSON: "
                + message.replaceAll("(?s)( \\(not recognized as one|: enable `| \\(for \\w+ starting).*", "")
                        .replaceFirst("(?s)(token|name) '.*?'(?=:|$)", "$1");
    }
}
