package io.tutti.internal.launcher.job;

import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlChannel;
import org.jspecify.annotations.Nullable;

/** What the launcher knows of one rank. News comes over several paths, so in no fixed order. */
final class RankState {
    final Placement placement;

    boolean joined;
    boolean left;

    /** How it died, once the job has gone on without it. */
    @Nullable
    Outcome verdict;

    /** Why another rank gave it up. */
    @Nullable
    String accusation;

    /** The connection on which it joined, until that ends. */
    @Nullable
    ControlChannel channel;

    /** Its card, while it waits for everyone else's. */
    @Nullable
    String card;

    /** The rank whose absence last made one of its calls fail. */
    @Nullable
    RankState blamed;

    @Nullable
    String stackTrace;

    @Nullable
    Outcome aborted;

    @Nullable
    Integer exitStatus;

    RankState(Placement placement) {
        this.placement = placement;
    }

    /** Whether it has ended badly, whatever the others do. */
    boolean hasFailed() {
        return aborted != null
                || accusation != null
                || stackTrace != null
                || (exitStatus != null && exitStatus != 0)
                || (joined && channel == null && !left);
    }

    /** Whether all is known of how it ended. */
    boolean isSettled() {
        return aborted != null || accusation != null || (channel == null && (stackTrace != null || exitStatus != null));
    }

    @Override
    public String toString() {
        return "rank " + placement.rank() + " on " + placement.host();
    }
}
