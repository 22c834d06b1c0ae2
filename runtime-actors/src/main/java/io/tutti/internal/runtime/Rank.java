package io.tutti.internal.runtime;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.actors.Actors;
import io.tutti.internal.runtime.actors.Membership;
import io.tutti.internal.runtime.bootstrap.Bootstrap;
import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.Network;
import io.tutti.internal.runtime.diagnosis.CloseGuard;
import io.tutti.internal.runtime.diagnosis.Examiner;
import io.tutti.internal.runtime.diagnosis.Farewell;
import io.tutti.internal.runtime.diagnosis.Labels;
import io.tutti.internal.runtime.diagnosis.Leftovers;
import io.tutti.internal.runtime.diagnosis.Snapshot;
import io.tutti.internal.runtime.messaging.BufferedSends;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.OwedSends;
import io.tutti.internal.runtime.messaging.Watch;
import io.tutti.internal.runtime.progress.CpuLimits;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.ProgressThread;
import io.tutti.internal.runtime.recovery.Agreements;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.internal.transport.LinkException;
import io.tutti.internal.transport.LinkKind;
import io.tutti.internal.transport.LinkPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorRef;

/** One rank of a job: its links, its actors, and the progress engine that drives both. */
public final class Rank implements AutoCloseable {
    /** Changes with the layout of frames, so that ranks of different releases refuse each other at the start. */
    private static final String PROTOCOL = "tutti-3 ";

    private final Bootstrap bootstrap;
    private final Settings settings;
    private final Messaging messaging;
    private final BufferedSends bufferedSends;
    private final Progress progress;
    private final Actors actors;
    private final Agreements agreements;
    private final Roster roster;
    private final ProgressThread progressThread;
    private final List<String> greetings;
    private final Labels labels = new Labels();
    private final Leftovers leftovers;
    private final Examiner examiner;
    private final CloseGuard closeGuard;
    private boolean isClosed;

    /** Joins the job, together with all its other ranks. The rank owns the bootstrap from here on. */
    public static Rank join(Bootstrap bootstrap, Settings settings) {
        return join(bootstrap, settings, "");
    }

    /** Also hands every rank a greeting, in a round that the start takes anyway. */
    public static Rank join(Bootstrap bootstrap, Settings settings, String greeting) {
        try {
            return new Rank(bootstrap, settings, greeting);
        } catch (RuntimeException e) {
            bootstrap.close();
            throw e instanceof LinkException
                    ? new MpiException(ErrorClass.OTHER, String.valueOf(e.getMessage()), e)
                    : e;
        }
    }

    private Rank(Bootstrap bootstrap, Settings settings, String greeting) {
        this.bootstrap = bootstrap;
        this.settings = settings;
        Placement placement = bootstrap.placement();
        CpuLimits cpu = CpuLimits.ofCaller(placement.host());
        List<CpuLimits> allCpus = new ArrayList<>();
        messaging = new Messaging(
                linkPlan(placement, settings),
                card -> swapCards(card, cpu, allCpus),
                () -> progress().isSingleThreaded());
        bufferedSends = new BufferedSends(messaging, () -> settings.get(Settings.BUFFERED_SEND_LIMIT));
        progress = new Progress(messaging, cpu.shareAmong(allCpus));
        leftovers = new Leftovers(messaging, labels);
        examiner = new Examiner(progress, messaging, labels);
        closeGuard = new CloseGuard(this);
        actors = new Actors(progress.tasks(), placement.rank());
        agreements = new Agreements(messaging, actors);
        ActorRef<Membership.Command> membership;
        progress.enter();
        try {
            Watch watch = new Watch(
                    messaging, settings.get(Settings.DEADLINE), (peer, cause) -> roster().accuse(peer, cause));
            membership = actors.spawn(Membership.create(messaging.faults(), watch), "membership");
            roster = new Roster(this, Membership.listener(membership));
            bootstrap.listen(roster);
            progress.onStall(settings.get(Settings.DEADLOCK_AFTER), bootstrap::onStall);
        } finally {
            progress.exit();
        }
        progressThread = new ProgressThread(progress, placement.rank());
        // Ranks finish starting far apart, and programs expect to set out together.
        try {
            greetings = bootstrap.allgather(greeting);
        } catch (RuntimeException e) {
            shutDown(false);
            throw e;
        }
        membership.tell(new Membership.AllJoined());
        bootstrap.answerWith(examiner);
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
                Network.of(settings).ports());
    }

    /** Returns the links' cards, and adds the limits that travel with them to {@code allCpus}. */
    private List<String> swapCards(String ownCard, CpuLimits cpu, List<CpuLimits> allCpus) {
        List<String> linkCards = new ArrayList<>();
        for (String card : bootstrap.allgather(PROTOCOL + cpu.word() + " " + ownCard)) {
            if (!card.startsWith(PROTOCOL)) {
                throw new MpiException(
                        ErrorClass.NOT_SAME, "rank " + linkCards.size() + " runs a different release of Tutti");
            }
            String[] words = card.substring(PROTOCOL.length()).split(" ", 2);
            allCpus.add(CpuLimits.parse(words[0]));
            linkCards.add(words[1]);
        }
        return linkCards;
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

    public Roster roster() {
        return roster;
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

    public Labels labels() {
        return labels;
    }

    public CloseGuard closeGuard() {
        return closeGuard;
    }

    public Leftovers leftovers() {
        return leftovers;
    }

    /** What this rank is doing. Any thread that does not hold the progress lock may ask, and changes nothing. */
    public Snapshot snapshot() {
        return examiner.snapshot();
    }

    /**
     * Leaves the job. It does not wait for the other ranks to close, since it also runs while an exception unwinds and
     * they may be waiting for this one; it waits only until what this rank sent has arrived.
     */
    @Override
    public void close() {
        shutDown(true);
    }

    private void shutDown(boolean inGoodOrder) {
        progress.enter();
        try {
            if (isClosed) {
                return;
            }
            isClosed = true;
            MpiException closed = new MpiException(ErrorClass.OTHER, "this rank is closed");
            if (inGoodOrder) {
                leave(closed);
            }
            roster.close();
            progressThread.close();
            messaging.close(closed);
            progress.awaitUninterruptibly(
                    actors.terminate(), settings.get(Settings.DEADLINE).toNanos());
        } finally {
            progress.exit();
            bootstrap.close();
        }
    }

    private void leave(MpiException closed) {
        progress.poll();
        Farewell farewell = leftovers.farewell(placement().size());
        messaging.faults().beginClosing(closed);
        // The watch ends this wait if a peer stays silent.
        progress.awaitUninterruptibly(messaging::isDrained, Progress.FOREVER);
        MpiException breakdown = messaging.faults().breakdown();
        if (breakdown != null && !breakdown.errorClass().equals(ErrorClass.PROC_ABORTED)) {
            // What it sent may be lost, so the others must not take this for an orderly end.
            bootstrap.accuse(number(), String.valueOf(breakdown.getMessage()));
            return;
        }
        if (breakdown == null) {
            bootstrap.bidFarewell(farewell);
        }
        bootstrap.leave();
        roster.leave();
        // These are delivered however late their receivers come for them.
        OwedSends owed = new OwedSends(messaging);
        if (!owed.isReached()) {
            progress.awaitUninterruptibly(closeGuard.around(owed, false), Progress.FOREVER);
            owed.abandon(closed);
            progress.awaitUninterruptibly(messaging::isDrained, Progress.FOREVER);
        }
    }
}
