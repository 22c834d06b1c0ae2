package io.tutti.internal.runtime.progress;

import io.tutti.error.MpiException;
import org.jspecify.annotations.Nullable;

/** Something that is started and ends later, as the rank is polled. It can be started again once it has ended. */
public abstract class Operation implements WaitCondition {

    /** Hears of an operation's end, on the polling thread and with the progress lock held. It must not wait. */
    @FunctionalInterface
    public interface Listener {
        void onEnded(Operation operation);
    }

    private boolean isActive;
    private boolean isCancelled;
    private @Nullable MpiException failure;
    private @Nullable Listener listener;

    @Nullable
    EndQueue endQueue;

    /** What the queue gets at the next end, or -1. */
    int numberInQueue = -1;

    /** Starts the operation, which may end before this returns. What goes wrong is its {@link #failure}. */
    public final void start() {
        isActive = true;
        isCancelled = false;
        failure = null;
        begin();
    }

    protected abstract void begin();

    /** Asks an active operation to end without effect. It may be too late: wait for its end, then ask which it was. */
    public void cancel() {}

    /**
     * Whether it has failed without effect, only because the ranks that could have matched it have closed. To MPI it is
     * still pending then, and can be cancelled.
     */
    public boolean isUnmatchable() {
        return false;
    }

    /** Turns the failure of an {@linkplain #isUnmatchable unmatchable} operation into a cancellation. */
    public final void cancelUnmatchable() {
        failure = null;
        isCancelled = true;
    }

    /** Makes an active operation end soon, because the thread that waits for it was interrupted. */
    public void interrupt() {
        cancel();
    }

    /** Whether it is not running: not yet started, or ended. */
    @Override
    public final boolean isReached() {
        return !isActive;
    }

    public final boolean isCancelled() {
        return isCancelled;
    }

    public final @Nullable MpiException failure() {
        return failure;
    }

    public final void listen(@Nullable Listener newListener) {
        listener = newListener;
    }

    protected final void succeed() {
        isActive = false;
        if (endQueue != null && numberInQueue >= 0) {
            endQueue.add(numberInQueue);
            numberInQueue = -1;
        }
        if (listener != null) {
            listener.onEnded(this);
        }
    }

    protected final void fail(MpiException cause) {
        failure = cause;
        succeed();
    }

    protected final void endCancelled() {
        isCancelled = true;
        succeed();
    }
}
