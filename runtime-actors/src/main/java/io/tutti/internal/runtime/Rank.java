package io.tutti.internal.runtime;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.Bootstrap;
import io.tutti.internal.control.Placement;
import io.tutti.internal.control.diagnosis.FinalizeReport;
import io.tutti.internal.control.diagnosis.Snapshot;
import io.tutti.internal.runtime.actors.Actors;
import io.tutti.internal.runtime.actors.Membership;
import io.tutti.internal.runtime.diagnosis.CloseGuard;
import io.tutti.internal.runtime.diagnosis.CommunicatorNames;
import io.tutti.internal.runtime.diagnosis.SnapshotSource;
import io.tutti.internal.runtime.diagnosis.UnfinishedWork;
import io.tutti.internal.runtime.messaging.BufferedSends;
import io.tutti.internal.runtime.messaging.FailureDetector;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.OwedSends;
import io.tutti.internal.runtime.progress.CpuLimits;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.ProgressThread;
import io.tutti.internal.runtime.recovery.Agreements;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.LinkException;
import io.tutti.internal.transport.LinkKind;
import io.tutti.internal.transport.LinkPlan;
import io.tutti.internal.transport.SharedMemoryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;

/** One rank of a job: its links, its actors, and the progress engine that drives both. */
public final class Rank implements AutoCloseable {
    /** Changes with the layout of frames, so that ranks of different releases refuse each other at the start. */
    private static final String PROTOCOL = "tutti-5";

    private final Bootstrap bootstrap;
    private final Settings settings;
    private final Messaging messaging;
    private final BufferedSends bufferedSends;
    private final Progress progress;
    private final Actors actors;
    private final Agreements agreements;
    private final PeerTable peerTable;
    private final ProgressThread progressThread;
    private final List<String> greetings = new ArrayList<>();
    private final CommunicatorNames labels = new CommunicatorNames();
    private final UnfinishedWork leftovers;
    private final SnapshotSource snapshotSource;
    private final CloseGuard closeGuard;
    private @Nullable FinalizeReport finalizeReport;
    private boolean isClosed;

    /** Joins the job, together with all its other ranks. The rank owns the bootstrap from here on. */
    public static Rank join(Bootstrap bootstrap, Settings settings) {
        return join(bootstrap, settings, "");
    }

    /** Also hands every rank a greeting, in a round that the start takes anyway. */
    public static Rank join(Bootstrap bootstrap, Settings settings, String greeting) {
        try {
            return new Rank(bootstrap, settings, greeting);
        } catch (RuntimeException | Error e) {
            bootstrap.abandon(e);
            if (e instanceof LinkException) {
                ErrorClass errorClass = e instanceof SharedMemoryException ? ErrorClass.NO_MEM : ErrorClass.OTHER;
                throw new MpiException(errorClass, String.valueOf(e.getMessage()), e);
            }
            throw e;
        }
    }

    private Rank(Bootstrap bootstrap, Settings settings, String greeting) {
        this.bootstrap = bootstrap;
        this.settings = settings;
        Placement placement = bootstrap.placement();
        CpuLimits cpu = CpuLimits.ofCaller(placement.host());
        messaging =
                new Messaging(linkPlan(placement, settings), () -> progress().isSingleThreaded());
        Actors started = null;
        ActorRef<Membership.Command> membership;
        try {
            bufferedSends = new BufferedSends(messaging, () -> settings.get(Settings.BUFFERED_SEND_LIMIT));
            progress = new Progress(messaging, cpu.shareAmong(List.of(cpu)));
            leftovers = new UnfinishedWork(messaging, labels);
            snapshotSource = new SnapshotSource(progress, messaging, labels);
            closeGuard = new CloseGuard(this);
            actors = new Actors(progress.tasks(), placement.rank());
            started = actors;
            agreements = new Agreements(messaging, actors);
            membership = spawnMembership();
            peerTable = new PeerTable(this, Membership.listener(membership));
            // Last of all that is slow or may fail: programs expect the ranks to set out together.
            exchangeCards(cpu, greeting);
        } catch (RuntimeException | Error e) {
            undoStart(started);
            throw e;
        }
        bootstrap.listen(peerTable);
        bootstrap.answerWith(snapshotSource);
        if (settings.get(Settings.DEADLOCK) != Settings.Deadlock.OFF) {
            bootstrap.watchForDeadlocks(settings.get(Settings.DEADLOCK) == Settings.Deadlock.ABORT);
        }
        progress.tasks().supervisor().onBreakdown(this::breakDown);
        progress.onStall(settings.get(Settings.DEADLOCK_AFTER), bootstrap::onStall);
        membership.tell(new Membership.AllJoined());
        progressThread = new ProgressThread(progress, placement.rank());
    }

