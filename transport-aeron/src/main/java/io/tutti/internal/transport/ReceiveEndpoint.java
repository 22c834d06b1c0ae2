package io.tutti.internal.transport;

import io.aeron.Image;
import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.DriverConductorProxy;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.PublicationImage;
import io.aeron.driver.media.ImageConnection;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.driver.media.UdpTransportPoller;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.NakFlyweight;
import io.aeron.protocol.SetupFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/** Where Aeron's receiver gets the frames of all images, and hands over its answers. It has no socket of its own. */
final class ReceiveEndpoint {
    private final Routes routes;
    private final DatagramWriter writer;
    private final DriverFiles files;
    private final SocketShares shares;
    private final Int2ObjectHashMap<InboundStream> streams = new Int2ObjectHashMap<>();
    private final Queue<InboundStream> undelivered = new ArrayDeque<>();
    private final StatusMessageFlyweight status;
    private final NakFlyweight nak;
    private @Nullable ReceiveChannelEndpoint aeron;
    private int delivered;

    /** Whether something has come that may call for a status or a NAK. The poller resets it. */
    boolean owesAnswer;

    ReceiveEndpoint(Routes routes, DatagramWriter writer, DriverFiles files, int socketBufferLength) {
        this.routes = routes;
        this.writer = writer;
        this.files = files;
        shares = new SocketShares(socketBufferLength);
        status = new StatusMessageFlyweight(writer.control);
        nak = new NakFlyweight(writer.control);
    }

    /**
     * Returns false if the frames make no sense. Those of a stream that has ended are dropped.
     *
     * @param listener null if nothing may be handed over now
     */
    boolean onData(DataHeaderFlyweight frames, int logLength, AeronDriver.@Nullable FragmentListener listener) {
        InboundStream stream = streams.get(frames.sessionId());
        if (stream == null || stream.image == null || !stream.holds(frames, logLength)) {
            return stream == null;
        }
        owesAnswer |= stream.onData(frames, logLength);
        long distance = stream.distanceTo(frames);
        if (distance == 0 && listener != null) {
            delivered += stream.bypassLog(frames, logLength, listener);
        } else if (distance >= 0) {
            stream.useLog();
            insert(stream, frames, frames.capacity());
        }
        list(stream);
        return true;
    }

    boolean onProbe(DataHeaderFlyweight heartbeat, int number) {
        InboundStream stream = streams.get(heartbeat.sessionId());
        if (stream == null || !stream.holds(heartbeat, 0)) {
            return stream == null;
        }
        stream.onProbe(heartbeat, number);
        insert(stream, heartbeat, DataHeaderFlyweight.HEADER_LENGTH);
        owesAnswer = true;
        return true;
    }

    private void insert(InboundStream stream, DataHeaderFlyweight frames, int length) {
        if (frames.streamId() == routes.self) {
            Objects.requireNonNull(aeron).onDataPacket(frames, frames, length, stream.route.card.address(), 0);
        }
    }

    /** Returns false if the stream is new: then {@link #open} it. */
    boolean onRepeatedSetup(SetupFlyweight setup) {
        InboundStream stream = streams.get(setup.sessionId());
        if (stream != null) {
            stream.window.askForStatus();
            owesAnswer = true;
        }
        return stream != null;
    }

    /** Has the driver make the log of a new stream. */
    void open(Route route, SetupFlyweight setup) {
        files.prepareLog();
        Objects.requireNonNull(aeron)
                .onSetupMessage(setup, setup, SetupFlyweight.HEADER_LENGTH, route.card.address(), 0);
        owesAnswer = true;
    }

    /** Is called by the driver within {@link #open}, once the log is there. */
    ReceiveWindow add(Route route, int session, long registrationId, int termLength) {
        InboundStream stream = new InboundStream(
                route,
                session,
                termLength,
                shares,
                files.image(registrationId, termLength),
                () -> streams.remove(session));
        streams.put(session, stream);
        return stream.window;
    }

