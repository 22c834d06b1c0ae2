package io.tutti.error;

import org.jspecify.annotations.Nullable;

/** A failed MPI operation. The message names the cause, and {@link #errorClass()} tells programs its kind. */
public class MpiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable ErrorClass errorClass;

    /** What is left of the class after serialization, as when an engine ships the exception to its driver. */
    private final int code;

    /** Creates an exception without a cause. */
    public MpiException(ErrorClass errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
        this.code = errorClass.code();
    }

    /** Creates an exception that another one caused. */
    public MpiException(ErrorClass errorClass, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
        this.code = errorClass.code();
    }

    /** Returns the kind of error. */
    public ErrorClass errorClass() {
        return errorClass != null ? errorClass : ErrorClass.ofCode(code);
    }
}
