package io.tutti.internal.launcher.job;

import io.tutti.internal.control.Placement;
import java.util.Optional;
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

    /** Whether its connection has ended without a leave. */
    boolean hasHungUp;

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
                || hasHungUp;
    }

    /** Whether the hub still counts on it. */
    boolean isInJob() {
        return joined && !left && !hasHungUp && accusation == null;
    }

    /** Whether it has failed and can say no more. One that has closed counts only if an exception made it close. */
    boolean hasDied() {
        return accusation != null || (hasFailed() && !isInJob() && (!left || stackTrace != null));
    }

    /** Whether there is nothing left to wait for. */
    boolean hasEnded() {
        return accusation != null || (exitStatus != null && (left || !joined || isGivenUp));
    }

    /** Whether all is known of how it ended. */
    boolean isSettled() {
        return aborted != null || accusation != null || (!isInJob() && (stackTrace != null || exitStatus != null));
    }

    /** Why it cannot say what it is doing, if it cannot. */
    Optional<String> standing() {
        if (exitStatus != null) {
            return Optional.of("has exited with status " + exitStatus);
        }
        if (hasFailed()) {
            return Optional.of("has failed");
        }
        if (left) {
            return Optional.of("has closed Mpi, and is still running");
        }
        return joined ? Optional.empty() : Optional.of("is running, and has not called Mpi.init");
    }

    @Override
    public String toString() {
        return "rank " + placement.rank() + " on " + placement.host();
    }
}
