package dev.berth.sources.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Steps through the fields of one protobuf message. What is malformed throws {@link IllegalArgumentException}. */
final class Wire {
    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int DELIMITED = 2;
    private static final int FIXED_32 = 5;

    final byte[] bytes;
    private final int limit;
    private int at;
    private int type;

    /** The present field: its number, and its value or where that lies. */
    int number;

    long value;
    int start;
    int end;

    Wire(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.at = from;
        this.limit = to;
    }

    boolean next() {
        if (at == limit) {
            return false;
        }
        enter();
        if (type == DELIMITED) {
            skip(value);
        }
        return true;
    }

    /** Reads a field as far as its content, so that a message which is cut short can still be looked into. */
    void enter() {
        long tag = varint();
        number = (int) (tag >>> 3) & Integer.MAX_VALUE;
        type = (int) tag & 7;
        switch (type) {
            case VARINT, DELIMITED -> value = varint();
            case FIXED_64 -> {
                skip(Long.BYTES);
                value = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(start);
            }
            case FIXED_32 -> skip(Integer.BYTES);
            default -> throw malformed();
        }
    }

    /** Goes on only to another field of the same number. Encoders write the items of a list one after another. */
    boolean nextAlike() {
        if (at == limit) {
            return false;
        }
        int before = at;
        boolean isAlike = varint() >>> 3 == number;
        at = before;
        return isAlike && next();
    }

    boolean isDelimited() {
        return type == DELIMITED;
    }

    boolean isDouble() {
        return type == FIXED_64;
    }

    /** The present field as a message. */
    Wire inner() {
        if (type != DELIMITED) {
            throw malformed();
        }
        return new Wire(bytes, start, end);
    }

    /** A cursor at that field of the present field's message; null if it has none. */
    @Nullable
    Wire find(int wanted) {
        Wire part = inner();
        while (part.next()) {
            if (part.number == wanted) {
                return part;
            }
        }
        return null;
    }

    long numberAt(int field) {
        Wire part = find(field);
        return part == null ? 0 : part.value;
    }

    String textAt(int field) {
        Wire part = find(field);
        return part == null ? "" : part.text();
    }

    String text() {
        if (type != DELIMITED) {
            throw malformed();
        }
        return new String(bytes, start, end - start, StandardCharsets.UTF_8);
    }

    static IllegalArgumentException malformed() {
        return new IllegalArgumentException("the protobuf message is malformed");
    }

    private void skip(long length) {
        if (length < 0 || length > limit - at) {
            throw malformed();
        }
        start = at;
        at += (int) length;
        end = at;
    }

    private long varint() {
        long result = 0;
        for (int shift = 0; shift < Long.SIZE && at < limit; shift += 7) {
            byte next = bytes[at++];
            result |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return result;
            }
        }
        throw malformed();
    }
}
