package io.tutti.internal.rma;

import io.tutti.internal.data.Region;
import java.lang.ref.Reference;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Aligned values of 1, 2, 4 or 8 bytes, sign-extended to a {@code long}. Addresses are not checked. */
@SuppressWarnings("ReachabilityFenceUsage") // an access that throws has not touched memory
final class Bits {
    private static final long FIRST_LONG = UnsafeApi.arrayBaseOffset(long[].class);
    private static final int FILL_BYTES = 256;

    private Bits() {}

    static long load(@Nullable Object base, long address, int width) {
        return switch (width) {
            case Long.BYTES -> UnsafeApi.getLongVolatile(base, address);
            case Integer.BYTES -> UnsafeApi.getIntVolatile(base, address);
            case Short.BYTES -> UnsafeApi.getShortVolatile(base, address);
            default -> UnsafeApi.getByteVolatile(base, address);
        };
    }

    static void store(@Nullable Object base, long address, int width, long value) {
        switch (width) {
            case Long.BYTES -> UnsafeApi.putLong(base, address, value);
            case Integer.BYTES -> UnsafeApi.putInt(base, address, (int) value);
            case Short.BYTES -> UnsafeApi.putShort(base, address, (short) value);
            default -> UnsafeApi.putByte(base, address, (byte) value);
        }
    }

    static long compareAndExchange(long address, int width, long expected, long value) {
        return switch (width) {
            case Long.BYTES -> UnsafeApi.compareAndExchangeLong(null, address, expected, value);
            case Integer.BYTES -> UnsafeApi.compareAndExchangeInt(null, address, (int) expected, (int) value);
            case Short.BYTES -> UnsafeApi.compareAndExchangeShort(null, address, (short) expected, (short) value);
            default -> UnsafeApi.compareAndExchangeByte(null, address, (byte) expected, (byte) value);
        };
    }

    /** The value of a region that holds just one. */
    static long of(Region<?> cell) {
        if (isAlignedWord(cell)) {
            long value = load(cell.base(), cell.address(), (int) cell.bytes());
            Reference.reachabilityFence(cell);
            return value;
        }
        long[] word = new long[1];
        cell.read(0, word, FIRST_LONG, cell.bytes());
        return load(word, FIRST_LONG, (int) cell.bytes());
    }

    static void set(Region<?> cell, long value) {
        if (isAlignedWord(cell) && cell.isWritable()) {
            store(cell.base(), cell.address(), (int) cell.bytes(), value);
            Reference.reachabilityFence(cell);
            return;
        }
        long[] word = new long[1];
        store(word, FIRST_LONG, (int) cell.bytes(), value);
        cell.write(0, word, FIRST_LONG, cell.bytes());
    }

    private static boolean isAlignedWord(Region<?> cell) {
        return cell.isContiguous() && isAligned(cell.address(), (int) cell.bytes());
    }

    static boolean isAligned(long address, int width) {
        return (address & (width - 1)) == 0;
    }

    /** Repeats a value from a packed offset to the region's end. */
    static void fill(Region<?> region, long from, int width, long value) {
        long[] pattern = new long[FILL_BYTES / Long.BYTES];
        for (int at = 0; at < FILL_BYTES; at += width) {
            store(pattern, FIRST_LONG + at, width, value);
        }
        for (long at = from; at < region.bytes(); at += FILL_BYTES) {
            region.write(at, pattern, FIRST_LONG, Math.min(FILL_BYTES, region.bytes() - at));
        }
    }

    static Region<?> cell(int width, long value) {
        Region<?> cell = Region.allocate(width);
        set(cell, value);
        return cell;
    }
}
