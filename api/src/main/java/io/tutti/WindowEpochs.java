package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.trace.WindowTracer;
import io.tutti.internal.rma.Epochs;
import io.tutti.internal.rma.LockMode;
import io.tutti.internal.rma.OpenWindow;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.tracing.record.Location;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A window's synchronisation. Operations need an epoch that gives access to their target, and are complete when it
 * ends. Epochs belong to the rank, not to a thread.
 *
 * @param <A> the type of array that holds the window's elements
 */
public abstract sealed class WindowEpochs<A> extends WindowOperations<A> permits Window {
    /** A promise about an epoch. Each call takes those that MPI allows there. */
    public enum Assertion {
        /** For a lock: nobody holds or wants a conflicting one. For post and start: the post comes first. */
        NO_CHECK,
        /** For fence and post: this rank has not stored to its part since the last synchronisation. */
        NO_STORE,
        /** For fence and post: nobody updates this rank's part in the coming epoch. */
        NO_PUT,
        /** For fence: it completes no operation. */
        NO_PRECEDE,
        /** For fence: no operation follows, so it opens no epoch. */
        NO_SUCCEED
    }

    private static final Set<Assertion> FOR_FENCE = EnumSet.complementOf(EnumSet.of(Assertion.NO_CHECK));
    private static final Set<Assertion> FOR_POST = EnumSet.of(Assertion.NO_CHECK, Assertion.NO_STORE, Assertion.NO_PUT);
    private static final Set<Assertion> FOR_ACCESS = EnumSet.of(Assertion.NO_CHECK);

    final CommunicatorState context;

    private final Epochs epochs;

    WindowEpochs(CommunicatorState context, OpenWindow window, WindowTracer tracer) {
        super(window.accesses(), tracer);
        this.context = context;
        epochs = window.epochs();
    }

    abstract boolean allowsLocks();

    /** Completes all operations of all ranks, and opens an epoch with access to all of them. It is collective. */
    public final void fence(Assertion... assertions) {
        try (Location at = tracer.enter("fence")) {
            epochs.fence(asserts(Assertion.NO_SUCCEED, FOR_FENCE, assertions), false);
            tracer.onDone(at, "fence");
        } catch (MpiException e) {
            throw report("fence", e);
        }
    }

    /**
     * Fences now, and again with {@code NO_SUCCEED} when the epoch is closed. Since that may happen while an exception
     * unwinds, it fails instead of waiting for ever if the ranks are in a deadlock.
     */
    public final Epoch fenced(Assertion... assertions) {
        fence(assertions);
        return new Epoch(() -> run("fence", () -> epochs.fence(true, true)));
    }

    /** Lets a group of origins access this rank, until {@link #awaitOrigins}. The epoch closes like {@link #fenced}. */
    public final Epoch post(Group origins, Assertion... assertions) {
        run("post", () -> {
            asserts(Assertion.NO_CHECK, FOR_POST, assertions);
            epochs.post(ranksOf(origins));
            tracer.setGroup(true, origins.members);
        });
        return new Epoch(() -> run("awaitOrigins", () -> epochs.awaitOrigins(true)));
    }

    /** Waits until each of the targets has posted, and gives access to them until {@link #complete}. */
    public final Epoch start(Group targets, Assertion... assertions) {
        run("start", () -> {
            asserts(Assertion.NO_CHECK, FOR_ACCESS, assertions);
            epochs.start(ranksOf(targets));
            tracer.setGroup(false, targets.members);
        });
        return new Epoch(this::complete);
    }

    /** Ends the epoch of {@link #start}. */
    public final void complete() {
        run("complete", epochs::complete);
    }

    /** Ends the epoch of {@link #post}, once all its origins have completed. This is MPI's wait. */
    public final void awaitOrigins() {
        run("awaitOrigins", () -> epochs.awaitOrigins(false));
    }

    /** Like {@link #awaitOrigins}, but returns false instead of waiting. */
    public final boolean testOrigins() {
        try (Location at = tracer.enter("testOrigins")) {
            boolean hasEnded = epochs.testOrigins();
            if (hasEnded) {
                tracer.onDone(at, "awaitOrigins");
            }
            return hasEnded;
        } catch (MpiException e) {
            throw report("testOrigins", e);
        }
    }

    /**
     * Waits until no other rank holds the target's lock, and gives access to it until {@link #unlock}. The target need
     * not take part. Ranks get the lock in the order in which they asked, and fail if its holder is gone.
     */
    public final Epoch lockExclusive(int rank, Assertion... assertions) {
        lock(rank, LockMode.EXCLUSIVE, true, assertions);
        return epochOfLock(rank);
    }

