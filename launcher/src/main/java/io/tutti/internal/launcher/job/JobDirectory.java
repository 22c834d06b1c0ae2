package io.tutti.internal.launcher.job;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tutti.internal.launcher.LaunchException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A job's private directory in shared memory. The launcher holds a lock on a file in it, which the kernel drops however
 * the launcher ends: a directory whose lock is free belongs to no job.
 */
final class JobDirectory implements AutoCloseable {
    private static final String OVERRIDE = "TUTTI_SHARED_MEMORY_DIRECTORY";
    private static final String PREFIX = "tutti-job-";
    private static final String LOCK = "lock";
    private static final int SECONDS_TO_TAKE_LOCK = 60;
    private static final double MIB = 1 << 20;

    private final Path path;
    private final FileChannel lock;

    private JobDirectory(Path path) throws IOException {
        this.path = path;
        // The file gets its name only once it is locked, so no sweep can find it free.
        Path unnamed = path.resolve(LOCK + ".new");
        lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
        lock.lock();
        Files.move(unnamed, path.resolve(LOCK));
    }

    /** Makes a directory with room for {@code bytes}, after clearing away what killed jobs have left. */
    static JobDirectory create(long bytes) throws IOException {
        Path root = root();
        if (!Files.isDirectory(root) || !Files.isWritable(root)) {
            throw new LaunchException("cannot keep shared memory in " + root + ": it is no writable directory");
        }
        JobDirectory directory = new JobDirectory(Files.createTempDirectory(root, PREFIX));
        directory.sweepSiblings(root);
        long free = root.toFile().getUsableSpace();
        if (free < bytes) {
            directory.close();
            throw new LaunchException(("too little shared memory: the job needs %.1f MiB, and %s has %.1f MiB free."
                            + " Use fewer ranks, enlarge it (Docker: --shm-size), or name another directory in %s.")
                    .formatted(bytes / MIB, root, free / MIB, OVERRIDE));
        }
        return directory;
    }

    private static Path root() {
        String chosen = System.getenv().getOrDefault(OVERRIDE, "");
        if (!chosen.isEmpty()) {
            return Path.of(chosen).toAbsolutePath();
        }
        Path shared = Path.of("/dev/shm");
        return Files.isWritable(shared) ? shared : Path.of(System.getProperty("java.io.tmpdir"));
    }

    Path path() {
        return path;
    }

    Path node(int node) {
        return path.resolve("node-" + node);
    }

    private void sweepSiblings(Path root) throws IOException {
        UserPrincipal user = Files.getOwner(path);
        try (DirectoryStream<Path> jobs = Files.newDirectoryStream(root, PREFIX + "*")) {
            for (Path job : jobs) {
                try {
                    if (!job.equals(path) && Files.getOwner(job, NOFOLLOW_LINKS).equals(user) && isAbandoned(job)) {
                        delete(job);
                    }
                } catch (IOException | UncheckedIOException raced) {
                    // Its job or another sweep is removing it too.
                }
            }
        }
    }

    private static boolean isAbandoned(Path job) throws IOException {
        if (!Files.exists(job.resolve(LOCK))) {
            Instant changed = Files.getLastModifiedTime(job).toInstant();
            return changed.plusSeconds(SECONDS_TO_TAKE_LOCK).isBefore(Instant.now());
        }
        try (FileChannel file = FileChannel.open(job.resolve(LOCK), WRITE)) {
            return file.tryLock() != null;
        }
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (Files.exists(path)) {
                delete(path);
            }
        }
    }
}
