package io.tutti.internal.collectives.protocol;

import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Members;
import java.util.ArrayDeque;
import java.util.Deque;

/** What the communicators of one rank share for their collectives: the settings, and runs to use again. */
public final class CollectiveProtocols {
    private static final int MAX_SPARE_RUNS = 4;

    private final Rank rank;
    private final CollectiveSettings settings;
    private final Deque<ScheduleExecution> spareRuns = new ArrayDeque<>();

    public CollectiveProtocols(Rank rank, CollectiveSettings settings) {
        this.rank = rank;
        this.settings = settings;
    }

    /**
     * Sets up the collectives of a communicator. This sends nothing.
     *
     * @param context used for nothing else, and the same on all its ranks
     * @param members its ranks; for an intercommunicator the local group and then the remote one
     */
    public CollectiveProtocol open(long context, Members members, RankLayout layout) {
        return new CollectiveProtocol(this, rank, context, members, layout, settings);
    }

    ScheduleExecution lease() {
        return spareRuns.isEmpty() ? new ScheduleExecution(rank) : spareRuns.pop();
    }

    void recycle(ScheduleExecution run) {
        if (spareRuns.size() < MAX_SPARE_RUNS) {
            spareRuns.push(run);
        }
    }
}
