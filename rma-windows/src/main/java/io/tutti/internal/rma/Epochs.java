package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Which targets this rank may access, and the calls that change that. State changes under this object's monitor, and
 * waiting happens outside it.
 */
public final class Epochs {
    private enum Access {
        NONE("no epoch is open"),
        FENCE("a fence epoch is open"),
        LOCKS("a lock is held"),
        LOCK_ALL("a lockAll epoch is open"),
        START("a start epoch is open"),
        CLOSED("the window is closed");

        final String description;

        Access(String description) {
            this.description = description;
        }
    }

    private final WindowState state;
    private final Targets targets;

    /** Null for a target that may not be accessed. An access that races with a change goes either way. */
    private final @Nullable Target[] accessible;

    private final Claim[] claims;
    private final ActiveTargetSync handshakes;

    /** Held while a deferred lock is taken, and by the end of its epoch. */
    private final ReentrantLock firstUses = new ReentrantLock();

    private Access access = Access.NONE;
    private int lockCount;
    private int[] started = {};
    private int @Nullable [] posted;

    private enum Claim {
        NONE,
        /** Being acquired or released. */
        CHANGING,
        /** Part of a lockAll, and not taken until the target is first accessed. */
        DEFERRED,
        HELD,
        /** The program has promised that nobody competes, so the lock was not really taken. */
        ASSUMED
    }

    Epochs(WindowState state, Targets targets) {
        this.state = state;
        this.targets = targets;
        accessible = new Target[state.size()];
        claims = new Claim[state.size()];
        Arrays.fill(claims, Claim.NONE);
        handshakes = new ActiveTargetSync(state, targets);
    }

    /** Throws unless an epoch gives access to the rank. */
    Target target(int rank) {
        Target target = rank >= 0 && rank < accessible.length ? accessible[rank] : null;
        return target != null ? target : lockOnFirstUse(rank);
    }

    private Target lockOnFirstUse(int rank) {
        Target target = targets.at(rank);
        firstUses.lock();
        try {
            synchronized (this) {
                require(access == Access.LOCK_ALL, "no epoch gives access to rank " + rank);
                if (claims[rank] != Claim.DEFERRED) {
                    require(accessible[rank] != null, "no epoch gives access to rank " + rank);
                    return target;
                }
            }
            ((RemoteTarget) target).lockOutOfOrder();
            settle(target, Claim.HELD);
            return target;
        } finally {
            firstUses.unlock();
        }
    }

    /**
     * Ends the fence epoch, and begins the next unless {@code isLast}.
     *
     * @param mayUnwind whether an epoch's {@code close} is calling, behind which an exception may be waiting
     */
    public void fence(boolean isLast, boolean mayUnwind) {
        requireEnded();
        try {
            targets.flushAll();
        } finally {
            handshakes.barrier(mayUnwind);
            enter(isLast ? Access.NONE : Access.FENCE);
        }
    }

    /** Returns false if the lock is taken and it may not wait. Unless {@code isContested}, it takes no real lock. */
    public boolean lock(int rank, LockMode mode, boolean mayWait, boolean isContested) {
        Target target = targets.at(rank);
        synchronized (this) {
            if (access != Access.LOCKS) {
                requireFree();
                enter(Access.LOCKS);
            }
            if (claims[rank] != Claim.NONE) {
                throw misuse("this rank has locked rank " + rank + " already");
            }
            claims[rank] = Claim.CHANGING;
            lockCount++;
        }
        boolean isHeld = false;
        try {
            isHeld = !isContested || target.lock(mode, mayWait);
            return isHeld;
        } finally {
            settle(target, !isHeld ? Claim.NONE : isContested ? Claim.HELD : Claim.ASSUMED);
        }
    }

    public void unlock(int rank) {
        Target target = targets.at(rank);
        Claim claim;
        synchronized (this) {
            claim = claims[rank];
            if (access != Access.LOCKS || claim == Claim.NONE || claim == Claim.CHANGING) {
                throw misuse("this rank has not locked rank " + rank);
            }
            claims[rank] = Claim.CHANGING;
            accessible[rank] = null;
        }
        try {
            release(target, claim);
        } finally {
            settle(target, Claim.NONE);
        }
    }

    private synchronized void settle(Target target, Claim claim) {
        claims[target.rank] = claim;
        if (claim != Claim.NONE) {
            accessible[target.rank] = access == Access.CLOSED || claim == Claim.DEFERRED ? null : target;
        } else if (access == Access.LOCKS && --lockCount == 0) {
            access = Access.NONE;
        }
    }

