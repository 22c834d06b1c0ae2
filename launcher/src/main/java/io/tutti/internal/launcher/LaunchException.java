package io.tutti.internal.launcher;

/** A reason why a job cannot start. The user sees the message alone, without a stack trace. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LaunchException(String message) {
        super(message);
    }
}
