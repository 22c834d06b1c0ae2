package io.tutti.internal.tracing.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * How a number is stored. A compressed one is a count and then as many bytes, lowest first; zero is the count 0 alone,
 * and "all bits set" is {@link Otf2#ESCAPE} alone.
 */
public enum Encoding {
    U8,
    /** Compressed, from 32 bits. */
    C32,
    /** Compressed, from 64 bits. */
    C64,
    /** Like {@link #C64}, but -1 is a number like any other. */
    S64;

    /** No number takes more. {@link #put} may store zeros up to here. */
    public static final int MAX_BYTES = 1 + Long.BYTES;

    /** Returns the offset after the number. */
    public int put(MutableDirectBuffer buffer, int offset, long value) {
        if (this == U8 || (value == Otf2.UNDEFINED && this != S64)) {
            buffer.putByte(offset, (byte) value);
            return offset + 1;
        }
        long bits = this == C32 ? value & 0xFFFF_FFFFL : value;
        int count = Long.BYTES - (Long.numberOfLeadingZeros(bits) >>> 3);
        buffer.putByte(offset, (byte) count);
        buffer.putLong(offset + 1, bits, LITTLE_ENDIAN);
        return offset + 1 + count;
    }

    /** Reads a number, and moves past it. One of 32 bits comes back signed, so that "undefined" is always -1. */
    public long get(ByteBuffer buffer) {
        int first = Byte.toUnsignedInt(buffer.get());
        if (this == U8) {
            return first;
        }
        if (first == Otf2.ESCAPE) {
            return Otf2.UNDEFINED;
        }
        long value = 0;
        for (int place = 0; place < first; place++) {
            value |= Byte.toUnsignedLong(buffer.get()) << (Byte.SIZE * place);
        }
        return this == C32 ? (int) value : value;
    }
}
