package io.tutti.internal.io;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Gives the failures of the file system their MPI error classes. */
final class IoErrors {
    /** Java has no exception types for these, and hides {@code errno}: only the system's text tells them apart. */
    private static final Map<String, ErrorClass> BY_REASON = Map.of(
            "No space left", ErrorClass.NO_SPACE,
            "quota exceeded", ErrorClass.QUOTA,
            "Read-only file system", ErrorClass.READ_ONLY,
            "Permission denied", ErrorClass.ACCESS,
            "Operation not permitted", ErrorClass.ACCESS,
            "name too long", ErrorClass.BAD_FILE,
            "Not a directory", ErrorClass.BAD_FILE,
            "levels of symbolic links", ErrorClass.BAD_FILE,
            "busy", ErrorClass.FILE_IN_USE);

    private IoErrors() {}

    static MpiException of(String action, Path path, Throwable failure) {
        String reason = String.valueOf(failure instanceof FileSystemException e ? e.getReason() : failure.getMessage());
        ErrorClass errorClass = ErrorClass.IO;
        if (failure instanceof NoSuchFileException) {
            errorClass = ErrorClass.NO_SUCH_FILE;
            reason = "no such file or directory";
        } else if (failure instanceof FileAlreadyExistsException) {
            errorClass = ErrorClass.FILE_EXISTS;
            reason = "it exists already";
        } else if (failure instanceof AccessDeniedException) {
            errorClass = ErrorClass.ACCESS;
            reason = "permission denied";
        } else if (failure instanceof ClosedChannelException) {
            errorClass = ErrorClass.FILE;
            reason = "it is closed";
        } else {
            for (Map.Entry<String, ErrorClass> known : BY_REASON.entrySet()) {
                errorClass = reason.contains(known.getKey()) ? known.getValue() : errorClass;
            }
        }
        return new MpiException(errorClass, "cannot " + action + " " + path + ": " + reason, failure);
    }
}
