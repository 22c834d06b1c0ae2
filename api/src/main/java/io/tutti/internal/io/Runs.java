package io.tutti.internal.io;

import io.tutti.buffer.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The runs that one rank accesses within one stretch of the file, in a form that can be sent: groups of offset, length,
 * count and stride. All copies go through checked buffers, so runs from another rank need no check of their own.
 */
final class Runs {
    private static final int GROUP = 4;

    private int[] fields = new int[16 * GROUP];
    private int used;

    /** Takes the runs of a range of a stream, with offsets counted from {@code origin}. */
    Runs set(Tiling tiling, long from, long to, long origin) {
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
    void scatter(ByteBuffer data, ByteBuffer image, Marks marks) {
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

    /** Runs of one word are moved without the call that a bulk copy costs. The buffers have the same byte order. */
    private static void copy(
            ByteBuffer source,
            int from,
            int sourceStride,
            ByteBuffer target,
            int to,
            int targetStride,
            int length,
            int count) {
        if (length == Long.BYTES) {
            for (int run = 0; run < count; run++) {
                target.putLong(to + run * targetStride, source.getLong(from + run * sourceStride));
            }
        } else if (length == Integer.BYTES) {
            for (int run = 0; run < count; run++) {
                target.putInt(to + run * targetStride, source.getInt(from + run * sourceStride));
            }
        } else {
            for (int run = 0; run < count; run++) {
                target.put(to + run * targetStride, source, from + run * sourceStride, length);
            }
        }
    }
}
