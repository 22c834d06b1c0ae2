package io.tutti.internal.runtime.progress;

import io.tutti.internal.transport.Daemons;
import java.util.concurrent.locks.LockSupport;

/** The thread that polls while the application computes, so that its operations and its peers' still advance. */
@SuppressWarnings("ThreadPriorityCheck") // yielding is how ranks that share a core take turns
public final class Standby implements AutoCloseable {
    private static final long MIN_NAP_NS = 100_000;
    private static final long MAX_NAP_NS = 4_000_000;

    /** How long to keep polling after the last frame, since the next is often close behind. */
    private static final long LINGER_NS = 50_000;

    private final Progress progress;
    private final Thread thread;
    private volatile boolean isRunning = true;

    public Standby(Progress progress, int rank) {
        this.progress = progress;
        thread = Daemons.named("tutti-progress-" + rank).newThread(this::run);
        thread.start();
    }

    private void run() {
        long napNs = MAX_NAP_NS;
        long idleNs = 0;
        Callbacks callbacks = progress.callbacks();
        callbacks.wakeOnNews(Thread.currentThread());
        long checkedNs = System.nanoTime();
        while (isRunning) {
            idleNs = callbacks.takeNews() ? 0 : idleNs;
            int pollsBefore = progress.pollCount();
            long dozeNs = Math.min(Progress.MAX_NAP_NS, idleNs / Progress.NAP_DIVISOR);
            if (dozeNs <= MAX_NAP_NS) {
                napNs = callbacks.isExpecting() ? Math.max(MIN_NAP_NS, dozeNs) : napNs;
                LockSupport.parkNanos(this, napNs);
                idleNs += napNs;
            } else {
                idleNs = progress.doze(dozeNs) ? idleNs + dozeNs : 0;
            }
            boolean wasNeeded = progress.pollCount() == pollsBefore && standIn();
            idleNs = wasNeeded ? 0 : idleNs;
            napNs = wasNeeded ? MIN_NAP_NS : Math.min(MAX_NAP_NS, 2 * napNs);
            if (callbacks.isExpecting() && System.nanoTime() - checkedNs > Progress.MAX_NAP_NS) {
                progress.checkUnattended();
                checkedNs = System.nanoTime();
            }
        }
    }

    /** Polls until the links fall quiet or the application is back, and returns whether there was work. */
    private boolean standIn() {
        int work = progress.pollUnattended();
        if (work <= 0) {
            return false;
        }
        for (long lastWorkNs = System.nanoTime(); isRunning && System.nanoTime() - lastWorkNs < LINGER_NS; ) {
            int pollsBefore = progress.pollCount();
            if (work == 0) {
                Thread.yield();
            }
            if (progress.pollCount() != pollsBefore || (work = progress.pollUnattended()) < 0) {
                return false;
            }
            lastWorkNs = work > 0 ? System.nanoTime() : lastWorkNs;
        }
        return true;
    }

    @Override
    public void close() {
        isRunning = false;
        LockSupport.unpark(thread);
    }
}
