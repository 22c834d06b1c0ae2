package io.tutti.internal.runtime.diagnosis;

import static io.tutti.internal.runtime.diagnosis.DeadlockProbe.IN_TRANSIT;
import static io.tutti.internal.runtime.diagnosis.DeadlockProbe.IS_CYCLE;
import static io.tutti.internal.runtime.diagnosis.DeadlockProbe.MAY_WAKE;
import static io.tutti.internal.runtime.diagnosis.DeadlockProbe.ORIGIN_FAILS;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.OutstandingMessages;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.Sleeper;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Tells a {@code close} that waits for other ranks when it has to give up. An exception may be unwinding behind it, and
 * they may be waiting for what that has skipped; but they may as well be slow.
 *
 * <p>So the closing rank sends a {@link DeadlockProbe} along the ranks that it waits for, those that they wait for, and
 * so on. A rank that could go on by itself drops it. If probes keep coming back, and no rank has done anything between
 * them, none ever will. Needs the progress lock.
 */
public final class CloseGuard {
    /** What the error of a close that gives up says. The launcher then looks for an exception behind another close. */
    public static final String DEADLOCK = "the ranks are in a deadlock";

    /** A shorter wait is not looked into. */
    private static final long MIN_INTERVAL_NS = 200_000_000;

    private static final long MAX_INTERVAL_NS = 5_000_000_000L;
    private static final long MAX_PATIENCE_NS = 1_000_000_000;

    /** A close that nobody waits for gives up last, since it may only be held up by one of those that come first. */
    private static final int PATIENCE_OFF_CYCLE = 4;

    private static final long NEVER = -1;

    private final Thread mainThread = Thread.currentThread();
    private final Rank rank;
    private final Progress progress;
    private final OutstandingMessages outstanding;
    private final long patienceNs;

    private long nextProbeNs = System.nanoTime();

    /** What the latest probes have found, and when the first of them was back. */
    private long activityOfAll;

    private long stillSinceNs;

    /** This rank's activity when they showed a deadlock. */
    private long deadlockedAt = NEVER;

    /** The count of ended waits at which a close was waiting that can give up without an error. */
    private long harmlessAt = NEVER;

    private long threadsSeenNs = System.nanoTime() - MIN_INTERVAL_NS;
    private OtherThreads threads = OtherThreads.RUNNING;

    public CloseGuard(Rank rank) {
        this.rank = rank;
        progress = rank.progress();
        outstanding = new OutstandingMessages(rank.messaging());
        patienceNs = Math.min(
                MAX_PATIENCE_NS, rank.settings().get(Settings.DEADLOCK_AFTER).toNanos());
        rank.messaging().onDeadlockProbe(this::onFrame);
    }

    /**
     * Returns a condition that is also reached when the given one never will be.
     *
     * @param isHarmless as for {@link #isDeadlocked}
     */
    public WaitCondition around(WaitCondition condition, boolean isHarmless) {
        return new WaitCondition() {
            private boolean hasGivenUp;

            @Override
            public boolean isReached() {
                return condition.isReached() || hasGivenUp;
            }

            @Override
            public void onStall() {
                condition.onStall();
                hasGivenUp = isDeadlocked(isHarmless);
            }

            @Override
            public List<WaitDependency> dependencies() {
                return condition.dependencies();
            }
        };
    }

    /**
     * Whether the wait of a close can never end. Call it whenever that {@linkplain WaitCondition#onStall stalls}.
     *
     * @param isHarmless whether the close gives up without an error. Such a close goes before any other.
     */
    public boolean isDeadlocked(boolean isHarmless) {
        if (deadlockedAt != NEVER && deadlockedAt == activity()) {
            return true;
        }
        deadlockedAt = NEVER;
        harmlessAt = isHarmless ? progress.waitsEnded() : harmlessAt;
        long nowNs = System.nanoTime();
        if (nowNs - nextProbeNs >= 0) {
            long waitedNs = shortestWaitNs();
            if (waitedNs >= MIN_INTERVAL_NS) {
                nextProbeNs = nowNs + Math.min(MAX_INTERVAL_NS, Math.max(MIN_INTERVAL_NS, waitedNs / 8));
                DeadlockProbe probe = new DeadlockProbe(identityOf(rank.number()), nowNs);
                probe.setIf(!isHarmless, ORIGIN_FAILS);
                progress.tasks().add(() -> visit(probe));
            }
        }
        return false;
    }

