package dev.berth.sources.text;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonNull;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.IOContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.UTF8StreamJsonParser;
import tools.jackson.core.sym.ByteQuadsCanonicalizer;

/**
 * Jackson's parser over a text in memory, which can step over a field or an item that repeats an earlier one byte for
 * byte. Most of a pod repeats the pod before it, and comparing bytes is many times faster than parsing them.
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
        int compared = place.length + 1;
        if (place.length == 0
                || place.isField != isField
                || compared > _inputEnd - _inputPtr
                || !Arrays.equals(
                        _inputBuffer,
                        _inputPtr,
                        _inputPtr + compared,
                        _inputBuffer,
                        place.from,
                        place.from + compared)) {
            return false;
        }
        _inputPtr += place.length;
        _currInputRow += place.lines;
        // Counts the part, so that the next one needs its comma.
        _streamReadContext.expectComma();
        return true;
    }

    int offset() {
        return _inputPtr;
    }

    int line() {
        return _currInputRow;
    }

    /** Records what was parsed since that offset and line. */
    void remember(Place place, int offset, int line, boolean isField, String key, Json value) {
        place.key = key;
        place.value = value;
        place.isField = isField;
        place.from = offset;
        place.length = _inputPtr - offset;
        place.lines = _currInputRow - line;
    }
}
