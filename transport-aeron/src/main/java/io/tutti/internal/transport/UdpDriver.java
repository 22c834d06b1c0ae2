package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.ChannelUriStringBuilder;
import io.aeron.Image;
import io.aeron.Subscription;
import io.aeron.driver.FeedbackDelayGenerator;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.StaticDelayGenerator;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.NakFlyweight;
import io.aeron.protocol.SetupFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.NoOpLock;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Aeron UDP through a driver with no threads: whoever polls runs it, so no frame changes threads.
 *
 * <p>Aeron keeps the logs, finds the gaps and holds senders to their windows. The socket is Tutti's, and is one for all
 * peers. A waiting rank spends one system call per poll on it, and runs the driver's agents, which visit every stream,
 * only when something is due. The driver gives no peer up: that is for the failure detector.
 */
final class UdpDriver extends AeronDriver implements DatagramReader.Listener {
    /** Reads that bring no frame count towards a bound of their own: a rank that rarely polls must not fall behind. */
    private static final int MAX_IDLE_READS = 256;

    /** How often a rank that polls runs Aeron's timers, which free what has been released. */
    private static final long TIMERS_NS = 100_000_000;

    /** The same for a rank that blocks. */
    private static final long MAX_BLOCK_NS = 1_000_000_000;

    /** How often the streams that wait for an answer are asked whether a probe is due. */
    private static final long PROBE_CHECK_NS = 100_000;

    /** A link is released only when its peer needs nothing more from it, so Aeron's 5 s would be spent for nothing. */
    private static final long RELEASED_LINGER_NS = 1_000_000_000;

    /** Aeron offers a NAK in each turn, and the {@link InboundStream} picks. */
    private static final FeedbackDelayGenerator NAK_DELAYS = new StaticDelayGenerator(0, 0);

    /** A host that has not answered a first datagram after this long is reported. */
    private static final Duration FIREWALL_PATIENCE = Duration.ofSeconds(3);

    final Routes routes;
    final SendEndpoint sender;
    final ReceiveEndpoint receiver;

    private final MemoryBudget budget;
    private final FrameHandler handler;
    private final UdpSocket socket;
    private final DatagramReader reader;
    private final MediaDriver driver;
    private final Aeron client;
    private final Agent senderAgent;
    private final Agent receiverAgent;
    private final Agent conductor;
    private final SetupFlyweight setup = new SetupFlyweight();
    private final StatusMessageFlyweight status = new StatusMessageFlyweight();
    private final NakFlyweight nak = new NakFlyweight();
    private final DataHeaderFlyweight heartbeat = new DataHeaderFlyweight();

    /** The route whose stream is being opened. */
    private @Nullable Route opening;

    /** A stream to a host that has not been heard yet, and when it opened. */
    private @Nullable OutboundStream unanswered;

    private long unansweredSinceNs;

    /** Whether frames are being handed over from the buffer that the socket is read into. */
    private boolean isDelivering;

    private boolean isUpkeepWanted;
    private int answers;
    private long nowNs = System.nanoTime();
    private long lastUpkeepNs = nowNs;
    private long lastProbeCheckNs = nowNs;

    UdpDriver(LinkPlan plan, SharedMemory memory, MemoryBudget budget, LinkSelector selector, FrameHandler handler)
            throws IOException {
        super(new RunningClock(MAX_BLOCK_NS), new DriverFiles(memory, directoryOf(plan)));
        this.budget = budget;
        this.handler = handler;
        socket = new UdpSocket(plan, selector);
        routes = new Routes(plan, socket, budget.udpTermLength(0));
        DatagramWriter writer = new DatagramWriter(socket, plan.rank());
        sender = new SendEndpoint(routes, writer, plan.deadline());
        receiver = new ReceiveEndpoint(routes, writer, files, socket.receiveBufferLength);
        reader = new DatagramReader(socket, routes, this);
        try {
            driver = DriverSettings.launchSmall(context(plan), plan, memory);
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
        files.addControlFile(driver.context());
        Agent[] agents = AeronInternals.agentsOf(driver);
        senderAgent = agents[0];
        receiverAgent = agents[1];
        conductor = agents[2];
        client = Aeron.connect(clientContext(directoryOf(plan), DriverSettings.NEVER)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver.sharedAgentInvoker())
                .clientLock(NoOpLock.INSTANCE));
    }

