package io.tutti.internal.launcher.job;

import io.tutti.internal.runtime.diagnosis.CloseGuard;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the failure that the others follow from. A rank that throws closes in good order on its way out, so the error
 * of a rank that waited for it may well be reported first. That rank has blamed it, though, and the blame leads back.
 */
final class FirstCause {
    private static final int SIGNALLED = 128;
    private static final Pattern FAILED_CALL = Pattern.compile(": [\\w.]+ on rank \\d+");

    /** The signals that have the same number on Linux and macOS. */
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 3, "SIGQUIT", 4, "SIGILL", 6, "SIGABRT", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV",
            13, "SIGPIPE", 15, "SIGTERM");

    private FirstCause() {}

    /**
     * The outcome of a job in which {@code failed} was the first rank seen to fail.
     *
     * @param overdue whether to make do with what is known; if not, the result is empty while more may come
     */
    static Optional<Outcome> behind(RankState failed, List<RankState> ranks, boolean overdue) {
        Set<RankState> seen = new HashSet<>(Set.of(failed));
        RankState cause = failed;
        RankState waiter = failed;
        RankState lastFailed = failed;
        while (true) {
            if (!cause.isSettled() && !overdue) {
                return Optional.empty();
            }
            if (cause.hasFailed()) {
                lastFailed = cause;
            }
            RankState blamed = cause.blamed;
            if (blamed == null || !seen.add(blamed)) {
                break;
            }
            waiter = cause;
            cause = blamed;
        }
        if (headline(lastFailed).contains(CloseGuard.DEADLOCK)) {
            return behindDeadlock(lastFailed, ranks, overdue);
        }
        Outcome failure = describe(lastFailed);
        if (cause == lastFailed) {
            return Optional.of(failure);
        }
        String message = "%s closed while rank %d still waited for it\nAs a result, %s"
                .formatted(cause, waiter.placement.rank(), failure.message());
        return Optional.of(new Outcome(failure.status(), message));
    }

    /** A close has given up. Unless its own rank has thrown something else, the cause is behind another's close. */
    private static Optional<Outcome> behindDeadlock(RankState gaveUp, List<RankState> ranks, boolean overdue) {
        if (!overdue && !ranks.stream().allMatch(RankState::isSettled)) {
            return Optional.empty();
        }
        RankState cause = ranks.stream()
                .filter(rank -> rank.stackTrace != null && rank.stackTrace.contains("\n\tSuppressed: "))
                .filter(rank -> !headline(rank).contains(CloseGuard.DEADLOCK))
                // A call's error may be a result too, with those of further closes suppressed under it.
                .min(Comparator.comparing(
                        rank -> FAILED_CALL.matcher(headline(rank)).find()))
                .orElse(gaveUp);
        return Optional.of(describe(cause));
    }

    private static String headline(RankState rank) {
        return rank.stackTrace == null
                ? ""
                : rank.stackTrace.lines().findFirst().orElse("");
    }

    static Outcome describe(RankState rank) {
        if (rank.aborted != null) {
            return rank.aborted;
        }
        if (rank.accusation != null) {
            return new Outcome(1, rank + " is lost: " + rank.accusation);
        }
        if (rank.stackTrace != null) {
            return new Outcome(1, rank + " threw " + rank.stackTrace.stripTrailing());
        }
        if (rank.exitStatus == null) {
            return new Outcome(
                    1,
                    rank
                            + (rank.left
                                    ? " closed while the others waited for it"
                                    : " lost its connection to the launcher"));
        }
        int status = rank.exitStatus;
        if (status == 0) {
            String omission =
                    rank.joined && !rank.left ? "without closing Mpi" : "while the others waited for it in Mpi.init";
            return new Outcome(1, rank + " exited with status 0 " + omission);
        }
        // Like a shell, Java reports death by a signal as an exit status.
        if (status > SIGNALLED && status < SIGNALLED + 32) {
            String signal = SIGNALS.getOrDefault(status - SIGNALLED, "a signal");
            return new Outcome(status, "%s was killed by %s (signal %d)".formatted(rank, signal, status - SIGNALLED));
        }
        return new Outcome(status, rank + " exited with status " + status);
    }
}
