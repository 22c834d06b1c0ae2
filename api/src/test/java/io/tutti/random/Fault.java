package io.tutti.random;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What goes wrong in a program, and which errors that explains.
 *
 * @param victim the rank that it happens to, by its number in the job
 * @param checkpoints how many the victim passes first, from the start of the step on
 * @param delayMicros if positive, another thread causes the fault that much later, wherever the victim is by then
 */
record Fault(Kind kind, int victim, Step step, int checkpoints, int delayMicros) {
    private static final Pattern NAMED_RANK = Pattern.compile("(?<! on |\\()(remote )?rank (\\d+)( of the job)?");
    private static final Pattern GAVE_UP =
            Pattern.compile("has revoked|has closed|gave up: it abandoned|closed the window|closed the file");

    enum Kind {
        NONE,
        REVOKE,
        INTERRUPT,
        /** An exception that the victim catches, outside all that it had open. */
        THROW,
        /** An exception that nothing catches. */
        CRASH,
        /** The victim closes its {@code Mpi}. */
        CLOSE,
        KILL;

        boolean endsVictim() {
            return this == CRASH || this == CLOSE || this == KILL;
        }
    }

    /** The exception of {@link Kind#THROW} and {@link Kind#CRASH}. */
    static final class Injected extends RuntimeException {
        private static final long serialVersionUID = 1;

        Injected() {
            super("the injected exception");
        }
    }

    static Fault draw(Generator choose, Kind kind, int size, List<Step> steps) {
        Step step = choose.oneOf(steps.stream().flatMap(Step::flattened).toList());
        boolean isDelayed = kind != Kind.THROW && kind != Kind.CRASH && choose.oneIn(2);
        return new Fault(kind, choose.below(size), step, choose.below(4), isDelayed ? 1 + choose.below(500) : 0);
    }

    /**
     * Whether an error names this fault, or names a rank that has given up because of it.
     *
     * @param self the rank that got the error
     * @param members the numbers in the job of the ranks of the call's communicator
     * @param remotes the same for its remote group
     * @param affected the victim, and the ranks that have had an error
     */
    boolean explains(MpiException error, int self, int[] members, int[] remotes, Set<Integer> affected) {
        String text = error.getMessage();
        List<Integer> named = NAMED_RANK
                .matcher(text)
                .results()
                .map(match -> {
                    int rank = Integer.parseInt(match.group(2));
                    int[] group = match.group(1) == null ? members : remotes;
                    boolean isOfJob = match.group(3) != null || error.errorClass() == ErrorClass.PROC_ABORTED;
                    return isOfJob ? rank : rank < group.length ? group[rank] : -1;
                })
                .toList();
        boolean namesVictim = named.contains(victim)
                && error.errorClass() == (self == victim ? ErrorClass.PROC_ABORTED : ErrorClass.PROC_FAILED);
        boolean isOwnClose = self == victim && text.contains("this rank is closed");
        boolean isGivenUpClose = self == victim && text.contains("in a deadlock");
        boolean isDirect =
                switch (kind) {
                    case NONE, REVOKE -> false;
                    case THROW -> isGivenUpClose;
                    case INTERRUPT -> text.contains("interrupted") && (self == victim || named.contains(victim));
                    case CRASH ->
                        namesVictim || isGivenUpClose || isOwnClose || text.contains("the injected exception");
                    case CLOSE -> namesVictim || isOwnClose;
                    case KILL -> namesVictim && text.contains("the test killed it");
                };
        return isDirect || (GAVE_UP.matcher(text).find() && named.stream().anyMatch(affected::contains));
    }

    @Override
    public String toString() {
        return "%s of rank %d, after %d checkpoints and %d us".formatted(kind, victim, checkpoints, delayMicros);
    }
}
