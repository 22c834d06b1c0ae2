package io.tutti.internal.control;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.diagnosis.DeadlockDetector;
import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.internal.control.diagnosis.StatusCollector;
import io.tutti.internal.control.join.Exchange;
import io.tutti.internal.control.join.TreeJoin;
import io.tutti.internal.control.net.ControlAddress;
import io.tutti.internal.control.net.ControlChannel;
import io.tutti.internal.control.net.ControlServer;
import io.tutti.internal.control.protocol.ControlMessage;
import io.tutti.internal.control.protocol.ControlMessage.Kind;
import io.tutti.internal.control.protocol.JoinRequest;
import io.tutti.internal.control.protocol.Topology;
import io.tutti.internal.transport.Daemons;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A rank's tie to its job, whatever has started that. It works before any link exists, and after all are gone. Any
 * thread may call it.
 */
public final class Bootstrap implements AutoCloseable {
    private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();
    private static final long ABORT_WAIT_SECONDS = 5;

    private final ControlMember member;
    private final Placement placement;
    private final Duration exchangeTimeout;
    private final @Nullable Exchange exchange;
    private final List<AutoCloseable> resources;
    private final StatusCollector status;
    private boolean hasExposedHub;
    private volatile @Nullable RankInspector inspector;
    private volatile @Nullable DeadlockDetector deadlocks;
    private volatile boolean hasBlamed;
    private volatile CompletableFuture<?> resumption = new CompletableFuture<>();

    /**
     * That of a rank in a tree. It closes the tree's server, the exchange and then the resources.
     *
     * @param resources what the rank holds for the life of its job
     */
    public Bootstrap(TreeJoin tree, Placement placement, List<AutoCloseable> resources) {
        this(
                tree.member(),
                placement,
                tree.hosts(),
                tree.exchange().place().exchangeTimeout(),
                tree.exchange(),
                resources);
    }

    private Bootstrap(
            ControlMember member,
            Placement placement,
            List<String> hosts,
            Duration exchangeTimeout,
            @Nullable Exchange exchange,
            List<AutoCloseable> resources) {
        this.member = member;
        this.placement = placement;
        this.exchangeTimeout = exchangeTimeout;
        this.exchange = exchange;
        this.resources = resources;
        status = new StatusCollector(placement.size(), hosts, member::ask, member::standingOf);
        member.handleRequestsWith(this::onRequest);
    }

    /** Joins the job of the launcher that has started a process with this environment. */
    public static Bootstrap ofLauncher(Map<String, String> environment, Duration deadline) {
        try {
            ControlChannel channel = ControlChannel.dial(environment);
            try {
                channel.send(ControlMessage.of(Kind.JOIN));
                return ofHub(channel, channel.receive(), deadline);
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            String why = e instanceof EOFException ? "it hung up; is it of the same Tutti version?" : e.getMessage();
            throw new MpiException(
                    ErrorClass.OTHER,
                    "cannot join the job of the launcher at " + environment.get(ControlAddress.LAUNCHER) + ": " + why);
        }
    }

    /** Goes on from the answer of a hub that places its ranks. */
    public static Bootstrap ofHub(ControlChannel channel, ControlMessage welcome, Duration deadline)
            throws IOException {
        if (welcome.kind() != Kind.WELCOME) {
            throw new ProtocolException(welcome.text());
        }
        Placement placement = Placement.decode(welcome.number(), welcome.texts());
        ControlMember member =
                ControlMember.ofHub(new ControlServer(), channel, placement.rank(), placement.size(), deadline);
        Bootstrap bootstrap = new Bootstrap(member, placement, List.of(), FOREVER, null, List.of());
        bootstrap.hasExposedHub = !channel.isPrivate();
        return bootstrap;
    }

    /** Whether others on the network could read what this rank tells its launcher. */
    public boolean hasExposedHub() {
        return hasExposedHub;
    }

    /** A job of one rank, which opens no file and no socket. */
    public static Bootstrap alone(Duration deadline) {
        ControlMember member =
                ControlMember.ofTree(new ControlServer(), "", new JoinRequest(0, 1, 0, deadline), deadline);
        Path unused = Path.of(System.getProperty("java.io.tmpdir"));
        Placement placement =
                Placement.onLoopback(0, List.of(0), unused, UUID.randomUUID().toString());
        return new Bootstrap(member, placement, List.of(), FOREVER, null, List.of());
    }

    /** Where this rank and the others run. */
    public Placement placement() {
        return placement;
    }

    /**
     * Gives every rank the card of every rank, in rank order. All ranks call it, and none returns before all have.
     *
     * @throws MpiException if a rank ends before it has called
     */
    public List<String> allgather(String card) {
        try {
            return member.allgather(card, exchangeTimeout);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, placement + " cannot meet the others: " + e.getMessage(), e);
        }
    }

    /** Passes on what happens in the job, from any thread, starting with what has happened already. */
    public void listen(JobListener listener) {
        member.listen(listener);
    }

