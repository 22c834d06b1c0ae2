package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.ChannelUriStringBuilder;
import io.aeron.CommonContext;
import io.aeron.Subscription;
import io.aeron.driver.FeedbackDelayGenerator;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.StaticDelayGenerator;
import io.aeron.driver.ThreadingMode;
import io.aeron.driver.media.UdpChannel;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.CompositeAgent;
import org.agrona.concurrent.NoOpLock;
import org.agrona.concurrent.status.AtomicCounter;

/**
 * Aeron UDP through a driver with no threads: whoever polls runs it, so no frame changes threads.
 *
 * <p>The driver's three agents are run apart. A waiting rank then spends one system call per poll, on the receiver,
 * and the sender and conductor get their turns when there is something to send or when they are due.
 */
final class UdpDriver extends AeronDriver {
    static final int MAX_MTU = 65_504;
    private static final int IP_AND_UDP_HEADERS = 48;
    private static final int SOCKET_BUFFER_LENGTH = 4 * 1024 * 1024;
    private static final int MAX_IDLE_DATAGRAMS = 256;

    /** Short messages barely move the windows of flow control, so they can do with little upkeep. */
    private static final long UPKEEP_INTERVAL_NS = 1_000_000;

    /** While long ones are under way, or a datagram is missing. */
    private static final long BUSY_UPKEEP_INTERVAL_NS = 50_000;

    private static final long BUSY_NS = 2_000_000;

    /** A NAK for what was just resent is ignored this long, so it is what a lost retransmission costs. */
    private static final long RETRANSMIT_LINGER_NS = 2_000_000;

    /** A link is released only when its peer needs nothing more from it, so Aeron's 5 s would be spent for nothing. */
    private static final long RELEASED_LINGER_NS = 1_000_000_000;

    /** A gap is reported in the turn that finds it, since a rank may block after that. */
    private static final FeedbackDelayGenerator NAK_DELAYS = new StaticDelayGenerator(0, 100_000);

    /** An idle rank runs its driver, and so sends heartbeats, this many times in a deadline, and once a second. */
    private static final int HEARTBEATS_PER_DEADLINE = 20;

    private static final long MAX_HEARTBEAT_INTERVAL_NS = 1_000_000_000;

    private final long key = Datagrams.newKey();
    private final Map<String, Long> keysByEndpoint = new HashMap<>();
    private final SocketActivity traffic;
    private final List<SendEndpoint> sendEndpoints = new ArrayList<>();
    private final InetAddress address;
    private final int port;
    private final int mtu;
    private final int window;
    private final long heartbeatIntervalNs;
    private final MediaDriver driver;
    private final Aeron client;
    private final Agent sender;
    private final Agent receiver;
    private final Agent conductor;

    private boolean hasUnsent;
    private boolean isUpkeepWanted;

    private long lastUpkeepNs = System.nanoTime();
    private long busyUntilNs = lastUpkeepNs;
    private int bytesSinceUpkeep;

