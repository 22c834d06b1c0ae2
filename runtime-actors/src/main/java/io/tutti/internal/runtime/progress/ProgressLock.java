package io.tutti.internal.runtime.progress;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The one lock of a rank. Taking it costs a compare-and-set and giving it back a plain store, because nobody is ever
 * woken: a thread that finds it taken says so and tries again, and a poller makes way when it sees that.
 */
@SuppressWarnings("ThreadPriorityCheck") // the holder may need this core
final class ProgressLock {
    private static final long FREE = 0;
    private static final int SPINS = 32;
    private static final int YIELDS = 256;
    private static final long PARK_NS = 100_000;

    /** A thread's id and not the thread, which spares the collector's write barrier. */
    private final AtomicLong owner = new AtomicLong(FREE);

    private final AtomicInteger contenders = new AtomicInteger();

    boolean tryLock() {
        return owner.compareAndSet(FREE, Thread.currentThread().getId());
    }

    /** For a thread that can do without. */
    boolean tryLock(Duration patience) {
        contenders.incrementAndGet();
        long startNs = System.nanoTime();
        boolean isTaken = tryLock();
        while (!isTaken && System.nanoTime() - startNs < patience.toNanos()) {
            LockSupport.parkNanos(PARK_NS);
            isTaken = tryLock();
        }
        contenders.decrementAndGet();
        return isTaken;
    }

    void lock() {
        if (!tryLock()) {
            contend();
        }
    }

    private void contend() {
        if (isHeldByCaller()) {
            throw new MpiException(
                    ErrorClass.OTHER, "Tutti was called from an operator or callback that it is running");
        }
        contenders.incrementAndGet();
        for (long attempt = 0; owner.get() != FREE || !tryLock(); attempt++) {
            if (attempt < SPINS) {
                Thread.onSpinWait();
            } else if (attempt < YIELDS) {
                Thread.yield();
            } else {
                LockSupport.parkNanos(PARK_NS);
            }
        }
        contenders.decrementAndGet();
    }

    void unlock() {
        owner.setRelease(FREE);
    }

    boolean isHeldByCaller() {
        return owner.getPlain() == Thread.currentThread().getId();
    }

    boolean isWanted() {
        return contenders.get() > 0;
    }

    /** Lets a contender in, then takes the lock again. */
    void makeWay() {
        unlock();
        while (isWanted() && owner.get() == FREE) {
            Thread.yield();
        }
        lock();
    }
}