    /** Says that a call here is about to fail because {@code rank} is gone, so that the error is seen as a result. */
    public void blame(int rank) {
        hasBlamed = true;
        if (member.hasHub() && rank < placement.size()) {
            member.tell(Topology.HUB, ControlMessage.of(Kind.BLAME, rank));
        }
    }

    /** Whether a call of this rank has failed through the fault of another. */
    public boolean hasBlamed() {
        return hasBlamed;
    }

    /**
     * Reports that {@code rank} has been silent past the deadline, or that this rank has broken down. The verdict
     * reaches everyone. Of two ranks that accuse each other, the first to be heard survives.
     */
    public void accuse(int rank, String cause) {
        member.accuse(rank, cause);
    }

    /** Ends the whole job. A launcher ends this process meanwhile, unless it is gone or late. */
    public void abort(int exitCode, String reason) {
        if (member.hasHub()) {
            member.tell(Topology.HUB, ControlMessage.of(Kind.ABORT, exitCode, reason));
        } else {
            failJob(exitCode, placement + " aborted it with code " + exitCode + ": " + reason);
        }
        try {
            member.stopped().get(ABORT_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException late) {
            // The caller throws anyway.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void failJob(int exitCode, String cause) {
        if (exchange != null) {
            exchange.abort(exitCode);
        }
        member.failJob(cause);
    }

    /** Names who answers when the job asks what this rank is doing. */
    public void answerWith(RankInspector newInspector) {
        inspector = newInspector;
    }

    /** Makes this rank look for deadlocks whenever it is the root, as a hub otherwise does. */
    public void watchForDeadlocks(boolean aborts) {
        if (!member.hasHub()) {
            DeadlockDetector detector = new DeadlockDetector(status, deadlock -> {
                Warnings.log(aborts ? deadlock : deadlock + DeadlockDetector.goesOn("The setting deadlock=abort"));
                if (aborts) {
                    failJob(DeadlockDetector.EXIT_STATUS, deadlock);
                }
            });
            deadlocks = detector;
            member.onStall(detector::onStall);
        }
    }

    /** Says that a wait here has lasted long enough to suspect a deadlock. */
    public void onStall() {
        member.reportStall();
    }

    /** Asks all ranks what they are doing, and returns that in words. */
    public String describeJob() {
        return status.describeJob();
    }

    /** How many control messages this rank has dropped, as malformed or from strangers. */
    public long droppedMessages() {
        return member.server.dropped() + (exchange == null ? 0 : exchange.dropped());
    }

    /**
     * Says that this rank has closed, and that all it sent has arrived. It may {@link #close} when the future ends.
     *
     * @param awaitsNews whether to go on hearing of the other ranks after that
     */
    public CompletableFuture<?> leave(FinalizeReport report, boolean awaitsNews) {
        if (member.hasHub()) {
            return member.leave(report.encode(), awaitsNews);
        }
        if (exchange != null) {
            exchange.finish();
        }
        // Its own log is where a rank's leftovers are looked for. Only the last to leave can tell what came too late.
        FinalizeReport.warnings(new TreeMap<>(Map.of(placement.rank(), report))).forEach(Warnings::log);
        return member.leave(new FinalizeReport(List.of(), report.received(), report.sent()).encode(), awaitsNews);
    }

    /** Closes after a failure to join. A hub hears the cause from whoever runs the rank, and a tree from here. */
    public void abandon(Throwable cause) {
        if (!member.hasHub()) {
            member.failJob(placement + " cannot join: " + cause);
        }
        close();
    }

    private void onRequest(ControlMessage request) {
        switch (request.kind()) {
            case PING -> answer(request, List.of());
            case SNAPSHOT ->
                inspect(request, rank -> answer(request, rank.snapshot().encode()));
            case PAUSE -> {
                CompletableFuture<?> resumed = new CompletableFuture<>();
                resumption = resumed;
                inspect(
                        request,
                        rank -> rank.pauseDuring(() -> {
                            answer(request, List.of());
                            CompletableFuture.anyOf(resumed, member.stopped()).join();
                        }));
            }
            case RESUME -> resumption.complete(null);
            default -> throw new IllegalArgumentException(request.kind() + " is not for a rank");
        }
    }

    /** On another thread, since the rank may be busy. */
    private void inspect(ControlMessage request, Consumer<RankInspector> inspection) {
        RankInspector rank = inspector;
        if (rank == null) {
            answer(request, Snapshot.saying("waits for all ranks to join").encode());
        } else {
            Daemons.named("tutti-inspector")
                    .newThread(() -> inspection.accept(rank))
                    .start();
        }
    }

    private void answer(ControlMessage request, List<String> texts) {
        member.tell(request.source(), ControlMessage.of(Kind.ANSWER, request.number(), texts));
    }

    /** Hangs up. Without a {@link #leave} before it, the job takes this rank for failed. */
    @Override
    public void close() {
        CloseHelper.quietCloseAll(deadlocks, exchange, member, member.server);
        CloseHelper.quietCloseAll(resources);
    }
}
