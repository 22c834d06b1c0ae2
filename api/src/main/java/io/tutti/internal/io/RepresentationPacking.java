package io.tutti.internal.io;

import io.tutti.DataRepresentation;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import java.nio.ByteBuffer;

/** Packs a buffer into memory, or unpacks it, as the bytes that a file would hold for it. */
public final class RepresentationPacking {
    private static final int STEP_BYTES = 32 * 1024;

    private final RepresentationCodec codec;
    private final Region<?> data;
    private final long bytes;

    public RepresentationPacking(DataRepresentation representation, Buffer<?> data) {
        codec = new RepresentationCodec(representation);
        this.data = Region.of(data);
        bytes = this.data.count() * codec.stored(this.data.datatype()).size();
    }

    public long bytes() {
        return bytes;
    }

    /** Packs or unpacks, and returns the position after the data. */
    public long move(boolean packs, Buffer<byte[]> packed, long position) {
        Region<?> stored = Region.of(packed);
        if (position < 0 || bytes > stored.bytes() - position) {
            throw new MpiException(
                    position < 0 ? ErrorClass.ARG : ErrorClass.TRUNCATE,
                    "%s takes %d bytes when converted, from position %d of only %d"
                            .formatted(data, bytes, position, stored.bytes()));
        }
        UserData converted = codec.dataOf(data, packs);
        ByteBuffer step = ByteBuffer.allocate((int) Math.min(STEP_BYTES, bytes));
        Region<?> staged = Region.of(Buffer.of(step));
        for (long done = 0; done < bytes; done += STEP_BYTES) {
            step.limit((int) Math.min(STEP_BYTES, bytes - done));
            if (packs) {
                converted.pack(step);
                Region.copy(staged, 0, stored, position + done, step.limit());
            } else {
                Region.copy(stored, position + done, staged, 0, step.limit());
                converted.unpack(step);
            }
        }
        return position + bytes;
    }
}
