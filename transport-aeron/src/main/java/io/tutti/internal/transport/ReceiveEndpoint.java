package io.tutti.internal.transport;

import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.ImageConnection;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.SetupFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;

/**
 * The socket on which a rank listens. It screens what arrives, signs its answers, and answers a {@link SendEndpoint}.
 */
final class ReceiveEndpoint extends ReceiveChannelEndpoint {

    /** The last status that one sender got. */
    private static final class Status {
        ImageConnection[] sender = {};
        int stream;
        int term;
        int offset;
        int window;
        short flags;
    }

    private final long key;
    private final SocketActivity traffic;
    private final ByteBuffer answer = ByteBuffer.allocateDirect(Datagrams.MAX_CONTROL_LENGTH);
    private final Int2ObjectHashMap<Status> statuses = new Int2ObjectHashMap<>();

    ReceiveEndpoint(
            UdpChannel channel,
            DataPacketDispatcher dispatcher,
            AtomicCounter status,
            MediaDriver.Context context,
            long key,
            SocketActivity traffic) {
        super(channel, dispatcher, status, context);
        this.key = key;
        this.traffic = traffic;
    }

    @Override
    public void openDatagramChannel(AtomicCounter status) {
        super.openDatagramChannel(status);
        traffic.wakeOn(receiveDatagramChannel, false);
    }

    @Override
    public boolean isValidFrame(UnsafeBuffer datagram, int length) {
        return traffic.screen(super.isValidFrame(datagram, length) && Datagrams.isFromSender(datagram, length, key));
    }

    @Override
    public int onDataPacket(
            DataHeaderFlyweight header, UnsafeBuffer datagram, int length, InetSocketAddress source, int transport) {
        int offset = header.termOffset();
        if (!traffic.screen(offset >= 0 && offset % FrameDescriptor.FRAME_ALIGNMENT == 0)) {
            return 0;
        }
        if (header.frameLength() != 0) {
            traffic.moves++;
        } else {
            traffic.hasHeartbeat = true;
            if ((header.reservedValue() & Datagrams.KIND_MASK) == SendEndpoint.PROBE) {
                repeatStatus(header.sessionId());
            }
        }
        try {
            return super.onDataPacket(header, datagram, length, source, transport);
        } catch (IndexOutOfBoundsException pastTheTerm) {
            traffic.strays++;
            return 0;
        }
    }

    /** A new peer makes the driver create a log at once. */
    @Override
    public void onSetupMessage(
            SetupFlyweight header, UnsafeBuffer datagram, int length, InetSocketAddress source, int transport) {
        if (traffic.screen(Datagrams.isSound(header)) && !repeatStatus(header.sessionId())) {
            traffic.moves++;
            traffic.isPeerConnecting = true;
            Daemons.shielded(() -> {
                super.onSetupMessage(header, datagram, length, source, transport);
                return header;
            });
        }
    }

    /** Returns false if the sender has had none yet. */
    private boolean repeatStatus(int session) {
        Status last = statuses.get(session);
        if (last != null) {
            super.sendStatusMessage(last.sender, session, last.stream, last.term, last.offset, last.window, last.flags);
        }
        return last != null;
    }

    @Override
    public void sendStatusMessage(
            ImageConnection[] sender, int session, int stream, int term, int offset, int window, short flags) {
        super.sendStatusMessage(sender, session, stream, term, offset, window, flags);
        if ((flags & StatusMessageFlyweight.END_OF_STREAM_FLAG) != 0) {
            statuses.remove(session);
            return;
        }
        Status last = statuses.computeIfAbsent(session, first -> new Status());
        last.sender = sender;
        last.stream = stream;
        last.term = term;
        last.offset = offset;
        last.window = window;
        last.flags = flags;
    }

    @Override
    public void sendNakMessage(ImageConnection[] sender, int session, int stream, int term, int offset, int length) {
        traffic.onNak();
        super.sendNakMessage(sender, session, stream, term, offset, length);
    }

    @Override
    public int sendTo(ByteBuffer frame, InetSocketAddress sender) {
        int length = frame.remaining();
        return Math.min(length, super.sendTo(Datagrams.withKey(frame, key, answer), sender));
    }
}
