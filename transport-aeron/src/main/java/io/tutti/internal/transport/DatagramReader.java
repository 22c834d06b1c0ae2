package io.tutti.internal.transport;

import static io.aeron.protocol.DataHeaderFlyweight.HEADER_LENGTH;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.aeron.protocol.DataHeaderFlyweight;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Takes {@link Datagrams} apart. It lets through only what is well-formed and has the key, and counts the rest. */
final class DatagramReader {
    private static final int REFUSED = -1;

    /** Takes frames that have passed. Both methods return false for one that no rank could have sent. */
    interface Listener {
        /**
         * Takes frames that follow each other in their log.
         *
         * @param logLength what they take there, which is more than the buffer's capacity if they end in padding
         */
        boolean onData(DataHeaderFlyweight frames, int logLength);

        boolean onControl(Route route, UnsafeBuffer frame, int probeNumber);
    }

    private final UdpSocket socket;
    private final Routes routes;
    private final Listener listener;
    private final long key;
    private final boolean isEncrypted;
    private final ByteBuffer read =
            BufferUtil.allocateDirectAligned(UdpSocket.MAX_READ_LENGTH, BitUtil.CACHE_LINE_LENGTH);
    private final UnsafeBuffer datagrams = new UnsafeBuffer(read);
    private final UnsafeBuffer packet = new UnsafeBuffer(0, 0);
    private final DataHeaderFlyweight passed = new DataHeaderFlyweight();
    private final byte[] decrypted;

    /** A packet mostly comes in one read, so few routes hold such a buffer at a time. */
    private @Nullable PartialPacket spare;

    private long dropped;

    DatagramReader(UdpSocket socket, Routes routes, Listener listener) {
        this.socket = socket;
        this.routes = routes;
        this.listener = listener;
        key = routes.own.key();
        isEncrypted = routes.own.isEncrypted();
        decrypted = new byte[isEncrypted ? Datagrams.MAX_PACKET_LENGTH : 0];
    }

    /** How often it has dropped what was malformed, forged, altered or replayed, or the rest of a lost packet. */
    long dropped() {
        return dropped;
    }

    /** Reads the socket once. Returns false if nothing was waiting. */
    boolean read() {
        if (!socket.receive(read.clear())) {
            return false;
        }
        int end = read.position();
        int at = 0;
        while (at != REFUSED && end - at > Datagrams.PIECE_HEADER_LENGTH) {
            if (datagrams.getInt(at, LITTLE_ENDIAN) < 0) {
                at = takePiece(at, end);
            } else {
                at = isEncrypted ? REFUSED : takeFrames(datagrams, at, end);
            }
        }
        dropped += at == end && end > 0 ? 0 : 1;
        return true;
    }

    /** Takes a control frame or a run of data, and returns the offset after it. */
    private int takeFrames(UnsafeBuffer frames, int from, int end) {
        if (end - from < HEADER_LENGTH) {
            return REFUSED;
        }
        if (!Datagrams.isLogged(frames, from)) {
            return end - from >= Datagrams.CONTROL_LENGTH && takeControl(frames, from)
                    ? from + Datagrams.CONTROL_LENGTH
                    : REFUSED;
        }
        int at = from;
        int logLength = 0;
        while (logLength == at - from && isSoundData(frames, at, end) && continues(frames, from, at)) {
            logLength += Datagrams.logLength(frames, at);
            at += Datagrams.wireLength(frames, at);
        }
        passed.wrap(frames, from, at - from);
        return at > from && listener.onData(passed, logLength) ? at : REFUSED;
    }

    private boolean isSoundData(UnsafeBuffer frames, int at, int end) {
        if (end - at < HEADER_LENGTH || !Datagrams.isLogged(frames, at)) {
            return false;
        }
        int length = frames.getInt(at, LITTLE_ENDIAN);
        long reserved = frames.getLong(at + DataHeaderFlyweight.RESERVED_VALUE_OFFSET, LITTLE_ENDIAN);
        return (reserved & ~Datagrams.KIND_MASK) == key
                && length >= HEADER_LENGTH
                && length <= MemoryBudget.MAX_UDP_TERM_LENGTH
                && Datagrams.wireLength(frames, at) <= end - at;
    }

