package io.tutti.internal.stream;

import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.transport.Daemons;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step after each signal, never two at once and never on the signaller's thread. It has a thread only while
 * signals keep coming, so a quiet or finished stream holds none and there is no pool to shut down.
 */
final class DrainLoop {
    private static final long LINGER_NS = 100_000_000;

    /** What a step has left the loop waiting for. */
    enum Wait {
        /** A note. The loop polls for it, which is quicker than leaving that to the progress thread. */
        PEER,
        /** The publisher or subscriber. */
        PROGRAM,
        /** Nothing: the step is never to run again. */
        NONE
    }

    private enum State {
        WITHOUT_THREAD,
        RUNNING,
        SIGNALLED
    }

    private final String name;
    private final Progress progress;
    private final Supplier<Wait> step;
    private final AtomicReference<State> state = new AtomicReference<>(State.WITHOUT_THREAD);
    private volatile @Nullable Thread thread;

    DrainLoop(String name, Progress progress, Supplier<Wait> step) {
        this.name = name;
        this.progress = progress;
        this.step = step;
    }

    /** Any thread may call this, also under the progress lock. */
    void signal() {
        State before = isSignalled() ? State.SIGNALLED : state.getAndSet(State.SIGNALLED);
        if (before == State.WITHOUT_THREAD) {
            Daemons.named(name).newThread(this::run).start();
        } else if (before == State.RUNNING) {
            progress.wake(thread);
        }
    }

    private boolean isSignalled() {
        return state.get() == State.SIGNALLED;
    }

    private void run() {
        thread = Thread.currentThread();
        do {
            state.set(State.RUNNING);
            Wait wait = step.get();
            if (wait == Wait.NONE) {
                return;
            } else if (wait == Wait.PEER && !isSignalled()) {
                poll();
            } else {
                park();
            }
        } while (!state.compareAndSet(State.RUNNING, State.WITHOUT_THREAD));
    }

    private void poll() {
        progress.enter();
        try {
            progress.await(this::isSignalled, LINGER_NS);
        } finally {
            progress.exit();
        }
    }

    private void park() {
        long endNs = System.nanoTime() + LINGER_NS;
        for (long leftNs = LINGER_NS; leftNs > 0 && !isSignalled(); leftNs = endNs - System.nanoTime()) {
            LockSupport.parkNanos(this, leftNs);
        }
    }
}