    UdpDriver(LinkPlan plan, int termLength, LinkSelector selector) throws IOException {
        super(termLength, new RunningClock(heartbeatIntervalNs(plan)));
        traffic = new SocketActivity(selector);
        heartbeatIntervalNs = heartbeatIntervalNs(plan);
        address = plan.address();
        port = freePort(plan);
        int socketBuffer = grantedSocketBuffer();
        window = Math.min(socketBuffer, termLength / 2);
        mtu = Math.min(interfaceMtu(address), Math.min(window / 2, termLength / 8)) & -HEADER_LENGTH;
        Path directory = plan.directory().resolve("aeron-udp-" + plan.rank());
        MediaDriver.Context context = DriverSettings.context(
                        directory, plan.kinds().size())
                .threadingMode(ThreadingMode.INVOKER)
                .errorHandler(this::onError)
                .nanoClock(clock)
                .receiveChannelEndpointSupplier((channel, dispatcher, status, driverContext) ->
                        new ReceiveEndpoint(channel, dispatcher, status, driverContext, key, traffic))
                .sendChannelEndpointSupplier(this::newSendEndpoint)
                .retransmitUnicastLingerNs(RETRANSMIT_LINGER_NS)
                .publicationLingerTimeoutNs(RELEASED_LINGER_NS)
                .unicastFeedbackDelayGenerator(NAK_DELAYS)
                .socketRcvbufLength(socketBuffer)
                .socketSndbufLength(socketBuffer)
                .initialWindowLength(window)
                .sendToStatusMessagePollRatio(16)
                .reResolutionCheckIntervalNs(0)
                .conductorCycleThresholdNs(DriverSettings.NEVER.toNanos())
                .imageLivenessTimeoutNs(plan.deadline().toNanos())
                .publicationConnectionTimeoutNs(plan.deadline().toNanos());
        driver = DriverSettings.launchSmall(context, plan);
        Agent[] agents = agentsOf(driver);
        sender = agents[0];
        receiver = agents[1];
        conductor = agents[2];
        client = Aeron.connect(clientContext(directory, DriverSettings.NEVER)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver.sharedAgentInvoker())
                .clientLock(NoOpLock.INSTANCE));
    }

    private static long heartbeatIntervalNs(LinkPlan plan) {
        return Math.min(MAX_HEARTBEAT_INTERVAL_NS, plan.deadline().toNanos() / HEARTBEATS_PER_DEADLINE);
    }

    private SendEndpoint newSendEndpoint(UdpChannel channel, AtomicCounter status, MediaDriver.Context context) {
        String endpoint = channel.channelUri().get(CommonContext.ENDPOINT_PARAM_NAME);
        SendEndpoint sendEndpoint = new SendEndpoint(
                channel, status, context, Objects.requireNonNull(keysByEndpoint.get(endpoint)), traffic);
        sendEndpoints.add(sendEndpoint);
        return sendEndpoint;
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

    /** Aeron binds the port a moment later, so a file keeps the node's other ranks off it. */
    private static int freePort(LinkPlan plan) throws IOException {
        List<Integer> ports = plan.ports();
        for (int i = 0; i < ports.size(); i++) {
            int port = ports.get((plan.rank() + i) % ports.size());
            try (DatagramChannel probe = DatagramChannel.open()) {
                Files.createFile(plan.directory().resolve("port-" + port));
                probe.bind(new InetSocketAddress(plan.address(), port));
                return port;
            } catch (FileAlreadyExistsException | BindException taken) {
                // The next one, then.
            }
        }
        if (!ports.isEmpty()) {
            throw new LinkException(
                    "no UDP port from " + ports.get(0) + " to " + ports.get(ports.size() - 1) + " is free");
        }
        return 0;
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
        return channelAt(host + ":" + port).rejoin(false).build();
    }

    @Override
    String endpoint(Subscription subscription) {
        String endpoint;
        while ((endpoint = subscription.resolvedEndpoint()) == null) {
            upkeep();
            check();
        }
        return key + "/" + endpoint;
    }

    @Override
    ChannelUriStringBuilder channelTo(String card) {
        String[] keyAndEndpoint = card.split("/", 2);
        keysByEndpoint.put(keyAndEndpoint[1], Long.valueOf(keyAndEndpoint[0]));
        return channelAt(keyAndEndpoint[1]);
    }

    private static ChannelUriStringBuilder channelAt(String endpoint) {
        return new ChannelUriStringBuilder().media("udp").endpoint(endpoint);
    }

    @Override
    int mtu() {
        return mtu;
    }

    @Override
    void onPublished(int peer) {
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
            traffic.readsStatus = traffic.bytesSent > window / 8;
            send();
            traffic.readsStatus = true;
        }
    }

    @Override
    long maxBlockNs() {
        if (hasUnsent || traffic.isPeerConnecting) {
            return 0;
        }
        long nowNs = System.nanoTime();
        if (isUpkeepWanted
                || traffic.hasHeartbeat
                || bytesSinceUpkeep > 0
                || nowNs - busyUntilNs < 0
                || traffic.hasGap(nowNs)) {
            return LinkSelector.TICK_NS;
        }
        long limitNs = heartbeatIntervalNs;
        for (int i = 0; i < sendEndpoints.size(); i++) {
            limitNs = Math.min(limitNs, sendEndpoints.get(i).untilProbeNs(nowNs));
        }
        return limitNs;
    }

    @Override
    int receive(int limit) {
        flush();
        int movesBefore = traffic.moves;
        long nowNs = System.nanoTime();
        if (isUpkeepDue(nowNs)) {
            lastUpkeepNs = nowNs;
            upkeep();
            for (int i = sendEndpoints.size() - 1; i >= 0; i--) {
                if (sendEndpoints.get(i).isClosed()) {
                    sendEndpoints.remove(i);
                } else {
                    sendEndpoints.get(i).probeIfIdle(nowNs);
                }
            }
        }
        int movesSoFar = traffic.moves;
        // Datagrams that move nothing count towards a bound of their own: a rank that rarely polls must not fall behind
        // them.
        for (int turn = 0, bytes;
                traffic.moves - movesSoFar < limit && turn - MAX_IDLE_DATAGRAMS < limit && (bytes = run(receiver)) > 0;
                turn++) {
            bytesSinceUpkeep += bytes;
        }
        return traffic.moves - movesBefore;
    }

    private boolean isUpkeepDue(long nowNs) {
        if (isUpkeepWanted || bytesSinceUpkeep > window / 8 || traffic.bytesSent > window / 8) {
            busyUntilNs = nowNs + BUSY_NS;
            return true;
        }
        boolean isBusy = nowNs - busyUntilNs < 0 || traffic.hasGap(nowNs);
        return traffic.isPeerConnecting
                || traffic.hasHeartbeat
                || traffic.hasStatus
                || nowNs - lastUpkeepNs >= (isBusy ? BUSY_UPKEEP_INTERVAL_NS : UPKEEP_INTERVAL_NS);
    }

    @Override
    long strayDatagrams() {
        return traffic.strays;
    }

    @Override
    void endStream(String endpoint) {
        flush();
        sendEndpointsTo(endpoint).forEach(SendEndpoint::sendEndOfStream);
    }

    @Override
    long retransmits(String endpoint) {
        return sendEndpointsTo(endpoint)
                .mapToLong(sendEndpoint -> sendEndpoint.retransmits)
                .sum();
    }

    private Stream<SendEndpoint> sendEndpointsTo(String endpoint) {
        return sendEndpoints.stream()
                .filter(each -> endpoint.equals(each.udpChannel().channelUri().get(CommonContext.ENDPOINT_PARAM_NAME)));
    }

    /** Reads the peers' acknowledgements, resends what they lack, and moves the windows of flow control. */
    private void upkeep() {
        isUpkeepWanted = false;
        traffic.hasHeartbeat = false;
        traffic.hasStatus = false;
        traffic.bytesSent = 0;
        bytesSinceUpkeep = 0;
        send();
        if (traffic.isPeerConnecting) {
            traffic.isPeerConnecting = false;
            Daemons.shielded(this::conduct);
        } else {
            conduct();
        }
    }

    /** Each turn of the sender writes at most one datagram to each peer. */
    private void send() {
        int work;
        do {
            work = run(sender);
        } while (work > 0);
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
}
