package dev.berth.sources.live;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.TreeBuilder;
import dev.berth.sources.text.TextReader;
import dev.berth.sources.wire.Protobuf;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Consumer;

/** Turns answers into trees, for one thread. A long list is a hundred megabytes, so its pages share one buffer. */
final class Decoder {
    /** Enough of a list for its metadata. */
    private static final int HEAD = 2048;

    private final TextReader reader = new TextReader();
    private final TreeBuilder trees = new TreeBuilder();
    private final boolean keepsFieldSets;
    private byte[] buffer = new byte[HEAD];

    Decoder(boolean keepsFieldSets) {
        this.keepsFieldSets = keepsFieldSets;
    }

    JsonObject object(InputStream body) throws IOException {
        return object(body, head -> {});
    }

    /** Throws {@link IllegalArgumentException} if it is no object. {@code onHead} is given its first bytes. */
    JsonObject object(InputStream body, Consumer<byte[]> onHead) throws IOException {
        int length = body.readNBytes(buffer, 0, HEAD);
        onHead.accept(Arrays.copyOf(buffer, length));
        // Read first, so that a broken connection is told from broken JSON.
        length += body.readNBytes(buffer, length, buffer.length - length);
        while (length == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.multiplyExact(length, 2));
            length += body.readNBytes(buffer, length, buffer.length - length);
        }
        if (Protobuf.isOne(buffer, length)) {
            return Protobuf.reply(buffer, length, trees, text -> json(text, text.length), keepsFieldSets);
        }
        if (json(buffer, length) instanceof JsonObject object) {
            return object;
        }
        throw new IllegalArgumentException("not an object");
    }

    private Json json(byte[] text, int length) {
        try {
            return reader.reply(new ByteArrayInputStream(text, 0, length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
