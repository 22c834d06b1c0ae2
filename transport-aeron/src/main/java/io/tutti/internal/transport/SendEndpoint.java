package io.tutti.internal.transport;

import io.aeron.driver.DriverConductorProxy;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.NetworkPublication;
import io.aeron.driver.UnicastFlowControl;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.driver.media.UdpTransportPoller;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Queue;
import org.agrona.collections.ArrayListUtil;
import org.agrona.collections.Hashing;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/** Where Aeron's sender hands over the frames of all publications. It has no socket of its own. */
final class SendEndpoint {
    private final Routes routes;
    private final DatagramWriter writer;
    private final long deadlineNs;
    private final Long2ObjectHashMap<OutboundStream> streams = new Long2ObjectHashMap<>();
    private final Queue<OutboundStream> unsent = new ArrayDeque<>();
    private final ArrayList<OutboundStream> unconfirmed = new ArrayList<>();
    private final DataHeaderFlyweight leaving = new DataHeaderFlyweight();
    private @Nullable DriverConductorProxy conductor;

    /** The bytes of new data that have left since the poller last reset this. */
    int bytesSent;

    /** Whether the last {@link #flush} has left frames behind, because the socket's buffer was full. */
    boolean isSocketFull;

    SendEndpoint(Routes routes, DatagramWriter writer, Duration deadline) {
        this.routes = routes;
        this.writer = writer;
        deadlineNs = deadline.toNanos();
    }

    /** A stream's id is the number of its receiver. */
    @Nullable
    OutboundStream stream(int peer, int session) {
        return streams.get(Hashing.compoundKey(peer, session));
    }

    int openStreams() {
        return streams.size();
    }

    /** Notes that a stream may have frames that can be sent. */
    void addUnsent(OutboundStream stream) {
        if (!stream.isListedUnsent) {
            stream.isListedUnsent = true;
            unsent.add(stream);
        }
    }

    boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    /** Sends what the windows allow. Returns whether one of them is so full that a status is to be expected. */
    boolean flush(long nowNs) {
        boolean needsStatus = false;
        isSocketFull = false;
        for (int i = unsent.size(); i > 0; i--) {
            OutboundStream stream = unsent.remove();
            stream.isListedUnsent = false;
            needsStatus |= !stream.sendPublished(nowNs) || stream.needsStatus();
        }
        return needsStatus;
    }

    void onSent(int bytes) {
        bytesSent += bytes;
    }

    void awaitConfirmation(OutboundStream stream) {
        if (!stream.isListedUnconfirmed) {
            stream.isListedUnconfirmed = true;
            unconfirmed.add(stream);
        }
    }

    /** Sends the probes that are due. */
    void probe(long nowNs) {
        for (int i = unconfirmed.size() - 1; i >= 0; i--) {
            if (!unconfirmed.get(i).probeIfDue(nowNs, deadlineNs)) {
                unconfirmed.get(i).isListedUnconfirmed = false;
                ArrayListUtil.fastUnorderedRemove(unconfirmed, i);
            }
        }
    }

    long untilProbeNs(long nowNs) {
        long leastNs = Long.MAX_VALUE;
        for (int i = 0; i < unconfirmed.size(); i++) {
            leastNs = Math.min(leastNs, unconfirmed.get(i).untilProbeNs(nowNs));
        }
        return leastNs;
    }

    void onStatus(OutboundStream stream, StatusMessageFlyweight status) {
        if (stream.onStatus(status)) {
            stream.publication.onStatusMessage(status, stream.route.card.address(), conductor);
            addUnsent(stream);
        }
    }

    /** Aeron drops its endpoint with the last publication, and then asks for another. */
    SendChannelEndpoint forAeron(UdpChannel channel, AtomicCounter status, MediaDriver.Context context) {
        return new SendChannelEndpoint(channel, status, context) {
            @Override
            public void openChannel(DriverConductorProxy proxy) {
                conductor = proxy;
            }

            @Override
            public String bindAddressAndPort() {
                return "";
            }

            @Override
            public void registerForRead(UdpTransportPoller poller) {}

            @Override
            public void registerForSend(NetworkPublication publication) {
                add(publication);
            }

            @Override
            public void unregisterForSend(NetworkPublication publication) {
                remove(publication);
            }

            @Override
            public int send(ByteBuffer frames) {
                return take(frames);
            }
        };
    }

    private void add(NetworkPublication publication) {
        Route route = Objects.requireNonNull(routes.to(publication.streamId()));
        streams.put(keyOf(publication), new OutboundStream(route, publication, this, writer, routes.self));
    }

    private void remove(NetworkPublication publication) {
        OutboundStream stream = streams.remove(keyOf(publication));
        unsent.remove(stream);
        unconfirmed.remove(stream);
    }

    private static long keyOf(NetworkPublication publication) {
        return Hashing.compoundKey(publication.streamId(), publication.sessionId());
    }

    private int take(ByteBuffer frames) {
        int length = frames.remaining();
        // A set-up has these two fields where data has them.
        leaving.wrap(frames, frames.position(), length);
        OutboundStream stream = Objects.requireNonNull(stream(leaving.streamId(), leaving.sessionId()));
        if (stream.send(frames)) {
            return length;
        }
        isSocketFull = true;
        addUnsent(stream);
        return 0;
    }

    /** Lets a receiver narrow its window, which Aeron's own flow control does not. */
    static final class LatestWindow extends UnicastFlowControl {
        @Override
        public long onStatusMessage(
                StatusMessageFlyweight status,
                InetSocketAddress receiver,
                long senderLimit,
                int initialTermId,
                int positionBitsToShift,
                long timeNs) {
            return super.onStatusMessage(status, receiver, 0, initialTermId, positionBitsToShift, timeNs);
        }
    }
}