    /** Like {@link #lockExclusive}, but any number of ranks can hold the lock in this way at once. */
    public final Epoch lockShared(int rank, Assertion... assertions) {
        lock(rank, LockMode.SHARED, true, assertions);
        return epochOfLock(rank);
    }

    /** Like {@link #lockExclusive}, but returns nothing if another rank holds the lock or is asking for it. */
    public final Optional<Epoch> tryLockExclusive(int rank) {
        return lock(rank, LockMode.EXCLUSIVE, false) ? Optional.of(epochOfLock(rank)) : Optional.empty();
    }

    /** Like {@link #lockShared}, but returns nothing if another rank holds or is asking for the exclusive lock. */
    public final Optional<Epoch> tryLockShared(int rank) {
        return lock(rank, LockMode.SHARED, false) ? Optional.of(epochOfLock(rank)) : Optional.empty();
    }

    private boolean lock(int rank, LockMode mode, boolean mayWait, Assertion... assertions) {
        try (Location at = tracer.enter("lock")) {
            boolean isContested = isContested(assertions);
            boolean isTaken = rank == PointToPoint.PROC_NULL || epochs.lock(rank, mode, mayWait, isContested);
            tracer.onLock(at, rank, mode, isTaken);
            return isTaken;
        } catch (MpiException e) {
            throw report("lock", e);
        }
    }

    private Epoch epochOfLock(int rank) {
        return new Epoch(() -> unlock(rank));
    }

    /** Completes the operations on the target, and releases its lock. */
    public final void unlock(int rank) {
        try (Location at = tracer.enter("unlock")) {
            if (rank != PointToPoint.PROC_NULL) {
                epochs.unlock(rank);
                tracer.onUnlock(at, rank);
            }
        } catch (MpiException e) {
            throw report("unlock", e);
        }
    }

    /** Takes every rank's shared lock, until {@link #unlockAll}. It is not collective. */
    public final Epoch lockAll(Assertion... assertions) {
        run("lockAll", () -> epochs.lockAll(isContested(assertions)));
        return new Epoch(this::unlockAll);
    }

    /** Ends the epoch of {@link #lockAll}. */
    public final void unlockAll() {
        run("unlockAll", epochs::unlockAll);
    }

    /** Waits until all earlier operations on the target have taken effect there. */
    public final void flush(int rank) {
        try (Location at = tracer.enter("flush")) {
            if (rank != PointToPoint.PROC_NULL) {
                epochs.flush(rank);
                tracer.onFlush(at, rank, true);
            }
        } catch (MpiException e) {
            throw report("flush", e);
        }
    }

    /** Waits until the buffers of all earlier operations on the target are the program's again. */
    public final void flushLocal(int rank) {
        try (Location at = tracer.enter("flushLocal")) {
            if (rank != PointToPoint.PROC_NULL) {
                epochs.flushLocal(rank);
                tracer.onFlush(at, rank, false);
            }
        } catch (MpiException e) {
            throw report("flushLocal", e);
        }
    }

    /** Like {@link #flush}, for all targets. */
    public final void flushAll() {
        run("flushAll", epochs::flushAll);
    }

    /** Like {@link #flushLocal}, for all targets. */
    public final void flushLocalAll() {
        run("flushLocalAll", epochs::flushLocalAll);
    }

    private boolean isContested(Assertion[] assertions) {
        if (!allowsLocks()) {
            throw new MpiException(ErrorClass.RMA_SYNC, "the window has the hint no_locks=true");
        }
        return !asserts(Assertion.NO_CHECK, FOR_ACCESS, assertions);
    }

    private static boolean asserts(Assertion wanted, Set<Assertion> allowed, Assertion[] assertions) {
        boolean isFound = false;
        for (Assertion assertion : Arguments.present(assertions, "array of assertions", ErrorClass.ASSERT)) {
            if (!allowed.contains(assertion)) {
                throw new MpiException(ErrorClass.ASSERT, "cannot assert " + assertion + " here, only " + allowed);
            }
            isFound |= assertion == wanted;
        }
        return isFound;
    }

    private int[] ranksOf(Group group) {
        Members members = Arguments.present(group, "group", ErrorClass.GROUP).members;
        int[] ranks = members.peers().map(context.members()::rankOf).toArray();
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] == Members.ABSENT) {
                throw new MpiException(ErrorClass.GROUP, "rank " + i + " of the group is not in the window");
            }
        }
        return ranks;
    }

    final void run(String name, Runnable body) {
        try (Location at = tracer.enter(name)) {
            body.run();
            tracer.onDone(at, name);
        } catch (MpiException e) {
            throw report(name, e);
        }
    }

    final <T> T call(String name, Supplier<T> body) {
        try (Location at = tracer.enter(name)) {
            T result = body.get();
            tracer.onDone(at, name);
            return result;
        } catch (MpiException e) {
            throw report(name, e);
        }
    }
}