    void onImage(Image image) {
        InboundStream stream = streams.get(image.sessionId());
        if (stream != null) {
            stream.image = image;
        }
    }

    void onImage(PublicationImage image) {
        InboundStream stream = streams.get(image.sessionId());
        if (stream != null) {
            stream.driverImage = image;
        }
    }

    void onImageGone(Image image) {
        InboundStream stream = streams.get(image.sessionId());
        if (stream != null && stream.driverImage != null) {
            AeronInternals.endLinger(stream.driverImage);
        }
    }

    /** Ends the streams of a peer that will never end them itself. */
    void revokeAllFrom(int peer) {
        DataHeaderFlyweight heartbeat = new DataHeaderFlyweight(new UnsafeBuffer(new byte[Datagrams.CONTROL_LENGTH]));
        for (InboundStream stream : streams.values()) {
            if (stream.route.peer == peer) {
                stream.writeRevocation(heartbeat, routes.self);
                insert(stream, heartbeat, DataHeaderFlyweight.HEADER_LENGTH);
            }
        }
    }

    private void list(InboundStream stream) {
        if (!stream.isListed) {
            stream.isListed = true;
            undelivered.add(stream);
        }
    }

    boolean hasUndelivered() {
        return !undelivered.isEmpty();
    }

    /** Hands over the frames that wait in the logs, and returns how many were handed over since the last call. */
    int deliver(FragmentHandler handler) {
        int frames = delivered;
        delivered = 0;
        for (int i = undelivered.size(); i > 0; i--) {
            InboundStream stream = undelivered.remove();
            stream.isListed = false;
            frames += stream.deliver(handler);
        }
        return frames;
    }

    ReceiveChannelEndpoint forAeron(
            UdpChannel channel, DataPacketDispatcher dispatcher, AtomicCounter indicator, MediaDriver.Context context) {
        aeron = new ReceiveChannelEndpoint(channel, dispatcher, indicator, context) {
            @Override
            public void openChannel(DriverConductorProxy proxy) {}

            @Override
            public String bindAddressAndPort() {
                return "";
            }

            @Override
            public void registerForRead(UdpTransportPoller poller) {}

            @Override
            public void sendStatusMessage(
                    ImageConnection[] to, int session, int stream, int term, int offset, int window, short flags) {
                sendStatus(session, term, offset, window, flags);
            }

            @Override
            public void sendNakMessage(
                    ImageConnection[] to, int session, int stream, int term, int offset, int length) {
                sendNak(session, term, offset, length);
            }
        };
        return aeron;
    }

    private void sendStatus(int session, int term, int offset, int window, short flags) {
        InboundStream stream = streams.get(session);
        if (stream != null && (stream.onStatus(term, offset) || flags != 0)) {
            status.sessionId(session)
                    .streamId(routes.self)
                    .consumptionTermId(term)
                    .consumptionTermOffset(offset)
                    .receiverWindowLength(window)
                    .receiverId(0);
            send(status, HeaderFlyweight.HDR_TYPE_SM, StatusMessageFlyweight.HEADER_LENGTH, flags, stream);
        }
    }

    private void sendNak(int session, int term, int offset, int length) {
        InboundStream stream = streams.get(session);
        if (stream != null && stream.onNak(term, offset)) {
            nak.sessionId(session)
                    .streamId(routes.self)
                    .termId(term)
                    .termOffset(offset)
                    .length(length);
            send(nak, HeaderFlyweight.HDR_TYPE_NAK, NakFlyweight.HEADER_LENGTH, (short) 0, stream);
        }
    }

    private void send(HeaderFlyweight frame, int type, int length, short flags, InboundStream stream) {
        frame.version(HeaderFlyweight.CURRENT_VERSION)
                .flags(flags)
                .headerType(type)
                .frameLength(length);
        writer.sendControl(stream.route, stream.lastProbe());
    }
}
