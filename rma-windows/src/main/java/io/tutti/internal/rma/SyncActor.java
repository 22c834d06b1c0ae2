package io.tutti.internal.rma;

import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/**
 * The actor that synchronises one rank's part of a window with the ranks that have not mapped it: it claims the lock
 * for them and answers when it is theirs, and records their notices. It stops when all ranks have closed the window
 * or are gone.
 */
@SuppressWarnings("serial") // Pekko's lambdas are serializable, and never serialized
final class SyncActor {
    sealed interface Command {}

    record Lock(int origin, LockMode mode, boolean mayWait) implements Command {}

    /** Also withdraws a claim that still waits. The answer reports {@code failure}, of an earlier request. */
    record Unlock(int origin, @Nullable MpiException failure) implements Command {}

    record Review() implements Command {}

    /** The origin has waited long for a shared lock, and holds others meanwhile. */
    record Promote(int origin) implements Command {}

    record Noticed(int sender, SyncMessage notice) implements Command {}

    private static final Region<?> GRANTED = Bits.cell(1, 1);
    private static final Region<?> DENIED = Bits.cell(1, 0);

    private final WindowState state;
    private final SyncState sync;
    private final Runnable onAllClosed;

    /** In the order of their tickets. */
    private final List<Integer> waiters = new ArrayList<>();

    private SyncActor(WindowState state, Runnable onAllClosed) {
        this.state = state;
        this.onAllClosed = onAllClosed;
        sync = state.sync;
    }

    static Behavior<Command> create(WindowState state, Runnable onAllClosed) {
        SyncActor synchronizer = new SyncActor(state, onAllClosed);
        return Behaviors.receive(Command.class)
                .onMessage(Lock.class, synchronizer::onLock)
                .onMessage(Unlock.class, synchronizer::onUnlock)
                .onMessage(Review.class, review -> synchronizer.review())
                .onMessage(Promote.class, synchronizer::onPromote)
                .onMessage(Noticed.class, synchronizer::onNoticed)
                .build();
    }

    private Behavior<Command> onLock(Lock lock) {
        sync.claim(lock.origin(), lock.mode());
        if (lock.mayWait()) {
            waiters.add(lock.origin());
        } else if (sync.blockerOf(lock.origin()) == SyncState.NOBODY) {
            state.reply(lock.origin(), RequestFrame.LOCK_TAG, GRANTED);
        } else {
            sync.withdraw(lock.origin());
            state.reply(lock.origin(), RequestFrame.LOCK_TAG, DENIED);
        }
        return review();
    }

    private Behavior<Command> onUnlock(Unlock unlock) {
        sync.withdraw(unlock.origin());
        if (waiters.remove(Integer.valueOf(unlock.origin()))) {
            state.reply(unlock.origin(), RequestFrame.LOCK_TAG, DENIED);
        }
        state.conclude(unlock.origin(), RequestFrame.LOCK_TAG, unlock.failure());
        return review();
    }

    private Behavior<Command> review() {
        waiters.removeIf(this::tryAnswer);
        state.wakeClaimants(sync);
        return Behaviors.same();
    }

    private Behavior<Command> onPromote(Promote promote) {
        if (waiters.contains(promote.origin())) {
            sync.promote(promote.origin());
        }
        return review();
    }

    private boolean tryAnswer(int waiter) {
        if (sync.blockerOf(waiter) == SyncState.NOBODY) {
            state.reply(waiter, RequestFrame.LOCK_TAG, GRANTED);
            return true;
        }
        MpiException lost = state.lostHolder(sync, waiter);
        if (lost != null) {
            sync.withdraw(waiter);
            state.conclude(waiter, RequestFrame.LOCK_TAG, lost);
        }
        return lost != null;
    }

    private Behavior<Command> onNoticed(Noticed noticed) {
        sync.record(noticed.notice(), noticed.sender());
        if (noticed.notice() == SyncMessage.CLOSE && isDeserted()) {
            onAllClosed.run();
            return Behaviors.stopped();
        }
        return Behaviors.same();
    }

    /** A rank that has failed sends no notice, and must not keep the window's memory in use for good. */
    private boolean isDeserted() {
        return sync.count(SyncMessage.CLOSE, state.self) > 0
                && IntStream.range(0, state.size()).allMatch(state::isGone);
    }
}
