package io.tutti.internal.rma;

import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.runtime.recovery.Agreement;
import java.util.List;

/**
 * Closes a window on one rank. Others may still need its memory, so it waits until they have closed too, or never can.
 * The server goes on until all have closed or are gone.
 *
 * <p>A rank tells each other rank of its close. In a large window that would open a link between every two, so its
 * ranks first try an {@link Agreement}, and tell each other only if some are slow to come.
 */
final class WindowClose implements WaitCondition {
    private static final int MIN_RANKS_TO_AGREE = 33;
    private static final long PATIENCE_NS_PER_RANK = 50_000_000;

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
        targets[state.self].queue.send(SyncMessage.CLOSE);
        if (targets.length < MIN_RANKS_TO_AGREE || !agree(server)) {
            for (Target target : targets) {
                if (target.rank != state.self) {
                    target.queue.send(SyncMessage.CLOSE);
                }
            }
        }
        state.progress.await(isPatient ? this : state.closeGuard.around(this, true), Progress.FOREVER);
        // The server may stop now, so it must have answered its own rank.
        state.progress.awaitUninterruptibly(targets[state.self].queue::isQuiet, Progress.FOREVER);
        server.onClosed();
        for (Target target : targets) {
            state.progress.await(target.queue::isQuiet, Progress.FOREVER);
        }
    }

    /** Returns false if that takes long. The agreement goes on, since others may have no other way to hear. */
    private boolean agree(WindowServer server) {
        Agreement agreement = state.agreements.on(state.context, state.members, 0, new Members());
        agreement.listen(ended -> {
            if (ended.failure() == null) {
                server.onAllClosed();
            }
        });
        agreement.start();
        return state.progress.await(agreement, targets.length * PATIENCE_NS_PER_RANK);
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
