package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.ChannelUriStringBuilder;
import io.aeron.Subscription;
import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.protocol.SetupFlyweight;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import org.agrona.CloseHelper;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.CompositeAgent;
import org.agrona.concurrent.NoOpLock;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;

/**
 * Aeron UDP through a driver with no threads: whoever polls runs it, so no frame changes threads.
 *
 * <p>The driver's three agents are run apart. A waiting rank then spends one system call per poll, on the receiver,
 * and the sender and conductor get their turns when there is something to send or when they are due.
 */
final class UdpMedium extends Medium {
    private static final int MAX_MTU = 65_504;
    private static final int IP_AND_UDP_HEADERS = 48;
    private static final int SOCKET_BUFFER_LENGTH = 4 * 1024 * 1024;
    private static final long UPKEEP_INTERVAL_NS = 50_000;

    private final InetAddress address;
    private final int mtu;
    private final int window;
    private final MediaDriver driver;
    private final Aeron client;
    private final Agent sender;
    private final Agent receiver;
    private final Agent conductor;

    private boolean hasUnsent;
    private boolean isUpkeepWanted;
    private boolean isPeerConnecting;
    private long nextUpkeepNs = System.nanoTime();
    private int bytesSinceUpkeep;

    UdpMedium(LinkPlan plan, int termLength) throws IOException {
        super(termLength);
        address = plan.address();
        int socketBuffer = grantedSocketBuffer();
        window = Math.min(socketBuffer, termLength / 2);
        mtu = Math.min(interfaceMtu(address), Math.min(window / 2, termLength / 8)) & -HEADER_LENGTH;
        Path directory = plan.directory().resolve("aeron-udp-" + plan.rank());
        driver = MediaDriver.launch(Drivers.context(directory, plan.kinds().size())
                .threadingMode(ThreadingMode.INVOKER)
                .errorHandler(this::onError)
                .receiveChannelEndpointSupplier(WatchedEndpoint::new)
                .socketRcvbufLength(socketBuffer)
                .socketSndbufLength(socketBuffer)
                .initialWindowLength(window)
                .sendToStatusMessagePollRatio(16)
                .reResolutionCheckIntervalNs(0)
                .conductorCycleThresholdNs(Drivers.NEVER.toNanos())
                .imageLivenessTimeoutNs(plan.deadline().toNanos())
                .publicationConnectionTimeoutNs(plan.deadline().toNanos()));
        Agent[] agents = agentsOf(driver);
        sender = agents[0];
        receiver = agents[1];
        conductor = agents[2];
        client = Aeron.connect(clientContext(directory, Drivers.NEVER)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver.sharedAgentInvoker())
                .clientLock(NoOpLock.INSTANCE));
    }

    /** Aeron offers only the three agents as one. */
    private static Agent[] agentsOf(MediaDriver driver) {
        try {
            Field agents = CompositeAgent.class.getDeclaredField("agents");
            agents.setAccessible(true);
            return (Agent[]) agents.get(driver.sharedAgentInvoker().agent());
        } catch (ReflectiveOperationException e) {
            driver.close();
            throw new LinkException("this version of Agrona is not supported", e);
        }
    }

    /** The kernel caps socket buffers, and Aeron prints a warning when it is asked for more. */
    private static int grantedSocketBuffer() throws IOException {
        try (DatagramChannel probe = DatagramChannel.open()) {
            probe.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_LENGTH);
            probe.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_LENGTH);
            return Math.min(
                    probe.getOption(StandardSocketOptions.SO_RCVBUF), probe.getOption(StandardSocketOptions.SO_SNDBUF));
        }
    }

    private static int interfaceMtu(InetAddress address) throws IOException {
        NetworkInterface network = NetworkInterface.getByInetAddress(address);
        if (network == null) {
            throw new LinkException("no network interface has the address " + address.getHostAddress());
        }
        return Math.min(MAX_MTU, network.getMTU() - IP_AND_UDP_HEADERS);
    }

    @Override
    Aeron client() {
        return client;
    }

    @Override
    String inboundChannel() {
        String host = address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        // An image that timed out must not come back: it would rejoin with a gap.
        return channelTo(host + ":0").rejoin(false).build();
    }

    @Override
    String endpoint(Subscription subscription) {
        String endpoint;
        while ((endpoint = subscription.resolvedEndpoint()) == null) {
            upkeep();
            check();
        }
        return endpoint;
    }

    @Override
    ChannelUriStringBuilder channelTo(String endpoint) {
        return new ChannelUriStringBuilder().media("udp").endpoint(endpoint);
    }

    @Override
    int mtu() {
        return mtu;
    }

    @Override
    void onPublished() {
        hasUnsent = true;
    }

    @Override
    void onBackPressure() {
        isUpkeepWanted = true;
    }

    @Override
    void flush() {
        if (hasUnsent) {
            hasUnsent = false;
            send();
        }
    }

    @Override
    int receive(int limit) {
        flush();
        int work = 0;
        long nowNs = System.nanoTime();
        if (isUpkeepWanted || bytesSinceUpkeep > window / 8 || nowNs - nextUpkeepNs >= 0) {
            nextUpkeepNs = nowNs + UPKEEP_INTERVAL_NS;
            work = upkeep();
        }
        for (int datagram = 0, bytes; datagram < limit && (bytes = run(receiver)) > 0; datagram++) {
            bytesSinceUpkeep += bytes;
            work++;
        }
        return work;
    }

    /** Reads the peers' acknowledgements, resends what they lack, and moves the windows of flow control. */
    private int upkeep() {
        isUpkeepWanted = false;
        bytesSinceUpkeep = 0;
        int work = send();
        if (isPeerConnecting) {
            isPeerConnecting = false;
            return work + Daemons.shielded(this::conduct);
        }
        return work + conduct();
    }

    /** Each turn of the sender writes at most one datagram to each peer. */
    private int send() {
        int turns = 0;
        while (run(sender) > 0) {
            turns++;
        }
        return turns;
    }

    private int conduct() {
        int turns = 0;
        while (run(conductor) + run(client.conductorAgentInvoker().agent()) > 0) {
            turns++;
        }
        return turns;
    }

    /** Not through an AgentInvoker, which stops for good once its caller is interrupted. */
    private int run(Agent agent) {
        try {
            return agent.doWork();
        } catch (Exception e) {
            onError(e);
            return 0;
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(client, driver);
    }

    /** A new peer makes the driver create a log at once, and the client map it on its next turn. */
    private final class WatchedEndpoint extends ReceiveChannelEndpoint {
        WatchedEndpoint(
                UdpChannel channel,
                DataPacketDispatcher dispatcher,
                AtomicCounter status,
                MediaDriver.Context context) {
            super(channel, dispatcher, status, context);
        }

        @Override
        public void onSetupMessage(
                SetupFlyweight header, UnsafeBuffer buffer, int length, InetSocketAddress source, int transportIndex) {
            isPeerConnecting = true;
            isUpkeepWanted = true;
            Daemons.shielded(() -> {
                super.onSetupMessage(header, buffer, length, source, transportIndex);
                return header;
            });
        }
    }
}
