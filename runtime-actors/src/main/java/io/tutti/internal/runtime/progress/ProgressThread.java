package io.tutti.internal.runtime.progress;

import io.tutti.internal.transport.Daemons;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that polls while the application computes, so that its operations and its peers' still advance. It takes
 * the links only once the application has left them alone for a while: from then on each frame costs a wake-up.
 */
public final class ProgressThread implements AutoCloseable {
    private static final long TAKEOVER_NS = 4_000_000;

    /** With a full heap, each attempt costs a full collection. */
    private static final long RETRY_NS = 100_000_000;

    private final Progress progress;
    private final Thread thread;
    private volatile boolean isRunning = true;

    public ProgressThread(Progress progress, int rank) {
        this.progress = progress;
        thread = Daemons.named("tutti-progress-" + rank).newThread(this::run);
        progress.callbacks().wakeOnNews(thread);
        thread.start();
    }

    /** It outlives a failure, since the rank may have no other thread to break it down and tell the job. */
    private void run() {
        while (isRunning) {
            try {
                poll();
            } catch (RuntimeException | Error e) {
                progress.onUnattendedFailure(e);
                LockSupport.parkNanos(this, RETRY_NS);
            }
        }
    }

    private void poll() {
        Callbacks callbacks = progress.callbacks();
        long reviewedNs = System.nanoTime();
        while (isRunning) {
            int pollsBefore = progress.pollCount();
            LockSupport.parkNanos(this, callbacks.isExpecting() ? Sleepers.TAKEOVER_NS : TAKEOVER_NS);
            boolean isNeeded = callbacks.takeNews() || progress.pollCount() == pollsBefore;
            do {
                progress.superviseUnattended();
                if (callbacks.isExpecting() && System.nanoTime() - reviewedNs >= Progress.REVIEW_NS) {
                    progress.reviewUnattended();
                    reviewedNs = System.nanoTime();
                }
            } while (isRunning && isNeeded && progress.pollUnattended());
        }
    }

    @Override
    public void close() {
        isRunning = false;
        progress.wake(thread);
    }
}
