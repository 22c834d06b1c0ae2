package io.tutti.internal.tracing.read;

import java.io.IOException;

/** Says, in words for the user, why an archive or one of its files cannot be read. */
public final class ArchiveException extends IOException {
    private static final long serialVersionUID = 1L;

    ArchiveException(String message) {
        super(message);
    }
}
