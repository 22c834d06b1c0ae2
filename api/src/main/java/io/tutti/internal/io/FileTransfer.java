package io.tutti.internal.io;

import io.tutti.buffer.Buffer;

/**
 * A read or write as the user asked for it.
 *
 * @param offset used only with {@link Pointer#NONE}
 */
public record FileTransfer(
        String call, boolean isWrite, Pointer pointer, boolean isCollective, long offset, Buffer<?> buffer) {
    /** The file pointer that says where. */
    public enum Pointer {
        NONE,
        INDIVIDUAL,
        SHARED
    }
}