    private static boolean continues(UnsafeBuffer frames, int first, int at) {
        return field(frames, at, DataHeaderFlyweight.TERM_OFFSET_FIELD_OFFSET) - (at - first)
                        == field(frames, first, DataHeaderFlyweight.TERM_OFFSET_FIELD_OFFSET)
                && field(frames, at, DataHeaderFlyweight.TERM_ID_FIELD_OFFSET)
                        == field(frames, first, DataHeaderFlyweight.TERM_ID_FIELD_OFFSET)
                && field(frames, at, DataHeaderFlyweight.SESSION_ID_FIELD_OFFSET)
                        == field(frames, first, DataHeaderFlyweight.SESSION_ID_FIELD_OFFSET);
    }

    private boolean takeControl(UnsafeBuffer frames, int at) {
        Route route = frames.getLong(at + Datagrams.CONTROL_KEY, LITTLE_ENDIAN) == key
                ? routes.to(field(frames, at, Datagrams.CONTROL_SENDER))
                : null;
        if (route == null) {
            return false;
        }
        route.hasAnswered = true;
        passed.wrap(frames, at, Datagrams.CONTROL_LENGTH);
        return listener.onControl(route, passed, field(frames, at, Datagrams.CONTROL_PROBE));
    }

    private int takePiece(int at, int end) {
        int payload = -field(datagrams, at, 0);
        int offset = field(datagrams, at, Datagrams.PIECE_OFFSET);
        int length = field(datagrams, at, Datagrams.PIECE_PACKET_LENGTH);
        long number = datagrams.getLong(at + Datagrams.PIECE_NUMBER, LITTLE_ENDIAN);
        int start = at + Datagrams.PIECE_HEADER_LENGTH;
        Route route = routes.to(field(datagrams, at, Datagrams.PIECE_SENDER));
        boolean isSound = payload > 0 && payload <= end - start && length <= Datagrams.MAX_PACKET_LENGTH;
        if (route == null || !isSound) {
            return REFUSED;
        }
        PartialPacket partial = offset == 0 ? begin(route, number, length) : route.partial;
        if (partial == null
                || partial.number != number
                || partial.length != length
                || partial.filled != offset
                || (long) offset + payload > length) {
            dropped++;
        } else {
            datagrams.getBytes(start, partial.bytes, offset, payload);
            partial.filled += payload;
            if (partial.filled == length) {
                route.partial = null;
                spare = partial;
                dropped += takePacket(route, partial) ? 0 : 1;
            }
        }
        return start + payload;
    }

    private @Nullable PartialPacket begin(Route route, long number, int length) {
        if (isEncrypted && route.replays.hasSeen(number)) {
            return null;
        }
        PartialPacket partial = route.partial;
        if (partial == null) {
            partial = spare != null ? spare : new PartialPacket();
            spare = null;
            route.partial = partial;
        } else if (partial.filled > 0) {
            dropped++;
        }
        partial.number = number;
        partial.length = length;
        partial.filled = 0;
        return partial;
    }

    private boolean takePacket(Route route, PartialPacket whole) {
        int length = whole.length;
        if (route.incoming != null) {
            length = route.incoming.open(whole.number, whole.bytes, length, decrypted);
            if (length < 0) {
                return false;
            }
            route.replays.add(whole.number);
        }
        // Frames are handed over by their address.
        if (packet.capacity() == 0) {
            packet.wrap(ByteBuffer.allocateDirect(Datagrams.MAX_PACKET_LENGTH));
        }
        packet.putBytes(0, isEncrypted ? decrypted : whole.bytes, 0, length);
        int at = 0;
        while (at != REFUSED && at < length) {
            at = takeFrames(packet, at, length);
        }
        return at == length;
    }

    private static int field(UnsafeBuffer frames, int frame, int offset) {
        return frames.getInt(frame + offset, LITTLE_ENDIAN);
    }
}
