package io.tutti.internal.io;

import io.tutti.buffer.Buffer;
import io.tutti.internal.data.Region;
import java.nio.ByteBuffer;

/** A user's buffer as the bytes that the file holds for it, taken in order and cut anywhere. */
class UserData {
    final Region<?> region;

    /** The packed bytes of the buffer that are dealt with. */
    long done;

    UserData(Region<?> region) {
        this.region = region;
    }

    /** Fills {@code into} from its position to its limit, which it leaves as they are. */
    void pack(ByteBuffer into) {
        Region.copy(region, done, Region.of(Buffer.of(into)), 0, into.remaining());
        done += into.remaining();
    }

    /** Like {@link #pack}, but returns the bytes, and leaves them where they are if they need no packing. */
    Buffer<byte[]> take(ByteBuffer space) {
        if (!isStoredAsIs()) {
            pack(space);
            return Buffer.of(space);
        }
        Buffer<byte[]> bytes = Region.ofMemory(region.base(), region.address(), region.bytes(), region)
                .slice(done, space.remaining());
        done += space.remaining();
        return bytes;
    }

    boolean isStoredAsIs() {
        return region.isContiguous();
    }

    /** The reverse of {@link #pack}. */
    void unpack(ByteBuffer from) {
        Region.copy(Region.of(Buffer.of(from)), 0, region, done, from.remaining());
        done += from.remaining();
    }

    /** Ends the access, and returns how many bytes of the buffer it has read or written. */
    long finish() {
        return done;
    }
}
