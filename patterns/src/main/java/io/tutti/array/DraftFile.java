package io.tutti.array;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** A file that is written beside another, and replaces it by one rename. */
record DraftFile(Path draft, Path target) {
    /** Creates the draft. If the path is a link, it is the linked file that will be replaced. */
    static DraftFile create(Path path) throws IOException {
        boolean exists = Files.exists(path);
        Path target = exists ? path.toRealPath() : path.toAbsolutePath();
        if (exists && !Files.isRegularFile(target)) {
            throw new IOException("it is not a regular file");
        } else if (exists && !Files.isWritable(target)) {
            throw new IOException("it is write-protected");
        }
        String unique = Integer.toHexString(ThreadLocalRandom.current().nextInt());
        Path draft = Files.createFile(Path.of(target + "." + unique + ".tmp"));
        PosixFileAttributeView old = exists ? Files.getFileAttributeView(target, PosixFileAttributeView.class) : null;
        if (old != null) {
            Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
        }
        return new DraftFile(draft, target);
    }

    void commit() throws IOException {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    void discard(Throwable cause) {
        try {
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
    }
}
