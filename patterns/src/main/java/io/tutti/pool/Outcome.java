package io.tutti.pool;

import io.tutti.pool.Protocol.Thrown;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * How the task for one value has ended.
 *
 * @param <T> the type of the value
 * @param <R> the type of the result
 */
public final class Outcome<T extends @Nullable Object, R extends @Nullable Object> {
    private final T input;
    private final @Nullable Object result;

    Outcome(T input, @Nullable Object result) {
        this.input = input;
        this.result = result;
    }

    /** Returns the value that the function was given: rank 0's own, not a copy. */
    public T input() {
        return input;
    }

    /** Returns what the function returned, or throws a {@link CompletionException} with the {@link #failure}. */
    @SuppressWarnings({"unchecked", "NullAway"}) // the function returned it as an R
    public R result() {
        if (result instanceof Thrown thrown) {
            throw new CompletionException(thrown.failure());
        }
        return (R) result;
    }

    /** Returns why the task failed, if it did. */
    public Optional<Throwable> failure() {
        return result instanceof Thrown thrown ? Optional.of(thrown.failure()) : Optional.empty();
    }

    @Override
    public String toString() {
        return input + " -> " + (result instanceof Thrown thrown ? thrown.failure() : result);
    }
}