    private static Path directoryOf(LinkPlan plan) {
        return plan.directory().resolve("aeron-udp-" + plan.rank());
    }

    private MediaDriver.Context context(LinkPlan plan) {
        return DriverSettings.context(directoryOf(plan), plan.kinds().size())
                .threadingMode(ThreadingMode.INVOKER)
                .errorHandler(this::onError)
                .nanoClock(clock)
                .receiveChannelEndpointSupplier(receiver::forAeron)
                .sendChannelEndpointSupplier(sender::forAeron)
                .unicastFlowControlSupplier((channel, stream, registration) -> new SendEndpoint.LatestWindow())
                .congestControlSupplier((id, channel, stream, session, termLength, mtu, a, b, c, d, e) ->
                        receiver.add(Objects.requireNonNull(opening), session, id, termLength))
                .unicastFeedbackDelayGenerator(NAK_DELAYS)
                .publicationLingerTimeoutNs(RELEASED_LINGER_NS)
                // Aeron opens no socket, but checks these against the kernel's limits and against each other.
                .socketRcvbufLength(UdpSocket.MAX_READ_LENGTH)
                .socketSndbufLength(UdpSocket.MAX_READ_LENGTH)
                .initialWindowLength(UdpSocket.MAX_READ_LENGTH)
                .reResolutionCheckIntervalNs(0)
                .conductorCycleThresholdNs(DriverSettings.NEVER.toNanos())
                .imageLivenessTimeoutNs(DriverSettings.NEVER.toNanos())
                .publicationConnectionTimeoutNs(DriverSettings.NEVER.toNanos());
    }

    @Override
    Aeron client() {
        return client;
    }

    /** The address is never used, since streams find their way by {@link Routes}. */
    @Override
    ChannelUriStringBuilder channel() {
        return new ChannelUriStringBuilder().media("udp").endpoint("127.0.0.1:1");
    }

    @Override
    String card() {
        return routes.own.word();
    }

    @Override
    Destination connect(int peer, String card) {
        routes.add(peer, card);
        return new UdpDestination(this, peer);
    }

    @Override
    void forget(int peer) {
        routes.remove(peer);
        if (unanswered != null && unanswered.route.peer == peer) {
            unanswered = null;
        }
    }

    int nextTermLength() {
        return budget.udpTermLength(sender.openStreams());
    }

    void onOpened(OutboundStream stream) {
        sender.addUnsent(stream);
        if ((unanswered == null || unanswered.route.hasAnswered) && !routes.hasHeardHostOf(stream.route)) {
            unanswered = stream;
            unansweredSinceNs = clock.nanoTime();
        }
    }

    /** For a peer from which no datagram has ever come. */
    String describeSilence(Route route) {
        return "%s gets no answer over UDP from %s%s, though TCP has worked. Does a firewall drop UDP?"
                .formatted(routes.own, route.card, route.lastError.isEmpty() ? "" : " (" + route.lastError + ")");
    }

    @Override
    void onImage(Image image) {
        receiver.onImage(image);
    }

    @Override
    void onImageGone(Image image) {
        receiver.onImageGone(image);
    }

    /** Only the conductor lets a publication reuse what has been sent. */
    @Override
    void onBackPressure() {
        isUpkeepWanted |= sender.bytesSent > 0;
    }

    @Override
    void flush() {
        // The caller may compute next, and a status that is waiting could let the rest of its frames go.
        if (sender.hasUnsent() && sender.flush(nowNs) && !isDelivering && reader.read()) {
            sender.flush(nowNs);
        }
    }

