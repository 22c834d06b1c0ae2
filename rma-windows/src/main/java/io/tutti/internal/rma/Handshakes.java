package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.diagnosis.CloseGuard;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The synchronisation in which targets take part: fence, and post, start, complete and wait. Each is a count of
 * {@linkplain Notice notices}, so one that comes early is simply there when it is wanted.
 */
final class Handshakes {
    private final Home home;
    private final Targets targets;
    private final long[] postsTaken;
    private final long[] completesDue;
    private long fences;

    Handshakes(Home home, Targets targets) {
        this.home = home;
        this.targets = targets;
        postsTaken = new long[home.size()];
        completesDue = new long[home.size()];
    }

    /** A dissemination barrier: each round doubles the ranks that this one has heard of. */
    void barrier(boolean mayUnwind) {
        fences++;
        int size = home.size();
        for (int distance = 1; distance < size; distance *= 2) {
            targets.at((home.self + distance) % size).tell(Notice.FENCE);
            await(Notice.FENCE, (home.self + size - distance) % size, fences, mayUnwind);
        }
    }

    void post(int[] origins) {
        for (int origin : origins) {
            completesDue[origin]++;
            targets.at(origin).tell(Notice.POST);
        }
    }

    void awaitPosts(int[] ranks) {
        for (int rank : ranks) {
            await(Notice.POST, rank, postsTaken[rank] + 1, false);
        }
        for (int rank : ranks) {
            postsTaken[rank]++;
        }
    }

    void complete(int[] ranks) {
        for (int rank : ranks) {
            targets.at(rank).tell(Notice.COMPLETE);
        }
    }

    void awaitCompletes(int[] origins, boolean mayUnwind) {
        for (int origin : origins) {
            await(Notice.COMPLETE, origin, completesDue[origin], mayUnwind);
        }
    }

    /** Throws if one of the origins never will. */
    boolean haveCompleted(int[] origins) {
        return home.locked(() -> {
            home.progress.poll();
            for (int origin : origins) {
                MpiException absence = home.absence(origin, Notice.COMPLETE.event);
                if (home.control.count(Notice.COMPLETE, origin) < completesDue[origin]) {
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
    private void await(Notice notice, int sender, long count, boolean mayUnwind) {
        if (home.control.count(notice, sender) >= count) {
            return;
        }
        Supplier<@Nullable MpiException> obstacle = () -> {
            // The sender may be waiting for the failed rank, or have given up on it.
            MpiException loss = notice == Notice.FENCE ? home.loss() : null;
            MpiException absence = loss != null ? loss : home.absence(sender, notice.event);
            return absence == null && mayUnwind && home.closeGuard.isDeadlocked(false)
                    ? new MpiException(
                            ErrorClass.RMA_SYNC,
                            "rank %d does not come to %s: %s".formatted(sender, notice.event, CloseGuard.DEADLOCK))
                    : absence;
        };
        home.runLocked(() -> home.await(() -> home.control.count(notice, sender) >= count, obstacle));
    }
}
