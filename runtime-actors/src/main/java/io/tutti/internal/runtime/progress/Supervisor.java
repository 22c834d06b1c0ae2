package io.tutti.internal.runtime.progress;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes what a rank's actors, tasks and own threads have failed to catch. Nothing is restarted, since work may be half
 * done: the first such failure breaks the rank down.
 *
 * <p>The failure may be a full heap. So noting it takes no memory, and acting on it is tried again and again, by the
 * {@link ProgressThread} or by a waiting call, until that succeeds.
 */
public final class Supervisor {
    private final ProgressLock lock;
    private volatile @Nullable Throwable cause;
    private volatile boolean isPending;

    // Guarded by the progress lock.
    private @Nullable Consumer<MpiException> handler;

    Supervisor(ProgressLock lock) {
        this.lock = lock;
    }

    /** Names what breaks the rank down. It runs with the lock held, and again if it throws. Needs the lock. */
    public void onBreakdown(Consumer<MpiException> newHandler) {
        handler = newHandler;
    }

    /** Any thread may call it, and it never throws. */
    public void report(Throwable failure) {
        synchronized (this) {
            if (cause == null) {
                cause = failure;
                isPending = true;
            }
        }
        if (lock.isHeldByCaller()) {
            try {
                handlePending();
            } catch (RuntimeException | Error again) {
                // It stays pending.
            }
        }
    }

    boolean isPending() {
        return isPending;
    }

    /** Returns whether there was a failure to act on. Needs the lock. */
    boolean handlePending() {
        if (!isPending || handler == null) {
            return false;
        }
        isPending = false;
        try {
            handler.accept(new MpiException(ErrorClass.INTERN, "this rank has broken down: " + cause, cause));
            return true;
        } catch (RuntimeException | Error e) {
            isPending = true;
            throw e;
        }
    }
}
