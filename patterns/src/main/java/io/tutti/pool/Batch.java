package io.tutti.pool;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that go to a worker in one message.
 *
 * @param first the index of the first value within its submission
 * @param lostWorkers how many workers were lost while they had it
 */
record Batch(Submission submission, long first, List<@Nullable Object> values, int lostWorkers) {
    int size() {
        return values.size();
    }

    /** Whether it may be what has killed a worker. */
    boolean isSuspect() {
        return lostWorkers > 0;
    }

    Batch afterALoss() {
        return new Batch(submission, first, values, lostWorkers + 1);
    }

    Batch slice(int from, int to) {
        return to - from == size()
                ? this
                : new Batch(submission, first + from, new ArrayList<>(values.subList(from, to)), lostWorkers);
    }
}
