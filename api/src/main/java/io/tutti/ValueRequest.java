package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request whose operation yields a value.
 *
 * @param <T> the type of the value
 */
public final class ValueRequest<T extends @Nullable Object> extends Request {
    private final Supplier<T> source;

    /** The value, once it is made. */
    private final List<T> made = new ArrayList<>(1);

    /** {@code source} is asked once the operation has succeeded, without the progress lock. */
    ValueRequest(Communicator communicator, String call, Operation operation, Supplier<T> source) {
        super(communicator, call, operation);
        this.source = source;
    }

    /** Waits for the operation and returns its value. Throws if it failed or was cancelled. */
    public T get() {
        return valueAfter(await());
    }

    /** Like {@link #stage()}, but completes as {@link #get} would return or throw. */
    public CompletionStage<T> valueStage() {
        return stage().thenApply(this::valueAfter);
    }

    private T valueAfter(Status status) {
        try {
            if (status.isCancelled()) {
                throw new MpiException(ErrorClass.REQUEST, "it was cancelled, so it has no value");
            }
            return value();
        } catch (MpiException e) {
            throw reporter.report(call, e);
        }
    }

    private synchronized T value() {
        if (made.isEmpty()) {
            made.add(source.get());
        }
        return made.get(0);
    }
}
