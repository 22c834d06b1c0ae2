package io.tutti.internal.runtime.progress;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a rank that have stopped polling. One of them blocks on the links, and the others are parked until
 * somebody reaches their condition or leaves the links to them. All methods but {@link #wake} need the progress lock.
 */
final class Sleepers {
    /** While another thread is calling, one sleeper looks this often whether it has stopped. */
    static final long TAKEOVER_NS = 200_000;

    private static final WaitCondition NOTHING = () -> true;

    private final ProgressLock lock;
    private final Engine engine;
    private final Tasks tasks;
    private final List<Sleeper> all = new ArrayList<>();
    private final Deque<Sleeper> spares = new ArrayDeque<>();

    /** The thread that is blocked on the links, or about to be. */
    private volatile @Nullable Thread blocker;

    private boolean isBlockerCaller;
    private boolean hasSuccessor;
    private int asleep;
    private int parked;

    Sleepers(ProgressLock lock, Engine engine) {
        this.lock = lock;
        this.engine = engine;
        tasks = new Tasks(lock, this);
    }

    Tasks tasks() {
        return tasks;
    }

    /** How many have not been woken. */
    int asleep() {
        return asleep;
    }

    boolean hasBlocker() {
        return blocker != null;
    }

    List<Sleeper> all() {
        return List.copyOf(all);
    }

    Sleeper addCaller(WaitCondition condition, long sinceNs, boolean hasTimeout) {
        Sleeper sleeper = spares.isEmpty() ? new Sleeper(Thread.currentThread(), condition) : spares.pop();
        sleeper.thread = Thread.currentThread();
        sleeper.condition = condition;
        sleeper.sinceNs = sinceNs;
        sleeper.hasTimeout = hasTimeout;
        sleeper.isStalled = false;
        all.add(sleeper);
        return sleeper;
    }

    void remove(Sleeper sleeper) {
        all.remove(sleeper);
        sleeper.condition = NOTHING;
        spares.push(sleeper);
    }

    /**
     * Gives up the lock until the sleeper has a reason to poll again.
     *
     * @param isAnotherPolling whether it should leave the links alone, since each frame would wake it in vain
     */
    void sleep(Sleeper sleeper, long timeoutNs, boolean isAnotherPolling) {
        if (blocker != null) {
            if (!isBlockerCaller) {
                // The progress thread hands the links over, so that a frame wakes only the thread that it is for.
                engine.wake();
            }
            park(sleeper, Sleeper.State.PARKED, timeoutNs);
        } else if (!isAnotherPolling) {
            block(sleeper, timeoutNs);
        } else if (hasSuccessor) {
            park(sleeper, Sleeper.State.PARKED, timeoutNs);
        } else {
            hasSuccessor = true;
            park(sleeper, Sleeper.State.SUCCESSOR, Math.min(TAKEOVER_NS, timeoutNs));
            hasSuccessor = false;
        }
    }

    private void park(Sleeper sleeper, Sleeper.State state, long timeoutNs) {
        setState(sleeper, state);
        lock.unlock();
        LockSupport.parkNanos(this, timeoutNs);
        lock.lock();
        setState(sleeper, Sleeper.State.AWAKE);
    }

    /** Blocks on the links, for a sleeper or else for the progress thread. Nobody else may be blocked. */
    void block(@Nullable Sleeper sleeper, long timeoutNs) {
        // Announced before the last look, so that a thread which adds work after it knows to wake this one.
        blocker = Thread.currentThread();
        isBlockerCaller = sleeper != null;
        try {
            long limitNs = Math.min(timeoutNs, engine.arm());
            wakeThoseDone();
            if (limitNs > 0 && tasks.isEmpty() && (sleeper == null || !sleeper.condition.isReached())) {
                setState(sleeper, Sleeper.State.BLOCKED);
                lock.unlock();
                try {
                    engine.block(limitNs);
                } finally {
                    lock.lock();
                    setState(sleeper, Sleeper.State.AWAKE);
                }
            }
        } finally {
            blocker = null;
            engine.disarm();
        }
    }

    private void setState(@Nullable Sleeper sleeper, Sleeper.State state) {
        if (sleeper != null) {
            asleep += (state != Sleeper.State.AWAKE ? 1 : 0) - (sleeper.state != Sleeper.State.AWAKE ? 1 : 0);
            parked += (state == Sleeper.State.PARKED ? 1 : 0) - (sleeper.state == Sleeper.State.PARKED ? 1 : 0);
            sleeper.state = state;
        }
    }

    void wakeThoseDone() {
        for (int i = 0; asleep > 0 && i < all.size(); i++) {
            Sleeper sleeper = all.get(i);
            if (sleeper.state != Sleeper.State.AWAKE && sleeper.condition.isReached()) {
                wake(sleeper);
            }
        }
    }

    /** Makes sure, for a thread that stops polling, that one of so many waiters sees to what it leaves. */
    void handOver(int waiters) {
        wakeThoseDone();
        if (blocker != null) {
            if (!tasks.isEmpty() || engine.hasEarlierWork()) {
                engine.wake();
            }
        } else if (parked > 0 && parked == waiters) {
            wake(all.get(0));
        }
    }

    private void wake(Sleeper sleeper) {
        setState(sleeper, Sleeper.State.AWAKE);
        wake(sleeper.thread);
    }

    /** Has a thread look at its condition again, whether it is parked or blocked. */
    void wake(@Nullable Thread thread) {
        if (thread != null && thread.equals(blocker)) {
            engine.wake();
        } else {
            LockSupport.unpark(thread);
        }
    }

    /** Has the links polled again. It needs no lock. */
    void wakeBlocker() {
        if (blocker != null) {
            engine.wake();
        }
    }
}
