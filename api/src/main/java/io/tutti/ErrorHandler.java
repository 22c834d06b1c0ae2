package io.tutti;

import io.tutti.error.MpiException;
import io.tutti.internal.api.Errors;

/**
 * Hears of each failed call on a communicator, window, file or session, on the thread that made the call. When it
 * returns, the call throws the error; it may throw another exception instead.
 *
 * @param <H> the kind of handle
 */
@FunctionalInterface
public interface ErrorHandler<H> {

    /** Called with the handle on which a call failed. */
    void onError(H handle, MpiException error);

    /** Returns the default handler, which only lets the call throw. */
    static <H> ErrorHandler<H> throwing() {
        return (handle, error) -> {};
    }

    /** Returns the handler that aborts the job, with the error's message and the code of its class. */
    static <H> ErrorHandler<H> fatal() {
        return (handle, error) -> {
            throw new Errors.Fatal(error);
        };
    }
}
