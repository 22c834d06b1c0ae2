package io.tutti.internal.runtime.control;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The place that a rank claims in a job that has no launcher.
 *
 * @param attempt how often the job has been restarted
 * @param deadline how long the rank waits for the others
 */
public record Seat(int rank, int size, int attempt, Duration deadline) {
    private static final int MAX_SIZE = 4096;

    public Seat {
        if (size > MAX_SIZE || rank < 0 || rank >= size) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "rank %d of %d is impossible: ranks count from 0, and there are at most %d"
                            .formatted(rank, size, MAX_SIZE));
        }
    }

    /** Says which ranks never came, unless all did. */
    Optional<String> absence(IntPredicate hasCome) {
        List<Integer> absent =
                IntStream.range(0, size).filter(hasCome.negate()).boxed().toList();
        return absent.isEmpty() ? Optional.empty() : Optional.of("ranks " + absent + " of " + size + " never came");
    }

    String withinDeadline() {
        long millis = deadline.toMillis();
        return "within " + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms");
    }

    static String stale(int attempt, int current) {
        return "attempt " + attempt + " is stale: the job is at attempt " + current;
    }

    static String taken(int rank) {
        return "rank " + rank + " has joined already";
    }
}