    @Override
    int poll(Subscription subscription, int limit) {
        nowNs = System.nanoTime();
        int answersBefore = answers;
        sender.flush(nowNs);
        int frames = receiver.deliver(loggedFragments);
        for (int reads = 0; frames < limit && reads - MAX_IDLE_READS < limit && readAndDeliver(); reads++) {
            frames += receiver.deliver(loggedFragments);
            if (receiver.owesAnswer && frames > 0) {
                upkeep();
            }
        }
        if (answers != answersBefore) {
            sender.flush(nowNs);
        }
        if (isUpkeepWanted || receiver.owesAnswer || nowNs - lastUpkeepNs >= TIMERS_NS) {
            upkeep();
        }
        if (nowNs - lastProbeCheckNs >= PROBE_CHECK_NS) {
            lastProbeCheckNs = nowNs;
            sender.probe(nowNs);
        }
        return frames + answers - answersBefore;
    }

    private boolean readAndDeliver() {
        isDelivering = true;
        try {
            return reader.read();
        } finally {
            isDelivering = false;
        }
    }

    @Override
    long maxBlockNs() {
        if (isUpkeepWanted || receiver.owesAnswer || receiver.hasUndelivered()) {
            return 0;
        }
        if (sender.hasUnsent()) {
            return sender.isSocketFull ? LinkSelector.TICK_NS : 0;
        }
        return Math.min(MAX_BLOCK_NS, sender.untilProbeNs(System.nanoTime()));
    }

    @Override
    public boolean onData(DataHeaderFlyweight frames, int logLength) {
        return receiver.onData(frames, logLength, isDelivering ? fragments : null);
    }

    @Override
    public boolean onControl(Route route, UnsafeBuffer frame, int probeNumber) {
        return switch (FrameDescriptor.frameType(frame, 0)) {
            case HeaderFlyweight.HDR_TYPE_DATA -> {
                heartbeat.wrap(frame);
                yield receiver.onProbe(heartbeat, probeNumber);
            }
            case HeaderFlyweight.HDR_TYPE_SETUP -> onSetup(route, frame);
            case HeaderFlyweight.HDR_TYPE_SM -> onStatus(route, frame);
            case HeaderFlyweight.HDR_TYPE_NAK -> {
                nak.wrap(frame);
                answers++;
                OutboundStream stream = sender.stream(route.peer, nak.sessionId());
                yield stream == null || stream.onNak(nak, probeNumber);
            }
            default -> false;
        };
    }

    private boolean onSetup(Route route, UnsafeBuffer frame) {
        setup.wrap(frame);
        if (!Datagrams.isSound(setup) || setup.initialTermId() != route.peer || setup.streamId() != routes.self) {
            return false;
        }
        if (!receiver.onRepeatedSetup(setup)) {
            opening = route;
            answers++;
            Daemons.shielded(() -> {
                receiver.open(route, setup);
                return conduct();
            });
            Stream.of(AeronInternals.imagesOf(receiverAgent)).forEach(receiver::onImage);
        }
        return true;
    }

    private boolean onStatus(Route route, UnsafeBuffer frame) {
        status.wrap(frame);
        OutboundStream stream = sender.stream(route.peer, status.sessionId());
        if (stream != null) {
            boolean wasWaiting = !stream.isConnected() || stream.needsStatus();
            isUpkeepWanted |= !stream.isConnected();
            // The answer to a mere probe is no work, or a rank that is nearly idle would keep spinning.
            answers += wasWaiting ? 1 : 0;
            sender.onStatus(stream, status);
        }
        return true;
    }

    /** Moves the windows, answers the senders, and runs Aeron's timers. */
    private void upkeep() {
        isUpkeepWanted = false;
        receiver.owesAnswer = false;
        sender.bytesSent = 0;
        conduct();
        run(receiverAgent);
        if (nowNs - lastUpkeepNs >= TIMERS_NS) {
            lastUpkeepNs = nowNs;
            run(senderAgent);
            reportBlockedHost();
        }
    }

    private void reportBlockedHost() {
        if (unanswered != null && clock.nanoTime() - unansweredSinceNs > FIREWALL_PATIENCE.toNanos()) {
            if (unanswered.isListedUnconfirmed && !routes.hasHeardHostOf(unanswered.route)) {
                handler.onLinkSilent(unanswered.route.peer, describeSilence(unanswered.route));
            }
            unanswered = null;
        }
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
    long strayDatagrams() {
        return reader.dropped();
    }

    @Override
    public void close() {
        CloseHelper.closeAll(client, driver, socket);
    }
}
