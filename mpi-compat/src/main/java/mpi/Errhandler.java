package mpi;

import io.tutti.error.MpiException;

/** What becomes of a failed call: it throws, or it ends the job. */
public final class Errhandler {
    /** What communicators and windows start with. Failed calls throw, but {@code callErrhandler} ends the job. */
    static final Errhandler DEFAULT = new Errhandler(false);

    static final Errhandler RETURN = new Errhandler(false);
    static final Errhandler FATAL = new Errhandler(true);
    static final Errhandler ABORT = new Errhandler(true);

    private final boolean isFatal;

    private Errhandler(boolean isFatal) {
        this.isFatal = isFatal;
    }

    /** Returns what to throw, unless it ends the job. */
    MPIException handle(MpiException error) {
        int code = error.errorClass().code();
        if (isFatal) {
            Job.abort(Math.max(1, code), String.valueOf(error.getMessage()));
        }
        return new MPIException(code, error);
    }
}
