package io.tutti.pool;

import java.io.Serializable;
import java.util.concurrent.CompletionException;

/** A {@link Task} without a result. */
@FunctionalInterface
public interface Action extends Runnable, Serializable {
    /** Does the work. */
    void perform() throws Exception;

    /** Calls {@link #perform}, and wraps a checked exception in a {@link CompletionException}. */
    @Override
    @SuppressWarnings("FunctionalInterfaceMethodChanged") // it adds only what a Runnable could not throw
    default void run() {
        try {
            perform();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new CompletionException(e);
        }
    }
}
