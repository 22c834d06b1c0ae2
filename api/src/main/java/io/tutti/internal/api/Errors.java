package io.tutti.internal.api;

import io.tutti.ErrorHandler;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;

/**
 * The error handler of one communicator, window, file or session.
 *
 * @param <H> the kind of handle
 */
public final class Errors<H> implements ErrorReporter {

    /** How a handler asks for the end of the job, which it could not reach by itself. */
    public static final class Fatal extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Fatal(MpiException error) {
            super(error);
        }
    }

    private final CommunicatorState context;
    private final H handle;
    private volatile ErrorHandler<? super H> handler = ErrorHandler.throwing();

    /** Errors name ranks by their numbers in {@code context}. */
    public Errors(CommunicatorState context, H handle) {
        this.context = context;
        this.handle = handle;
    }

    public ErrorHandler<? super H> handler() {
        return handler;
    }

    public void setHandler(ErrorHandler<? super H> newHandler) {
        if (newHandler == null) {
            throw report("setErrorHandler", new MpiException(ErrorClass.ERRHANDLER, "the handler is null"));
        }
        handler = newHandler;
    }

    @Override
    public MpiException report(String call, MpiException failure) {
        return handle(context.errorOf(call, failure));
    }

    /** Runs the handler, and returns the error unless the handler throws. */
    public MpiException handle(MpiException error) {
        try {
            handler.onError(handle, error);
            return error;
        } catch (Fatal fatal) {
            context.instance.abort(Math.max(1, error.errorClass().code()), String.valueOf(error.getMessage()));
            throw error;
        }
    }
}
