package io.tutti.internal.io;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/**
 * The runs that one rank accesses within one stretch of the file, in a form that can be sent: groups of offset, length,
 * count and stride. Every copy checks its bounds, since the runs may come from another rank.
 */
final class ByteRuns {
    private static final int GROUP = 4;

    private int[] fields = new int[16 * GROUP];
    private int used;

    /** Takes the runs of a range of a stream, with offsets counted from {@code origin}. */
    ByteRuns set(Tiling tiling, long from, long to, long origin) {
        used = 0;
        tiling.visit(from, to, (offset, length, count, stride) -> {
            if (used == fields.length) {
                fields = Arrays.copyOf(fields, 2 * used);
            }
            fields[used++] = (int) (offset - origin);
            fields[used++] = (int) length;
            fields[used++] = (int) count;
            fields[used++] = (int) stride;
        });
        return this;
    }

    Buffer<int[]> message() {
        return Buffer.of(fields, 0, used);
    }

    /** Returns where to receive another rank's {@link #message}. */
    Buffer<int[]> expect(int length) {
        fields = length > fields.length ? new int[length] : fields;
        used = length;
        return message();
    }

    int bytes() {
        int bytes = 0;
        for (int i = 0; i < used; i += GROUP) {
            bytes += fields[i + 1] * fields[i + 2];
        }
        return bytes;
    }

    /** Copies packed data to its places in an image of the stretch, and marks those. */
    void scatter(ByteBuffer data, ByteBuffer image, ByteMask marks) {
        for (int i = 0, packed = 0; i < used; packed += fields[i + 1] * fields[i + 2], i += GROUP) {
            copy(data, packed, fields[i + 1], image, fields[i], fields[i + 3], fields[i + 1], fields[i + 2]);
            marks.add(fields[i], fields[i + 1], fields[i + 2], fields[i + 3]);
        }
    }

    void gather(ByteBuffer image, ByteBuffer data) {
        for (int i = 0, packed = 0; i < used; packed += fields[i + 1] * fields[i + 2], i += GROUP) {
            copy(image, fields[i], fields[i + 3], data, packed, fields[i + 1], fields[i + 1], fields[i + 2]);
        }
    }

    /** Copies between direct buffers. Runs of one word are moved without a call or a check for each. */
    @SuppressWarnings("ReachabilityFenceUsage") // nothing throws once memory is touched
    private static void copy(
            ByteBuffer source,
            int from,
            int sourceStride,
            ByteBuffer target,
            int to,
            int targetStride,
            int length,
            int count) {
        long in = addressOf(source, from, sourceStride, length, count);
        long out = addressOf(target, to, targetStride, length, count);
        if (length == Long.BYTES) {
            for (int run = 0; run < count; run++, in += sourceStride, out += targetStride) {
                UnsafeApi.putLongUnaligned(null, out, UnsafeApi.getLongUnaligned(null, in));
            }
        } else if (length == Integer.BYTES) {
            for (int run = 0; run < count; run++, in += sourceStride, out += targetStride) {
                UnsafeApi.putIntUnaligned(null, out, UnsafeApi.getIntUnaligned(null, in));
            }
        } else {
            for (int run = 0; run < count; run++, in += sourceStride, out += targetStride) {
                UnsafeApi.copyMemory(null, in, null, out, length);
            }
        }
        Reference.reachabilityFence(source);
        Reference.reachabilityFence(target);
    }

    private static long addressOf(ByteBuffer buffer, int index, int stride, int length, int count) {
        if ((index | stride | length | count) < 0 || index + (count - 1L) * stride + length > buffer.limit()) {
            throw new MpiException(ErrorClass.INTERN, "runs from byte " + index + " do not fit " + buffer);
        }
        return BufferUtil.address(buffer) + index;
    }
}