    private ActorRef<Membership.Command> spawnMembership() {
        FailureDetector detector = new FailureDetector(
                messaging, settings.get(Settings.DEADLINE), (peer, cause) -> peerTable.accuse(peer, cause));
        progress.enter();
        try {
            Runnable releaseIdle = () -> peerTable.connections().releaseIdle();
            return actors.spawn(Membership.create(messaging.faults(), detector, releaseIdle), "membership");
        } finally {
            progress.exit();
        }
    }

    private void undoStart(@Nullable Actors started) {
        messaging.close(new MpiException(ErrorClass.OTHER, "this rank could not join"));
        if (started != null) {
            progress.enter();
            try {
                progress.awaitUninterruptibly(
                        started.terminate(), settings.get(Settings.DEADLINE).toNanos());
            } finally {
                progress.exit();
            }
        }
    }

    private static LinkPlan linkPlan(Placement placement, Settings settings) {
        LinkKind withinNode = settings.get(Settings.TRANSPORT);
        List<LinkKind> kinds = IntStream.range(0, placement.size())
                .mapToObj(peer -> placement.sharesNodeWith(peer) ? withinNode : LinkKind.UDP)
                .toList();
        return new LinkPlan(
                placement.rank(),
                kinds,
                placement.directory(),
                placement.address(),
                placement.ranksOnHost(),
                settings.get(Settings.DEADLINE),
                settings.network().ports(),
                settings.get(Settings.ENCRYPTION));
    }

    /** The one exchange of a start. A card has a line each for release, encryption, cores, links and greeting. */
    private void exchangeCards(CpuLimits cpu, String greeting) {
        List<CpuLimits> allCpus = new ArrayList<>();
        List<String> linkCards = new ArrayList<>();
        boolean isEncrypted = settings.get(Settings.ENCRYPTION);
        if (isEncrypted && bootstrap.hasExposedHub()) {
            throw disagreement("the launcher", isEncrypted);
        }
        String own = String.join("\n", PROTOCOL, String.valueOf(isEncrypted), cpu.word(), messaging.card(), greeting);
        for (String card : bootstrap.allgather(own)) {
            String[] lines = card.split("\n", 5);
            if (!lines[0].equals(PROTOCOL)) {
                throw new MpiException(
                        ErrorClass.NOT_SAME, "rank " + linkCards.size() + " runs a different release of Tutti");
            }
            if (Boolean.parseBoolean(lines[1]) != isEncrypted) {
                throw disagreement("rank " + linkCards.size(), isEncrypted);
            }
            allCpus.add(CpuLimits.parse(lines[2]));
            linkCards.add(lines[3]);
            greetings.add(lines[4]);
        }
        messaging.connect(linkCards);
        progress.setShare(cpu.shareAmong(allCpus));
    }

    private MpiException disagreement(String other, boolean isEncrypted) {
        return new MpiException(
                ErrorClass.NOT_SAME,
                "the setting encryption is %s for rank %d and %s for %s"
                        .formatted(isEncrypted ? "on" : "off", number(), isEncrypted ? "off" : "on", other));
    }

    /** This rank's number in the job, which is also its peer number. */
    public int number() {
        return placement().rank();
    }

    /** What each rank gave when it joined. */
    public List<String> greetings() {
        return greetings;
    }

