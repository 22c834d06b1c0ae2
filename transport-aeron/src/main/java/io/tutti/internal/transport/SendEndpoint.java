package io.tutti.internal.transport;

import io.aeron.driver.DriverConductorProxy;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/**
 * The socket that sends to one peer. It signs what leaves, screens what comes back, and probes for a lost tail.
 *
 * <p>Only a later datagram shows a receiver that one is missing, and Aeron sends none for 100 ms. So a link that falls
 * idle sends a heartbeat after 1, 2, 4 ... 64 ms, or its set-up again if that has had no answer. The {@link
 * ReceiveEndpoint} answers each with its last status, which may be what was lost.
 */
final class SendEndpoint extends SendChannelEndpoint {
    /** The kind of a heartbeat that asks for the status. */
    static final long PROBE = 0xFF;

    private static final long FIRST_PROBE_NS = 1_000_000;
    private static final long LAST_PROBE_NS = 32 * FIRST_PROBE_NS;

    private final long key;
    private final SocketActivity traffic;
    private final ByteBuffer setup = ByteBuffer.allocateDirect(Datagrams.MAX_CONTROL_LENGTH);
    private final ByteBuffer probe = ByteBuffer.allocateDirect(DataHeaderFlyweight.HEADER_LENGTH);

    /** Its term and offset are the end of all that was sent. */
    private final DataHeaderFlyweight tail = new DataHeaderFlyweight(probe);

    private final DataHeaderFlyweight leaving = new DataHeaderFlyweight();
    private boolean isAnswered;
    private boolean hasSentSetup;
    private boolean hasSentData;
    private boolean wasActive;

    /** 0 when no probe is due. */
    private long delayNs;

    private long idleSinceNs;

    long retransmits;

    SendEndpoint(
            UdpChannel channel, AtomicCounter status, MediaDriver.Context context, long key, SocketActivity traffic) {
        super(channel, status, context);
        this.key = key;
        this.traffic = traffic;
        tail.reservedValue(key | PROBE)
                .headerType(HeaderFlyweight.HDR_TYPE_DATA)
                .flags(DataHeaderFlyweight.BEGIN_AND_END_FLAGS)
                .version(HeaderFlyweight.CURRENT_VERSION);
    }

    @Override
    public int send(ByteBuffer datagram) {
        int length = datagram.remaining();
        leaving.wrap(datagram, datagram.position(), length);
        if (!Datagrams.isData(leaving.headerType())) {
            wasActive |= !hasSentSetup;
            hasSentSetup = true;
            return Math.min(length, super.send(Datagrams.withKey(datagram, key, setup)));
        }
        leaving.reservedValue(key | (leaving.reservedValue() & Datagrams.KIND_MASK));
        int sent = super.send(datagram);
        if (sent == length && leaving.frameLength() > 0) {
            onSent(leaving.termId(), leaving.termOffset() + length);
        }
        return sent;
    }

    private void onSent(int term, int endOffset) {
        traffic.moves++;
        traffic.bytesSent += leaving.capacity();
        wasActive = true;
        if (!hasSentData || tail.sessionId() != leaving.sessionId()) {
            hasSentData = true;
            tail.sessionId(leaving.sessionId())
                    .streamId(leaving.streamId())
                    .termId(term)
                    .termOffset(0);
        }
        // A retransmission ends before the tail.
        if (term - tail.termId() > 0 || (term == tail.termId() && endOffset > tail.termOffset())) {
            tail.termId(term).termOffset(endOffset);
        } else {
            retransmits++;
        }
    }

    /** Call it often: it finds out here that the link is idle, so that sending need not read the clock. */
    void probeIfIdle(long nowNs) {
        if (wasActive) {
            wasActive = false;
            idleSinceNs = nowNs;
            delayNs = FIRST_PROBE_NS;
        } else if (delayNs > 0 && nowNs - idleSinceNs >= delayNs) {
            delayNs = delayNs > LAST_PROBE_NS ? 0 : 2 * delayNs;
            if (hasSentData) {
                super.send(probe.clear());
            } else if (!isAnswered) {
                super.send(setup.rewind());
            }
        }
    }

    /** Aeron would say so only after a second or two, and not at all if its driver closes before. */
    void sendEndOfStream() {
        if (hasSentData) {
            tail.flags(DataHeaderFlyweight.BEGIN_END_AND_EOS_FLAGS);
            super.send(probe.clear());
            tail.flags(DataHeaderFlyweight.BEGIN_AND_END_FLAGS);
        }
    }

    /** How long it is until {@link #probeIfIdle} has something to do. */
    long untilProbeNs(long nowNs) {
        if (wasActive) {
            return FIRST_PROBE_NS;
        }
        return delayNs > 0 ? Math.max(1, idleSinceNs + delayNs - nowNs) : Long.MAX_VALUE;
    }

    @Override
    public void openDatagramChannel(AtomicCounter status) {
        super.openDatagramChannel(status);
        traffic.wakeOn(receiveDatagramChannel, true);
    }

    @Override
    public @Nullable InetSocketAddress receive(ByteBuffer datagram) {
        return traffic.readsStatus ? super.receive(datagram) : null;
    }

    @Override
    public boolean isValidFrame(UnsafeBuffer datagram, int length) {
        return traffic.screen(super.isValidFrame(datagram, length) && Datagrams.isFromReceiver(datagram, length, key));
    }

    @Override
    public void onStatusMessage(
            StatusMessageFlyweight status,
            UnsafeBuffer datagram,
            int length,
            InetSocketAddress source,
            DriverConductorProxy conductor) {
        isAnswered = true;
        super.onStatusMessage(status, datagram, length, source, conductor);
    }
}
