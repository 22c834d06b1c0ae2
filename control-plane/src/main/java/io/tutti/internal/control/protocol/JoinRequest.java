package io.tutti.internal.control.protocol;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.List;

/**
 * The place that a rank asks for in a job.
 *
 * @param attempt how often the job has been restarted
 * @param deadline how long the rank waits for the others
 */
public record JoinRequest(int rank, int size, int attempt, Duration deadline) {
    public static final int MAX_SIZE = 4096;

    public JoinRequest {
        if (size > MAX_SIZE || rank < 0 || rank >= size) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "rank %d of %d is impossible: ranks count from 0, and there are at most %d"
                            .formatted(rank, size, MAX_SIZE));
        }
    }

    /**
     * How long to wait for the answer to a card. Whoever collects the cards gives up sooner, and knows whose fault it
     * is.
     */
    public Duration exchangeTimeout() {
        return deadline.multipliedBy(2).plusSeconds(1);
    }

    public static String neverCame(List<Integer> absent, int size) {
        return "ranks " + absent + " of " + size + " never came";
    }

    public static String within(Duration time) {
        long millis = time.toMillis();
        return "within " + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms");
    }

    public static String stale(long attempt, long current) {
        return "attempt " + attempt + " is stale: the job is at attempt " + current;
    }

    public static String taken(int rank) {
        return "rank " + rank + " has joined already";
    }
}