    /** The work is put off, since conditions cannot be looked at in the middle of a poll. */
    private boolean onFrame(byte[] bytes) {
        DeadlockProbe probe = DeadlockProbe.decode(bytes);
        if (probe != null) {
            progress.tasks().add(() -> {
                if (probe.origin == identityOf(rank.number())) {
                    onReturned(probe);
                } else {
                    visit(probe);
                }
            });
        }
        return probe != null;
    }

    private void visit(DeadlockProbe probe) {
        long self = identityOf(rank.number());
        boolean givesUpFirst = self != probe.origin && probe.has(ORIGIN_FAILS) && harmlessAt == progress.waitsEnded();
        List<WaitDependency> dependencies =
                givesUpFirst || shortestWaitNs() < MIN_INTERVAL_NS ? List.of() : needsOfAllWaits();
        Optional<List<WaitDependency>> ofCallbacks = progress.callbacks().dependencies();
        boolean mayAwaitStage =
                progress.sleepers().isEmpty() && ofCallbacks.isPresent() && OtherThreads.awaitsFuture(mainThread);
        if ((dependencies.isEmpty() && !mayAwaitStage) || otherThreads() == OtherThreads.RUNNING) {
            return;
        }
        long[] awaited = Stream.concat(
                        dependencies.stream(), ofCallbacks.stream().flatMap(List::stream))
                .flatMap(need -> need.helpers().stream())
                .filter(peer -> !rank.messaging().faults().isGone(peer))
                .mapToLong(this::identityOf)
                .toArray();
        LongStream.of(awaited).forEach(probe.awaited::add);
        probe.visited.add(self);
        probe.activity += (activity() + 1) * (2 * self + 1);
        probe.setIf(probe.awaited.contains(probe.origin), IS_CYCLE);
        probe.setIf(
                mayAwaitStage || threads == OtherThreads.MAY_WAKE || ofCallbacks.equals(Optional.of(List.of())),
                MAY_WAKE);
        probe.setIf(outstanding.peersInTransit().toArray().length > 0, IN_TRANSIT);
        // Those that this rank waits for come first, since it has links to them already.
        long next = LongStream.concat(
                        LongStream.of(awaited).filter(other -> !probe.visited.contains(other)),
                        probe.awaited.without(probe.visited))
                .findFirst()
                .orElse(probe.origin);
        try {
            rank.messaging().sendDeadlockProbe(rank.peerTable().peerOf(next), probe.encode());
        } catch (MpiException unknownJob) {
            // A rank that cannot be asked may be running.
        }
    }

    /** Nothing if any thread's wait may end without another rank. */
    private List<WaitDependency> needsOfAllWaits() {
        List<WaitDependency> all = new ArrayList<>();
        for (Sleeper sleeper : progress.sleepers()) {
            List<WaitDependency> dependencies = WaitDependency.ofAll(Stream.of(sleeper.condition()));
            if (dependencies.isEmpty() || sleeper.hasTimeout()) {
                return List.of();
            }
            all.addAll(dependencies);
        }
        return all;
    }

    private void onReturned(DeadlockProbe probe) {
        if (probe.has(IN_TRANSIT)) {
            return;
        }
        if (probe.activity != activityOfAll) {
            activityOfAll = probe.activity;
            stillSinceNs = System.nanoTime();
            return;
        }
        long limitNs = patienceNs * (probe.has(IS_CYCLE) ? 1 : PATIENCE_OFF_CYCLE);
        if (probe.has(MAY_WAKE)) {
            limitNs += rank.settings().get(Settings.DEADLINE).toNanos();
        }
        // The wait must be the one that sent the probe.
        if (probe.startNs - stillSinceNs >= limitNs && shortestWaitNs() > System.nanoTime() - probe.startNs) {
            deadlockedAt = activity();
        }
    }

    private OtherThreads otherThreads() {
        if (System.nanoTime() - threadsSeenNs >= MIN_INTERVAL_NS) {
            threads = OtherThreads.find(mainThread);
            threadsSeenNs = System.nanoTime();
        }
        return threads;
    }

    private long shortestWaitNs() {
        return progress.sleepers().stream()
                .mapToLong(sleeper -> sleeper.waited().toNanos())
                .min()
                .orElse(0);
    }

    private long activity() {
        return progress.waitsEnded() + outstanding.framesOfWork();
    }

    private long identityOf(int peer) {
        return rank.peerTable().identityOf(peer);
    }
}