    public Placement placement() {
        return bootstrap.placement();
    }

    public PeerTable peerTable() {
        return peerTable;
    }

    public Bootstrap bootstrap() {
        return bootstrap;
    }

    public Settings settings() {
        return settings;
    }

    public Progress progress() {
        return progress;
    }

    public Messaging messaging() {
        return messaging;
    }

    public BufferedSends bufferedSends() {
        return bufferedSends;
    }

    public Agreements agreements() {
        return agreements;
    }

    public Actors actors() {
        return actors;
    }

    public CommunicatorNames labels() {
        return labels;
    }

    public CloseGuard closeGuard() {
        return closeGuard;
    }

    public UnfinishedWork leftovers() {
        return leftovers;
    }

    /** What this rank would leave undone if it closed now, or has left. */
    public List<String> unfinishedWork() {
        return progress.inspect(() -> (finalizeReport != null
                        ? finalizeReport
                        : leftovers.report(placement().size()))
                .leftovers());
    }

    /** What this rank is doing. Any thread that does not hold the progress lock may ask, and changes nothing. */
    public Snapshot snapshot() {
        return snapshotSource.snapshot();
    }

    /** Fails this rank's calls, and has the others told: it answers them no more, and may not close for long. */
    private void breakDown(MpiException failure) {
        try {
            messaging.faults().failAll(failure);
        } finally {
            actors.stopAll(failure);
            if (!isClosed) {
                // The job may end this process before a call here can throw, so this is all that the user may see.
                Throwable cause = Objects.requireNonNull(failure.getCause());
                StackTraceElement[] stack = cause.getStackTrace();
                bootstrap.accuse(number(), "it broke down with " + cause + (stack.length > 0 ? " at " + stack[0] : ""));
                peerTable.connections().close();
            }
        }
    }

    /**
     * Leaves the job. It does not wait for the other ranks to close, since it also runs while an exception unwinds and
     * they may be waiting for this one; it waits only until what this rank sent has arrived.
     */
    @Override
    public void close() {
        progress.enter();
        try {
            if (isClosed) {
                return;
            }
            isClosed = true;
            MpiException closed = new MpiException(ErrorClass.OTHER, "this rank is closed");
            leave(closed);
            peerTable.connections().close();
            progressThread.close();
            messaging.close(closed);
            progress.awaitUninterruptibly(
                    actors.terminate(), settings.get(Settings.DEADLINE).toNanos());
        } finally {
            progress.exit();
            bootstrap.close();
        }
    }

    /** Goes on answering the other ranks meanwhile. */
    @SuppressWarnings("FutureReturnValueIgnored") // a callback that cannot fail
    private void awaitControl(CompletableFuture<?> step) {
        step.thenRun(() -> progress.tasks().add(() -> {}));
        progress.awaitUninterruptibly(step::isDone, Progress.FOREVER);
    }

    private void leave(MpiException closed) {
        progress.poll();
        FinalizeReport report = leftovers.report(placement().size());
        finalizeReport = report;
        messaging.faults().beginClosing(closed);
        // The watch ends this wait if a peer stays silent.
        progress.awaitUninterruptibly(messaging::isDrained, Progress.FOREVER);
        MpiException breakdown = messaging.faults().breakdown();
        if (breakdown != null) {
            // What it sent may be lost, so the others must not take this for an orderly end.
            bootstrap.accuse(number(), String.valueOf(breakdown.getMessage()));
            return;
        }
        OwedSends owed = new OwedSends(messaging);
        boolean owesSends = !owed.isReached();
        awaitControl(CompletableFuture.allOf(
                bootstrap.leave(report, owesSends), peerTable.connections().leaveAll(owesSends)));
        // These are delivered however late their receivers come for them.
        if (owesSends) {
            progress.awaitUninterruptibly(closeGuard.around(owed, false), Progress.FOREVER);
            owed.abandon(closed);
            progress.awaitUninterruptibly(messaging::isDrained, Progress.FOREVER);
        }
    }
}