    private static void release(Target target, Claim claim) {
        if (claim == Claim.HELD) {
            target.unlock();
        } else if (claim == Claim.ASSUMED) {
            target.flush();
        }
    }

    /** Takes the locks that guard loads and stores, in rank order: its own, and those of the parts that it has mapped.
     * The others cost a round trip each, and wait for their first use. */
    public void lockAll(boolean isContested) {
        synchronized (this) {
            requireFree();
            enter(Access.LOCK_ALL);
        }
        try {
            for (int rank = 0; rank < state.size(); rank++) {
                Target target = targets.at(rank);
                if (!isContested) {
                    settle(target, Claim.ASSUMED);
                } else if (target instanceof RemoteTarget && rank != state.self) {
                    settle(target, Claim.DEFERRED);
                } else {
                    target.lock(LockMode.SHARED, true);
                    settle(target, Claim.HELD);
                }
            }
        } catch (MpiException failure) {
            try {
                unlockAll();
            } catch (MpiException another) {
                // Once the rank has ended, all its calls fail with one and the same exception.
                if (!another.equals(failure)) {
                    failure.addSuppressed(another);
                }
            }
            throw failure;
        }
    }

    public void unlockAll() {
        firstUses.lock();
        try {
            leave(Access.LOCK_ALL, "lockAll");
        } finally {
            firstUses.unlock();
        }
        MpiException first = null;
        for (int rank = 0; rank < claims.length; rank++) {
            try {
                release(targets.at(rank), claims[rank]);
            } catch (MpiException failure) {
                first = first == null ? failure : first;
            }
            claims[rank] = Claim.NONE;
        }
        if (first != null) {
            throw first;
        }
    }

    public void post(int[] origins) {
        synchronized (this) {
            targets.checkOpen();
            require(posted == null, "a post epoch is open already");
            posted = origins;
        }
        handshakes.post(origins);
    }

    public void start(int[] ranks) {
        requireFree();
        handshakes.awaitPosts(ranks);
        synchronized (this) {
            requireFree();
            enter(Access.START);
            started = ranks;
            for (int rank : ranks) {
                accessible[rank] = targets.at(rank);
            }
        }
    }

    public void complete() {
        leave(Access.START, "start");
        try {
            targets.flushAll();
        } finally {
            handshakes.complete(started);
        }
    }

    public void awaitOrigins(boolean mayUnwind) {
        handshakes.awaitCompletes(origins(), mayUnwind);
        endPost();
    }

    public boolean testOrigins() {
        boolean isOver = handshakes.haveCompleted(origins());
        if (isOver) {
            endPost();
        }
        return isOver;
    }

    private synchronized int[] origins() {
        targets.checkOpen();
        if (posted == null) {
            throw misuse("no post epoch is open");
        }
        return posted;
    }

    private synchronized void endPost() {
        posted = null;
    }

    public void flush(int rank) {
        target(rank).flush();
    }

    public void flushLocal(int rank) {
        target(rank).flushLocal();
    }

    public void flushAll() {
        requireAccess();
        targets.flushAll();
    }

    public void flushLocalAll() {
        requireAccess();
        targets.flushLocalAll();
    }

    /** Throws if an epoch is open that has to be ended first. */
    public synchronized void requireEnded() {
        requireFree();
        require(posted == null, "a post epoch is open");
    }

    /** Returns false if it was closed already. */
    synchronized boolean close() {
        boolean wasOpen = access != Access.CLOSED;
        enter(Access.CLOSED);
        return wasOpen;
    }

    private synchronized void enter(Access next) {
        if (access != next && access != Access.CLOSED) {
            if (next == Access.FENCE) {
                Arrays.setAll(accessible, targets::at);
            } else if (access != Access.NONE) {
                Arrays.fill(accessible, null);
            }
            access = next;
        }
    }

    private synchronized void leave(Access current, String opener) {
        targets.checkOpen();
        if (access != current) {
            throw misuse("no " + opener + " epoch is open");
        }
        enter(Access.NONE);
    }

    private synchronized void requireAccess() {
        targets.checkOpen();
        require(access != Access.NONE, access.description);
    }

    /** A fence leaves an epoch open, but any other may take its place. */
    private synchronized void requireFree() {
        targets.checkOpen();
        require(access == Access.NONE || access == Access.FENCE, access.description);
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw misuse(problem);
        }
    }

    private static MpiException misuse(String problem) {
        return new MpiException(ErrorClass.RMA_SYNC, problem);
    }
}
