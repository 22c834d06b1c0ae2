package io.tutti.internal.launcher.job;

import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlChannel;
import org.jspecify.annotations.Nullable;

/** What the launcher knows of one rank. News comes over several paths, so in no fixed order. */
final class RankState {
    final Placement placement;

    boolean joined;
    boolean left;

    /** Whether the job has gone on without it. */
    boolean isGivenUp;

    /** Why it counts as lost, although its end was not seen. */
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

    void accuse(String cause) {
        if (!left && !hasFailed()) {
            accusation = cause;
        }
    }

    /** Whether it has failed without closing, and can say no more. */
    boolean hasDied() {
        return accusation != null || (hasFailed() && !left && channel == null);
    }

    /** Whether there is nothing left to wait for. */
    boolean hasEnded() {
        return accusation != null || (exitStatus != null && (left || !joined || isGivenUp));
    }

    /** Whether all is known of how it ended. */
    boolean isSettled() {
        return aborted != null || accusation != null || (channel == null && (stackTrace != null || exitStatus != null));
    }

    /** What can be said of it while it cannot be asked. */
    String standing() {
        if (exitStatus != null) {
            return "has exited with status " + exitStatus;
        }
        if (hasFailed()) {
            return "has failed";
        }
        return left ? "has closed Mpi, and is still running" : "is running, and has not called Mpi.init";
    }

    @Override
    public String toString() {
        return "rank " + placement.rank() + " on " + placement.host();
    }
}
