package io.tutti.internal.collectives.protocol;

import io.tutti.internal.collectives.schedule.Layout;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.Members;
import java.util.ArrayDeque;
import java.util.Deque;

/** What the communicators of one rank share for their collectives: the settings, and runs to use again. */
public final class Protocols {
    private static final int MAX_SPARE_RUNS = 4;

    private final Rank rank;
    private final CollectiveSettings settings;
    private final Deque<Run> spareRuns = new ArrayDeque<>();

    public Protocols(Rank rank, CollectiveSettings settings) {
        this.rank = rank;
        this.settings = settings;
    }

    /**
     * Sets up the collectives of a communicator. This sends nothing.
     *
     * @param context used for nothing else, and the same on all its ranks
     * @param members its ranks; for an intercommunicator the local group and then the remote one
     */
    public Protocol open(long context, Members members, Layout layout) {
        return new Protocol(this, rank, context, members, layout, settings);
    }

    Run lease() {
        return spareRuns.isEmpty() ? new Run(rank) : spareRuns.pop();
    }

    void recycle(Run run) {
        if (spareRuns.size() < MAX_SPARE_RUNS) {
            spareRuns.push(run);
        }
    }
}
