package io.tutti.internal.io;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.BitUtil;

/** The buffers of one access, which grow as needed and are kept for the next. */
final class Scratch {

    /** A direct buffer in native order, which the system reads and writes without another copy. */
    static final class Space {
        private ByteBuffer buffer = ByteBuffer.allocate(0);

        ByteBuffer take(long bytes) {
            if (bytes > buffer.capacity()) {
                buffer = ByteBuffer.allocateDirect(BitUtil.findNextPositivePowerOfTwo((int) bytes));
            }
            return buffer.slice(0, (int) bytes).order(ByteOrder.nativeOrder());
        }
    }

    /** A part of this rank's stream. */
    final Space own = new Space();

    /** A part of another rank's stream. */
    final Space other = new Space();

    /** A stretch as it lies in the file. */
    final Space image = new Space();

    final ByteMask marks = new ByteMask();
    final ByteRuns runs = new ByteRuns();
}
