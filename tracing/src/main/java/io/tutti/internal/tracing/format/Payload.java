package io.tutti.internal.tracing.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.agrona.ExpandableArrayBuffer;

/** Fields, one after another. */
public final class Payload {
    private final ExpandableArrayBuffer bytes = new ExpandableArrayBuffer();
    private int length;

    public Payload u8(int... values) {
        for (int value : values) {
            put(Encoding.U8, value);
        }
        return this;
    }

    public Payload c32(int... values) {
        for (int value : values) {
            put(Encoding.C32, value);
        }
        return this;
    }

    public Payload c64(long... values) {
        for (long value : values) {
            put(Encoding.C64, value);
        }
        return this;
    }

    Payload u64(long... values) {
        for (long value : values) {
            bytes.putLong(length, value, LITTLE_ENDIAN);
            length += Long.BYTES;
        }
        return this;
    }

    /** A NUL would end the text early, so it becomes the replacement character. */
    public Payload text(String text) {
        return append(text.replace('\0', '\uFFFD').getBytes(UTF_8)).u8(0);
    }

    Payload append(byte[] more) {
        bytes.putBytes(length, more);
        length += more.length;
        return this;
    }

    private void put(Encoding encoding, long value) {
        length = encoding.put(bytes, length, value);
    }

    int length() {
        return length;
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes.byteArray(), length);
    }
}
