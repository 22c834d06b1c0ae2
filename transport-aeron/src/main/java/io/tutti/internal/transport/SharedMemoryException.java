package io.tutti.internal.transport;

/** The file system or the cgroup has no room for more shared memory. */
public final class SharedMemoryException extends LinkException {
    private static final long serialVersionUID = 1;

    SharedMemoryException(String message) {
        super(message);
    }
}
