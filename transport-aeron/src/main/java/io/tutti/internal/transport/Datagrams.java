package io.tutti.internal.transport;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.LogBufferDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.NakFlyweight;
import io.aeron.protocol.SetupFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * What Tutti adds to Aeron's datagrams, and which ones it lets Aeron see. Aeron itself trusts whatever reaches it.
 *
 * <p>Every datagram of a link, in either direction, carries the 56-bit key of the link's receiver. That is a random
 * number on the receiver's card, so only the ranks that have joined with the job's secret know it.
 *
 * <pre>
 * data or padding:  | Aeron's header, whose reserved value is: | kind: 1 byte | key: 7 | | payload | more frames |
 * any other:        | Aeron's frame | 0: 1 byte | key: 7 |
 * </pre>
 */
final class Datagrams {
    static final long KIND_MASK = 0xFF;

    /** Room for any frame but data, with its key. */
    static final int MAX_CONTROL_LENGTH = 128;

    private Datagrams() {}

    static long newKey() {
        return new SecureRandom().nextLong() & ~KIND_MASK;
    }

    static boolean isData(int type) {
        return type == HeaderFlyweight.HDR_TYPE_DATA || type == HeaderFlyweight.HDR_TYPE_PAD;
    }

    /** Copies a frame that has no field to spare into {@code copy}, with the key after it. */
    static ByteBuffer withKey(ByteBuffer frame, long key, ByteBuffer copy) {
        return copy.clear().order(LITTLE_ENDIAN).put(frame).putLong(key).flip();
    }

    /** Whether a receiver may take this datagram. */
    static boolean isFromSender(UnsafeBuffer datagram, int length, long key) {
        if (length < DataHeaderFlyweight.HEADER_LENGTH) {
            return false;
        }
        int type = FrameDescriptor.frameType(datagram, 0);
        if (isData(type)) {
            long reserved = datagram.getLong(DataHeaderFlyweight.RESERVED_VALUE_OFFSET, LITTLE_ENDIAN);
            return (reserved & ~KIND_MASK) == key && length % FrameDescriptor.FRAME_ALIGNMENT == 0;
        }
        return type == HeaderFlyweight.HDR_TYPE_SETUP && endsWith(key, datagram, length, SetupFlyweight.HEADER_LENGTH);
    }

    /** Whether a sender may take this datagram. */
    static boolean isFromReceiver(UnsafeBuffer datagram, int length, long key) {
        return switch (FrameDescriptor.frameType(datagram, 0)) {
            case HeaderFlyweight.HDR_TYPE_SM -> endsWith(key, datagram, length, StatusMessageFlyweight.HEADER_LENGTH);
            case HeaderFlyweight.HDR_TYPE_NAK -> endsWith(key, datagram, length, NakFlyweight.HEADER_LENGTH);
            default -> false;
        };
    }

    private static boolean endsWith(long key, UnsafeBuffer datagram, int length, int frameLength) {
        return length == frameLength + Long.BYTES && datagram.getLong(frameLength, LITTLE_ENDIAN) == key;
    }

    /** Whether a rank could have sent this set-up. The driver would make a log of any size that it asks for. */
    static boolean isSound(SetupFlyweight setup) {
        int termLength = setup.termLength();
        int mtu = setup.mtuLength();
        return BitUtil.isPowerOfTwo(termLength)
                && termLength >= LogBufferDescriptor.TERM_MIN_LENGTH
                && termLength <= MemoryBudget.LARGEST.udpTermLength()
                && mtu > DataHeaderFlyweight.HEADER_LENGTH
                && mtu <= Math.min(UdpDriver.MAX_MTU, termLength / 8)
                && mtu % FrameDescriptor.FRAME_ALIGNMENT == 0
                && setup.termOffset() == 0
                && setup.activeTermId() == setup.initialTermId();
    }
}
