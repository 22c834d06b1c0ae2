package io.tutti.internal.rma;

import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;

/**
 * Closes a window on one rank. Others may still need its memory, so it waits until they have closed too, or never can.
 * The server goes on until all have closed or are gone.
 */
final class WindowClose implements WaitCondition {
    private final WindowState state;
    private final Target[] targets;
    private final boolean isPatient;
    private int firstOpen;

    WindowClose(WindowState state, Target[] targets, boolean isPatient) {
        this.state = state;
        this.targets = targets;
        this.isPatient = isPatient;
    }

    /** Needs the progress lock. An interrupt ends the wait too, and stays set. */
    void run(WindowServer server) {
        for (Target target : targets) {
            target.queue.send(SyncMessage.CLOSE);
        }
        state.progress.await(isPatient ? this : state.closeGuard.around(this, true), Progress.FOREVER);
        // The server may stop now, so it must have answered its own rank.
        state.progress.awaitUninterruptibly(targets[state.self].queue::isQuiet, Progress.FOREVER);
        server.onClosed();
        for (Target target : targets) {
            state.progress.await(target.queue::isQuiet, Progress.FOREVER);
        }
    }

    @Override
    public boolean isReached() {
        while (firstOpen < targets.length && state.isGone(firstOpen)) {
            firstOpen++;
        }
        return firstOpen == targets.length;
    }

    @Override
    public List<WaitDependency> dependencies() {
        return List.of(state.needOfOthers("the close of a window"));
    }
}
