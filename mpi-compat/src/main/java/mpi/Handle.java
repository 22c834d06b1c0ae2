package mpi;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator, window or file: what has an error handler. Tutti's exceptions become the dialects' here. */
abstract class Handle {
    volatile Errhandler handler;

    Handle(Errhandler handler) {
        this.handler = handler;
    }

    /** Throws if the handle is null or freed. */
    abstract void checkOpen();

    final <R extends @Nullable Object> R call(Supplier<R> body) {
        Job.check();
        try {
            return body.get();
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    final void run(Runnable body) {
        Job.check();
        try {
            body.run();
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    final Request start(@Nullable Datatype type, Supplier<io.tutti.Request> operation) {
        return new Request(this, call(operation), type);
    }

    /** Sets the handler of failed calls on this rank. */
    public void setErrhandler(Errhandler errhandler) {
        run(() -> {
            checkOpen();
            handler = Arguments.present(errhandler, ErrorClass.ARG, "error handler");
        });
    }

    /** Returns the handler of failed calls. */
    public Errhandler getErrhandler() {
        run(this::checkOpen);
        return handler;
    }

    /** Hands an error to the handler. It returns under {@link MPI#ERRORS_RETURN}, and else ends the job. */
    public void callErrhandler(int errorCode) {
        if (!getErrhandler().equals(Errhandler.RETURN)) {
            ErrorClass kind = ErrorClass.ofCode(errorCode);
            throw Errhandler.FATAL.handle(
                    new MpiException(kind, "the program raised error " + errorCode + ": " + kind.description()));
        }
    }
}
