package io.tutti.internal.runtime.bootstrap;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A job's private directory in shared memory. Each of its users holds a lock on a file in it, which the kernel drops
 * however the user ends: a directory whose locks are all free belongs to no job.
 */
public final class JobDirectory implements AutoCloseable {
    private static final String OVERRIDE = Settings.SHARED_MEMORY_DIRECTORY.variable();
    private static final String PREFIX = "tutti-job-";
    private static final String LOCK = "lock-";
    private static final String OWN_LOCK = LOCK + ProcessHandle.current().pid() + "-";
    private static final int SECONDS_TO_TAKE_LOCK = 60;
    private static final double MIB = 1 << 20;

    private final Path path;
    private final Path lockFile;
    private final FileChannel lock;

    private JobDirectory(Path path) throws IOException {
        this.path = path;
        // The file gets its name only once it is locked, so no sweep can find it free.
        String name = UUID.randomUUID().toString();
        Path unnamed = path.resolve(name);
        lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
        lock.lock();
        lockFile = Files.move(unnamed, path.resolve(OWN_LOCK + name));
    }

    /** Makes a directory with room for {@code bytes}, after clearing away what killed jobs have left. */
    public static JobDirectory create(Path root, long bytes) throws IOException {
        if (!Files.isDirectory(root) || !Files.isWritable(root)) {
            throw new MpiException(
                    ErrorClass.NO_MEM, "cannot keep shared memory in " + root + ": it is no writable directory");
        }
        JobDirectory directory = new JobDirectory(Files.createTempDirectory(root, PREFIX));
        directory.sweepSiblings(root);
        long free = root.toFile().getUsableSpace();
        if (free < bytes) {
            directory.close();
            throw new MpiException(
                    ErrorClass.NO_MEM,
                    ("too little shared memory: the job needs %.1f MiB, and %s has %.1f MiB free."
                                    + " Use fewer ranks, enlarge it (Docker: --shm-size),"
                                    + " or name another directory in %s.")
                            .formatted(bytes / MIB, root, free / MIB, OVERRIDE));
        }
        return directory;
    }

    /** Becomes another user of a directory. The last user to close it removes it. */
    public static JobDirectory share(Path path) throws IOException {
        return new JobDirectory(path);
    }

    /** Where jobs keep their directories. Each way to start a job asks this first, so Windows is refused here. */
    public static Path root(Settings settings) {
        if (System.getProperty("os.name").startsWith("Windows")) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION, "Tutti does not run on Windows; use WSL 2 or a Linux container");
        }
        String chosen = settings.get(Settings.SHARED_MEMORY_DIRECTORY);
        if (!chosen.isEmpty()) {
            return Path.of(chosen).toAbsolutePath();
        }
        Path shared = Path.of("/dev/shm");
        return Files.isWritable(shared) ? shared : Path.of(System.getProperty("java.io.tmpdir"));
    }

    public Path path() {
        return path;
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
        Instant changed = Files.getLastModifiedTime(job).toInstant();
        boolean mayBeNew = locks(job).isEmpty()
                && changed.plusSeconds(SECONDS_TO_TAKE_LOCK).isAfter(Instant.now());
        return !mayBeNew && !isInUse(job);
    }

    boolean hasOtherUsers() throws IOException {
        return isAnyHeld(
                locks(path).stream().filter(file -> !file.equals(lockFile)).toList());
    }

    /** Whether a process that uses the directory still runs. */
    public static boolean isInUse(Path job) throws IOException {
        return isAnyHeld(locks(job));
    }

    private static boolean isAnyHeld(List<Path> locks) throws IOException {
        for (Path held : locks) {
            // Merely closing a file would drop the lock that this process has on it.
            if (held.getFileName().toString().startsWith(OWN_LOCK)) {
                return true;
            }
            try (FileChannel file = FileChannel.open(held, WRITE)) {
                if (file.tryLock() == null) {
                    return true;
                }
            } catch (NoSuchFileException | OverlappingFileLockException free) {
                // Its user has just left, or another rank of this JVM has taken it to see whether it could.
            }
        }
        return false;
    }

    private static List<Path> locks(Path job) throws IOException {
        try (Stream<Path> files = Files.list(job)) {
            return files.filter(file -> file.getFileName().toString().startsWith(LOCK))
                    .toList();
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
            Files.delete(lockFile);
            if (!isInUse(path)) {
                delete(path);
            }
        } catch (NoSuchFileException | UncheckedIOException raced) {
            // Another user is leaving too, and removes it.
        }
    }
}
