package io.tutti.pool;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tasks of one call of {@code submit} or {@code map}. The dispatcher's lock guards the fields that change. */
abstract class Submission {
    /** As an assignment names it. */
    final Object function;

    /** How many tasks it will have, as far as that is known. */
    long expected;

    long added;
    long ended;
    boolean isCancelled;

    Submission(Object function, long expected) {
        this.function = function;
        this.expected = expected;
    }

    /** Takes a result for each value of a batch. It is called with the dispatcher's lock, and must not wait. */
    abstract void onEnded(Batch batch, List<@Nullable Object> results, long costNs);

    /** Cancels what has not ended, and tells whoever waits for it. */
    abstract void cancel();
}
