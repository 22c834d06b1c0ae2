package io.tutti.internal.data;

import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** Unchecked copies between (base, address) pairs. */
final class Memory {
    private Memory() {}

    /** The ranges may overlap. One word is moved without the call that a bulk copy costs. */
    static void copy(@Nullable Object from, long fromAddress, @Nullable Object to, long toAddress, long length) {
        if (length == Long.BYTES) {
            UnsafeApi.putLongUnaligned(to, toAddress, UnsafeApi.getLongUnaligned(from, fromAddress));
        } else if (length == Integer.BYTES) {
            UnsafeApi.putIntUnaligned(to, toAddress, UnsafeApi.getIntUnaligned(from, fromAddress));
        } else {
            UnsafeApi.copyMemory(from, fromAddress, to, toAddress, length);
        }
    }

    /** Copies from memory to a packed stream if {@code reading}, else the other way. */
    static void move(
            boolean reading,
            @Nullable Object memory,
            long address,
            @Nullable Object stream,
            long streamAddress,
            long length) {
        if (reading) {
            copy(memory, address, stream, streamAddress, length);
        } else {
            copy(stream, streamAddress, memory, address, length);
        }
    }

    /** Moves bytes {@code [skip, skip + length)} of a run of words that memory holds in the other byte order. */
    static void moveSwapped(
            boolean reading,
            int width,
            @Nullable Object memory,
            long run,
            long skip,
            @Nullable Object stream,
            long streamAddress,
            long length) {
        int mask = width - 1;
        for (long done = 0; done < length; ) {
            long at = skip + done;
            long whole = (at & mask) == 0 ? (length - done) & -width : 0;
            if (whole == 0) {
                move(reading, memory, run + (at ^ mask), stream, streamAddress + done, 1);
            } else if (reading) {
                UnsafeApi.copySwapMemory(memory, run + at, stream, streamAddress + done, whole, width);
            } else {
                UnsafeApi.copySwapMemory(stream, streamAddress + done, memory, run + at, whole, width);
            }
            done += Math.max(whole, 1);
        }
    }

    /** Returns the index of the piece that holds {@code offset}, given the pieces' strictly ascending starts. */
    static int pieceAt(long[] starts, long offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
