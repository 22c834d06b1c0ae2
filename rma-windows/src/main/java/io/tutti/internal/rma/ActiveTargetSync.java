package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.diagnosis.CloseGuard;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The synchronisation in which targets take part: fence, and post, start, complete and wait. Each is a count of
 * {@linkplain SyncMessage notices}, so one that comes early is simply there when it is wanted.
 */
final class ActiveTargetSync {
    private final WindowState state;
    private final Targets targets;
    private final long[] postsTaken;
    private final long[] completesDue;
    private long fences;

    ActiveTargetSync(WindowState state, Targets targets) {
        this.state = state;
        this.targets = targets;
        postsTaken = new long[state.size()];
        completesDue = new long[state.size()];
    }

    /** A dissemination barrier: each round doubles the ranks that this one has heard of. */
    void barrier(boolean mayUnwind) {
        fences++;
        int size = state.size();
        for (int distance = 1; distance < size; distance *= 2) {
            targets.at((state.self + distance) % size).tell(SyncMessage.FENCE);
            await(SyncMessage.FENCE, (state.self + size - distance) % size, fences, mayUnwind);
        }
    }

    void post(int[] origins) {
        for (int origin : origins) {
            completesDue[origin]++;
            targets.at(origin).tell(SyncMessage.POST);
        }
    }

    void awaitPosts(int[] ranks) {
        for (int rank : ranks) {
            await(SyncMessage.POST, rank, postsTaken[rank] + 1, false);
        }
        for (int rank : ranks) {
            postsTaken[rank]++;
        }
    }

    void complete(int[] ranks) {
        for (int rank : ranks) {
            targets.at(rank).tell(SyncMessage.COMPLETE);
        }
    }

    void awaitCompletes(int[] origins, boolean mayUnwind) {
        for (int origin : origins) {
            await(SyncMessage.COMPLETE, origin, completesDue[origin], mayUnwind);
        }
    }

    /** Throws if one of the origins never will. */
    boolean haveCompleted(int[] origins) {
        return state.locked(() -> {
            state.progress.poll();
            for (int origin : origins) {
                MpiException absence = state.absence(origin, SyncMessage.COMPLETE.event);
                if (state.sync.count(SyncMessage.COMPLETE, origin) < completesDue[origin]) {
                    if (absence != null) {
                        throw absence;
                    }
                    return false;
                }
            }
            return true;
        });
    }

    /** With {@code mayUnwind}, an exception may be waiting behind this call, so a deadlock fails it. */
    private void await(SyncMessage notice, int sender, long count, boolean mayUnwind) {
        if (state.sync.count(notice, sender) >= count) {
            return;
        }
        Supplier<@Nullable MpiException> obstacle = () -> {
            // The sender may be waiting for the failed rank, or have given up on it.
            MpiException loss = notice == SyncMessage.FENCE ? state.loss() : null;
            MpiException absence = loss != null ? loss : state.absence(sender, notice.event);
            return absence == null && mayUnwind && state.closeGuard.isDeadlocked(false)
                    ? new MpiException(
                            ErrorClass.RMA_SYNC,
                            "rank %d does not come to %s: %s".formatted(sender, notice.event, CloseGuard.DEADLOCK))
                    : absence;
        };
        state.runLocked(() -> state.await(() -> state.sync.count(notice, sender) >= count, obstacle));
    }
}
