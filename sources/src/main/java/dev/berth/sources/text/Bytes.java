package dev.berth.sources.text;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** A stretch of UTF-8 in a buffer. Positions are the buffer's. */
final class Bytes {
    final byte[] array;
    final int from;
    final int to;

    Bytes(byte[] array, int from, int to) {
        this.array = array;
        this.from = from;
        this.to = to;
    }

    Bytes(byte[] array) {
        this(array, 0, array.length);
    }

    static Bytes of(String text) {
        return new Bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    static Bytes joined(List<Bytes> parts) {
        int length = 0;
        for (Bytes part : parts) {
            length += part.length();
        }
        ByteBuffer whole = ByteBuffer.allocate(length);
        for (Bytes part : parts) {
            whole.put(part.array, part.from, part.length());
        }
        return new Bytes(whole.array());
    }

    int length() {
        return to - from;
    }

    Bytes part(int start, int end) {
        return new Bytes(array, start, end);
    }

    /** One that outlives the buffer's next filling. */
    Bytes copy() {
        return new Bytes(Arrays.copyOfRange(array, from, to));
    }

    boolean has(Bytes text, int position) {
        int end = position + text.length();
        return end <= to && Arrays.equals(array, position, end, text.array, text.from, text.to);
    }

    boolean spells(Bytes text) {
        return length() == text.length() && has(text, from);
    }

    /** Negative if it is not here. */
    int indexOf(Bytes text) {
        byte[] all = array;
        byte first = text.array[text.from];
        for (int i = from, end = to; i < end; i++) {
            if (all[i] == first && has(text, i)) {
                return i;
            }
        }
        return -1;
    }
}
