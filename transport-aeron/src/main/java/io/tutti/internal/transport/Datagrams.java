package io.tutti.internal.transport;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.LogBufferDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.SetupFlyweight;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * What travels in a datagram. Aeron itself trusts whatever reaches it, so each frame carries the 56-bit key of the rank
 * that it goes to. That is a random number on the rank's card, which only the ranks of its job know.
 *
 * <pre>
 * data, padding: | Aeron's header, whose reserved value is: | kind: 1 byte | key: 7 | | payload |
 * control:       | Aeron's set-up, heartbeat, status or NAK, in 48 bytes | probe: 4 | sender: 4 | 0: 1 | key: 7 |
 * piece:         | minus its payload's length: 4 | sender: 4 | offset: 4 | packet's length: 4 | number: 8 | payload |
 * </pre>
 *
 * A datagram holds whole frames, or else a piece of a <i>packet</i>. That is a run of frames which is encrypted, or one
 * frame which is too long for its path. Everything tells its own length, so datagrams that the kernel has joined can be
 * taken apart.
 */
final class Datagrams {
    static final long KIND_MASK = 0xFF;

    /** The longest run of frames. As pieces of 1472 bytes it still fits the 64 KiB of one system call. */
    static final int MAX_BATCH_LENGTH = 60 * 1024;

    static final int CONTROL_LENGTH = 64;
    static final int CONTROL_PROBE = 48;
    static final int CONTROL_SENDER = 52;
    static final int CONTROL_KEY = 56;

    static final int PIECE_HEADER_LENGTH = 24;
    static final int PIECE_SENDER = 4;
    static final int PIECE_OFFSET = 8;
    static final int PIECE_PACKET_LENGTH = 12;
    static final int PIECE_NUMBER = 16;

    static final int MAX_PACKET_LENGTH = MAX_BATCH_LENGTH + PacketCipher.TAG_LENGTH;

    private Datagrams() {}

    /** Whether the frame is data or padding, and so has a place in the log. */
    static boolean isLogged(UnsafeBuffer frames, int offset) {
        int type = FrameDescriptor.frameType(frames, offset);
        return (type == HeaderFlyweight.HDR_TYPE_DATA || type == HeaderFlyweight.HDR_TYPE_PAD)
                && frames.getInt(offset, LITTLE_ENDIAN) != 0;
    }

    /** The room that a logged frame takes in its log. */
    static int logLength(UnsafeBuffer frames, int offset) {
        return BitUtil.align(frames.getInt(offset, LITTLE_ENDIAN), FrameDescriptor.FRAME_ALIGNMENT);
    }

    /** The same in a datagram, where padding is only its header. */
    static int wireLength(UnsafeBuffer frames, int offset) {
        return FrameDescriptor.isPaddingFrame(frames, offset)
                ? DataHeaderFlyweight.HEADER_LENGTH
                : logLength(frames, offset);
    }

    /** Whether a rank could have sent this set-up. The driver would make a log of any size that it asks for. */
    static boolean isSound(SetupFlyweight setup) {
        int termLength = setup.termLength();
        return BitUtil.isPowerOfTwo(termLength)
                && termLength >= LogBufferDescriptor.TERM_MIN_LENGTH
                && termLength <= MemoryBudget.MAX_UDP_TERM_LENGTH
                && setup.mtuLength() == batchLength(termLength)
                && setup.termOffset() == 0
                && setup.activeTermId() == setup.initialTermId();
    }

    /** What Aeron is told is the MTU, so that it hands over a whole batch of datagrams at a time. */
    static int batchLength(int termLength) {
        return Math.min(MAX_BATCH_LENGTH, termLength / 8);
    }
}
