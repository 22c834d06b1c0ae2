package io.tutti.internal.transport;

/** The links of this rank could not be opened, or have broken down. */
public sealed class LinkException extends RuntimeException permits SharedMemoryException {
    private static final long serialVersionUID = 1;

    LinkException(String message) {
        super(message);
    }

    LinkException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
