package mpi;

import io.tutti.error.MpiException;

/** A failed call. It is unchecked, which suits programs that declare or catch it and those that do not. */
public class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private int errorClass;

    /** Creates an exception of class 0. */
    public MPIException() {}

    /** Creates an exception of class 0. */
    public MPIException(String message) {
        super(message);
    }

    /** Creates an exception of class 0. */
    public MPIException(Throwable cause) {
        super(cause);
    }

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    MPIException(int errorClass, MpiException cause) {
        super(cause.getMessage(), cause);
        this.errorClass = errorClass;
    }

    /** Same as {@link #getErrorClass}. */
    public int getErrorCode() {
        return errorClass;
    }

    /** Returns the kind of error, such as {@link MPI#ERR_TRUNCATE}. */
    public int getErrorClass() {
        return errorClass;
    }
}
