package io.tutti.internal.transport;

import io.aeron.logbuffer.FrameDescriptor;
import java.util.stream.IntStream;

/**
 * The longest datagram that reaches one peer. It starts at what both ends' interfaces take, steps down when long
 * datagrams are lost while short ones pass, and later tries the step above again, since the loss may have been chance.
 */
final class PathMtu {
    /** What jumbo frames, Ethernet, tunnels, any IPv6 path and any IPv4 path carry, in whole Aeron frames. */
    private static final int[] STEPS = {8960, 1472, 1344, 1216, 512};

    /** On loopback, four of these make a batch. */
    private static final int MAX_LENGTH = Datagrams.MAX_BATCH_LENGTH / 4;

    private static final long FIRST_RETRY_NS = 5_000_000_000L;
    private static final long LAST_RETRY_NS = 64 * FIRST_RETRY_NS;

    final int widest;
    private int length;
    private long narrowedNs;
    private long retryNs = FIRST_RETRY_NS;

    PathMtu(int interfaceLength) {
        widest = Math.min(MAX_LENGTH, interfaceLength) & -FrameDescriptor.FRAME_ALIGNMENT;
        length = widest;
    }

    int length() {
        return length;
    }

    /** Notes that datagrams of this length do not pass. Returns false if no step is shorter. */
    boolean narrowBelow(int failedLength) {
        for (int step : STEPS) {
            if (step < Math.min(length, failedLength)) {
                length = step;
                narrowedNs = System.nanoTime();
                return true;
            }
        }
        return false;
    }

    void widenIfDue() {
        if (length < widest && System.nanoTime() - narrowedNs > retryNs) {
            retryNs = Math.min(LAST_RETRY_NS, 2 * retryNs);
            narrowedNs = System.nanoTime();
            int narrow = length;
            length = IntStream.of(STEPS).filter(step -> step > narrow).reduce(widest, Math::min);
        }
    }

    void reset() {
        length = widest;
    }
}
