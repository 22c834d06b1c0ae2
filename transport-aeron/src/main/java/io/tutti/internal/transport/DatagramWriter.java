package io.tutti.internal.transport;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Puts frames on the wire as {@link Datagrams}, with as few system calls as it can. What the kernel refuses is lost,
 * like any datagram: only the deadline decides that a peer is gone.
 */
final class DatagramWriter {
    private final UdpSocket socket;
    private final int self;
    private final UnsafeBuffer frames = new UnsafeBuffer(0, 0);
    private final ByteBuffer controlBytes = ByteBuffer.allocateDirect(Datagrams.CONTROL_LENGTH);
    private @Nullable PacketBuffers packetBuffers;
    private int lastFrame;

    /** Where the caller puts Aeron's frame before {@link #sendControl}. */
    final UnsafeBuffer control = new UnsafeBuffer(controlBytes);

    DatagramWriter(UdpSocket socket, int self) {
        this.socket = socket;
        this.self = self;
    }

    void sendControl(Route route, int probeNumber) {
        control.putInt(Datagrams.CONTROL_PROBE, probeNumber, LITTLE_ENDIAN);
        control.putInt(Datagrams.CONTROL_SENDER, self, LITTLE_ENDIAN);
        control.putLong(Datagrams.CONTROL_KEY, route.card.key(), LITTLE_ENDIAN);
        if (route.outgoing == null) {
            write(route, controlBytes, 0, Datagrams.CONTROL_LENGTH, Datagrams.CONTROL_LENGTH);
        } else {
            writePacket(route, control, 0, Datagrams.CONTROL_LENGTH);
        }
    }

    /**
     * Sends the frames between two offsets of a term.
     *
     * @param isLossy whether a packet must fit one datagram. Longer ones encrypt faster, but are lost as a whole.
     * @return the offset that it has reached, which is short of the end if the socket's buffer is full
     */
    int sendFrames(Route route, ByteBuffer term, int from, int to, boolean isLossy) {
        frames.wrap(term);
        addKey(from, to, route.card.key());
        for (int at = from; at < to; ) {
            int end = route.outgoing == null || isLossy ? endOfDatagram(at, to, route.frameRoom()) : to;
            int reached;
            if (route.outgoing == null && end > at) {
                reached = write(route, term, at, endOfBatch(at, end, to), end - at);
            } else {
                end = Math.max(end, at + Datagrams.wireLength(frames, at));
                reached = writePacket(route, frames, at, end - at) ? end : at;
            }
            if (reached == at) {
                return at;
            }
            at = reached;
        }
        return to;
    }

    /** Whether the last frame that {@link #sendFrames} was given is padding. */
    boolean endsInPadding() {
        return FrameDescriptor.isPaddingFrame(frames, lastFrame);
    }

    private void addKey(int from, int to, long key) {
        for (int at = from; at < to; at += Datagrams.wireLength(frames, at)) {
            lastFrame = at;
            int field = at + DataHeaderFlyweight.RESERVED_VALUE_OFFSET;
            frames.putLong(field, key | (frames.getLong(field, LITTLE_ENDIAN) & Datagrams.KIND_MASK), LITTLE_ENDIAN);
        }
    }

    /** The end of the whole frames that fit the room. */
    private int endOfDatagram(int from, int to, int room) {
        int end = from;
        while (end < to && end - from + Datagrams.wireLength(frames, end) <= room) {
            end += Datagrams.wireLength(frames, end);
        }
        return end;
    }

    /** The kernel cuts a batch at fixed distances, so all its datagrams but the last must be as long as the first. */
    private int endOfBatch(int from, int endOfFirst, int to) {
        int length = endOfFirst - from;
        int start = from;
        int end = endOfFirst;
        while (end - start == length) {
            start = end;
            end = endOfDatagram(start, to, length);
        }
        return end;
    }

    /** Returns false if the socket's buffer has taken none of it. */
    private boolean writePacket(Route route, UnsafeBuffer source, int offset, int frameBytes) {
        if (packetBuffers == null) {
            packetBuffers = new PacketBuffers();
        }
        long number = ++route.packetNumber;
        source.getBytes(offset, packetBuffers.plain, 0, frameBytes);
        byte[] packet = route.outgoing == null ? packetBuffers.plain : packetBuffers.sealed;
        int length = route.outgoing == null
                ? frameBytes
                : route.outgoing.seal(number, packetBuffers.plain, frameBytes, packet);
        UnsafeBuffer pieces = packetBuffers.pieces;
        int datagramLength = route.mtu.length();
        int end = 0;
        for (int done = 0, payload; done < length; done += payload) {
            payload = Math.min(length - done, datagramLength - Datagrams.PIECE_HEADER_LENGTH);
            pieces.putInt(end, -payload, LITTLE_ENDIAN);
            pieces.putInt(end + Datagrams.PIECE_SENDER, self, LITTLE_ENDIAN);
            pieces.putInt(end + Datagrams.PIECE_OFFSET, done, LITTLE_ENDIAN);
            pieces.putInt(end + Datagrams.PIECE_PACKET_LENGTH, length, LITTLE_ENDIAN);
            pieces.putLong(end + Datagrams.PIECE_NUMBER, number, LITTLE_ENDIAN);
            pieces.putBytes(end + Datagrams.PIECE_HEADER_LENGTH, packet, done, payload);
            end += Datagrams.PIECE_HEADER_LENGTH + payload;
        }
        return write(route, pieces.byteBuffer(), 0, end, datagramLength) > 0;
    }

    /** Returns the offset that it has reached. */
    private int write(Route route, ByteBuffer bytes, int from, int to, int datagramLength) {
        boolean mayBatch = route.takesBatches;
        boolean hasPassedAlone = false;
        int at = from;
        while (at < to) {
            int datagrams =
                    mayBatch ? Math.min(UdpOffload.MAX_DATAGRAMS, UdpSocket.MAX_WRITE_LENGTH / datagramLength) : 1;
            int end = Math.min(to, at + datagrams * datagramLength);
            try {
                if (!socket.send(bytes.limit(end).position(at), datagramLength, route.card.address())) {
                    break;
                }
                hasPassedAlone |= mayBatch != route.takesBatches;
                at = end;
            } catch (IOException refused) {
                route.lastError = String.valueOf(refused.getMessage());
                at = end - at > datagramLength ? at : end;
                mayBatch = false;
            }
        }
        if (hasPassedAlone) {
            onBatchRefused(route, datagramLength);
        }
        return at;
    }

    /**
     * The kernel fragments a datagram that it knows to be too long for the path, but refuses a batch of them. If it
     * refuses batches of the shortest too, the network card is the cause.
     */
    private static void onBatchRefused(Route route, int datagramLength) {
        if (datagramLength <= route.mtu.length() && !route.mtu.narrowBelow(datagramLength)) {
            route.takesBatches = false;
            route.mtu.reset();
        }
    }

    private static final class PacketBuffers {
        final byte[] plain = new byte[Datagrams.MAX_BATCH_LENGTH];
        final byte[] sealed = new byte[Datagrams.MAX_PACKET_LENGTH];
        final UnsafeBuffer pieces = new UnsafeBuffer(ByteBuffer.allocateDirect(2 * Datagrams.MAX_PACKET_LENGTH));
    }
}
