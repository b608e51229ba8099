package dev.berth.sources.text;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonNull;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.IOContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.UTF8StreamJsonParser;
import tools.jackson.core.sym.ByteQuadsCanonicalizer;

/**
 * Jackson's parser over a text in memory, which can step over a field or an item that repeats an earlier one byte for
 * byte, or over its key if only that does. Most of a pod repeats the pod before it, and comparing bytes is many times
 * faster than parsing them.
 */
final class SkippingParser extends UTF8StreamJsonParser {
    /** Gives such a parser for an array of UTF-8, and Jackson's own for anything else. */
    static final class Factory extends JsonFactory {
        private static final long serialVersionUID = 1;

        Factory(JsonFactoryBuilder settings) {
            super(settings);
        }

        @Override
        protected JsonParser _createParser(ObjectReadContext read, IOContext io, byte[] text, int from, int length) {
            ByteQuadsCanonicalizer names = _byteSymbolCanonicalizer.makeChild(_factoryFeatures);
            return new SkippingParser(
                    read, io, _streamReadFeatures, _formatReadFeatures, names, text, from, from + length);
        }
    }

    /** A place in a tree, such as the second field of the first container, with what was last parsed there. */
    static final class Place {
        private static final Place[] NONE = {};
        /** Later parts share the last place, which bounds the memory that a long array takes. */
        private static final int MOST_PARTS = 256;

        String key = "";
        Json value = JsonNull.NULL;

        private @Nullable Place[] parts = NONE;
        private boolean isField;
        // Its text starts where the value before it ends, so it has a comma unless it is the first part.
        private int from;
        private int length;
        private int lines;
        // The same up to the first byte of its value, or of the bracket that closed the whole in its place.
        private @Nullable JsonToken token;
        private int leadLength;
        private int leadLines;

        Place part(int index) {
            int at = Math.min(index, MOST_PARTS - 1);
            if (at >= parts.length) {
                parts = Arrays.copyOf(parts, 2 * at + 2);
            }
            Place part = parts[at];
            if (part == null) {
                part = new Place();
                parts[at] = part;
            }
            return part;
        }
    }

    /** One comparison that goes on so far beyond a part mostly settles the next few as well. */
    private static final int LOOK_AHEAD = 1024;

    // The text from the current position up to that offset repeats the text that lies that distance before it.
    private int repeatsUntil;
    private int distance;

    private SkippingParser(
            ObjectReadContext read,
            IOContext io,
            int features,
            int jsonFeatures,
            ByteQuadsCanonicalizer names,
            byte[] text,
            int from,
            int to) {
        super(read, io, features, jsonFeatures, null, names, text, from, to, 0, false);
    }

    /** Steps over the next field or item if it is written as the last one in its place was. */
    boolean skips(Place place, boolean isField) {
        // The byte after it counts too, since 12 may go on as 123.
        if (place.length == 0 || place.isField != isField || !repeats(place.from, place.length + 1)) {
            return false;
        }
        place.from = _inputPtr;
        _inputPtr += place.length;
        _currInputRow += place.lines;
        // Counts the part, so that the next one needs its comma.
        _streamReadContext.expectComma();
        return true;
    }

    /** Goes to the first token of the next part's value, or to the closing bracket. A field's key is then in the place. */
    JsonToken enter(Place place, boolean isField) {
        int from = _inputPtr;
        int line = _currInputRow;
        JsonToken token = place.token;
        if (token != null && place.isField == isField && repeats(place.from, place.leadLength)) {
            _inputPtr += place.leadLength;
            _currInputRow += place.leadLines;
            arriveAt(token);
        } else {
            token = nextToken();
            place.key = token == JsonToken.PROPERTY_NAME ? currentName() : "";
            token = token == JsonToken.PROPERTY_NAME ? nextToken() : token;
            // Jackson has read all of any other value by now.
            place.token = token == JsonToken.VALUE_STRING || !token.isScalarValue() ? token : null;
            place.isField = isField;
            place.leadLength = _inputPtr - from;
            place.leadLines = _currInputRow - line;
        }
        place.from = from;
        place.length = 0;
        place.lines = -line;
        return token;
    }

    /** Records the value that was parsed since the place was entered. */
    void leave(Place place, Json value) {
        place.value = value;
        place.length = _inputPtr - place.from;
        place.lines += _currInputRow;
    }

    /** Leaves Jackson as it would be had it read the token that ends at the current position. */
    private void arriveAt(JsonToken token) {
        _tokenInputRow = _currInputRow;
        _currToken = token;
        if (token.isStructEnd()) {
            _streamReadContext = _streamReadContext.clearAndGetParent();
            return;
        }
        _streamReadContext.expectComma();
        if (token == JsonToken.START_OBJECT) {
            createChildObjectContext(_currInputRow, 1);
        } else if (token == JsonToken.START_ARRAY) {
            createChildArrayContext(_currInputRow, 1);
        } else {
            _tokenIncomplete = true;
        }
    }

    /** Whether that many bytes at the current position are those at the earlier one. */
    private boolean repeats(int earlier, int length) {
        if (_inputPtr - earlier != distance || repeatsUntil < _inputPtr) {
            distance = _inputPtr - earlier;
            repeatsUntil = _inputPtr;
        }
        int needed = _inputPtr + length;
        int at = repeatsUntil;
        if (at < needed && needed <= _inputEnd && _inputBuffer[at] == _inputBuffer[at - distance]) {
            int end = Math.min(_inputEnd, needed + LOOK_AHEAD);
            int equal = Arrays.mismatch(_inputBuffer, at, end, _inputBuffer, at - distance, end - distance);
            repeatsUntil = equal < 0 ? end : at + equal;
        }
        return repeatsUntil >= needed;
    }
}
