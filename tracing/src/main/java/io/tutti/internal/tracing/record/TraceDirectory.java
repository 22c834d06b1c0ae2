package io.tutti.internal.tracing.record;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.tutti.internal.tracing.format.EventFile;
import io.tutti.internal.tracing.format.EventScanner;
import io.tutti.internal.tracing.format.Otf2;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the ranks of a job leave their trace. They meet only in files, so it does not matter which of them die.
 *
 * <pre>
 * traces.otf2, traces.def, traces/   the archive, of the ranks that have been added so far
 * traces.parts/R.journal             the definitions of rank R
 * traces.parts/L.evt                 the events of location L, until they are added
 * traces.parts/R.closed              says that rank R writes no more
 * traces.parts/lock                  says that someone is writing the archive
 * </pre>
 *
 * Each rank that closes writes the archive anew, unless another is at it and will see that it has to go again. Once all
 * ranks are in, the parts are deleted.
 */
public final class TraceDirectory {
    private static final String JOURNAL = ".journal";
    private static final String CLOSED = ".closed";
    private static final String EVENTS = ".evt";
    private static final String DEFINITIONS = ".def";
    private static final long LOCK_PATIENCE_NS = 3_000_000_000L;

    private final Path root;
    private final Path parts;
    private final Path locations;
    private final Path lock;

    public TraceDirectory(Path root) {
        this.root = root.toAbsolutePath();
        parts = this.root.resolve(Otf2.NAME + ".parts");
        locations = this.root.resolve(Otf2.NAME);
        lock = parts.resolve("lock");
    }

    /** The id of a thread's location. That of a rank's first thread is the rank. */
    static long locationOf(int rank, int thread) {
        return (long) thread << Integer.SIZE | rank;
    }

    /** Deletes an earlier job's trace, and nothing else. It must end before any rank of this job starts recording. */
    public void clear() throws IOException {
        Files.createDirectories(locations);
        Files.deleteIfExists(anchor());
        Files.deleteIfExists(root.resolve(Otf2.NAME + DEFINITIONS));
        for (long location : numbered(locations, EVENTS)) {
            deleteLocation(location);
        }
        Files.createDirectories(parts);
        deleteParts();
    }

    Journal newJournal(int rank) throws IOException {
        return new Journal(Files.createDirectories(parts).resolve(rank + JOURNAL));
    }

    Path eventsOf(int rank, int thread) {
        return parts.resolve(locationOf(rank, thread) + EVENTS);
    }

    /** Says that a rank's files are whole, and sees to it that they get into the archive. */
    void handIn(int rank, boolean withOpenRanks) throws IOException {
        Files.createFile(parts.resolve(rank + CLOSED));
        if (tryLock()) {
            update(withOpenRanks);
        }
    }

    /** Needs the lock, and gives it up. It goes again for the ranks that found the lock taken meanwhile. */
    private void update(boolean withOpenRanks) throws IOException {
        Set<Long> added;
        do {
            try {
                added = numbered(parts, CLOSED);
                if (assemble(added, withOpenRanks) == added.size()) {
                    removeParts();
                }
            } finally {
                Files.deleteIfExists(lock);
            }
        } while (!added.containsAll(numbered(parts, CLOSED)) && tryLock());
    }

    private boolean tryLock() throws IOException {
        try {
            Files.createFile(lock);
            return true;
        } catch (FileAlreadyExistsException | NoSuchFileException takenOrFinished) {
            return false;
        }
    }

    /**
     * Adds what the ranks that have not closed have recorded so far. They are not disturbed, if they still run. It does
     * nothing to a whole archive, or where there is no trace.
     */
    public void salvage() throws IOException {
        Set<Long> ranks = numbered(parts, JOURNAL);
        if (ranks.isEmpty()) {
            return;
        }
        // This release would spoil the events of a later one.
        for (long rank : ranks) {
            Journal.checkVersion(parts.resolve(rank + JOURNAL));
        }
        // A lock that stays is that of a rank that was killed.
        for (long start = System.nanoTime(); !tryLock() && System.nanoTime() - start < LOCK_PATIENCE_NS; ) {
            LockSupport.parkNanos(LOCK_PATIENCE_NS / 100);
        }
        update(true);
    }

    /** Like {@link #salvage} in this directory and those of spawned jobs, once no rank runs any more. */
    public void finish() throws IOException {
        int size = assemble(numbered(parts, CLOSED), true);
        // If some ranks wrote to another file system, the parts are needed to merge with theirs.
        if (numbered(parts, JOURNAL).size() == size) {
            removeParts();
        }
        for (Path spawned : list(root, "spawned-*")) {
            new TraceDirectory(spawned).finish();
        }
    }

    /** The directory of a job that this one has spawned. */
    public TraceDirectory ofSpawned(long job) {
        return new TraceDirectory(root.resolve("spawned-" + Long.toHexString(job)));
    }

    /** Returns the size of the job, or 0 if no rank has left anything. */
    private int assemble(Set<Long> closedRanks, boolean withOpenRanks) throws IOException {
        if (numbered(parts, JOURNAL).isEmpty()) {
            return 0;
        }
        Files.createDirectories(locations);
        List<Path> open = new ArrayList<>();
        for (long location : numbered(parts, EVENTS)) {
            Path part = parts.resolve(location + EVENTS);
            if (closedRanks.contains((long) (int) location)) {
                Files.move(part, locations.resolve(part.getFileName()), ATOMIC_MOVE);
            } else if (withOpenRanks) {
                open.add(part);
            }
        }
        if (!open.isEmpty()) {
            copyOpen(open);
        }
        // The journals are read after the events, so they define all that those refer to.
        ArchiveWriter assembly = new ArchiveWriter();
        for (long rank : numbered(parts, JOURNAL)) {
            assembly.read(parts.resolve(rank + JOURNAL));
        }
        for (long location : numbered(locations, EVENTS)) {
            if (!assembly.add(location, EventScanner.extentOf(locations.resolve(location + EVENTS)))) {
                deleteLocation(location);
            }
        }
        if (assembly.size() > 0) {
            assembly.write(this::replace);
        }
        return assembly.size();
    }

    /** The regions that a thread was in last until the last event of any, so a rank that hung is seen to. */
    private void copyOpen(List<Path> open) throws IOException {
        long end = 0;
        for (Path file : Stream.concat(open.stream(), list(locations, "*" + EVENTS).stream())
                .toList()) {
            end = Math.max(end, EventScanner.extentOf(file).lastTime());
        }
        for (Path part : open) {
            Path copy = parts.resolve("copy");
            Files.deleteIfExists(copy);
            List<IOException> failures = new ArrayList<>();
            EventFile target = new EventFile(copy, failures::add);
            try {
                EventScanner.copy(part, target);
            } finally {
                target.close(end);
            }
            if (!failures.isEmpty()) {
                throw failures.get(0);
            }
            if (Files.exists(copy)) {
                Files.move(copy, locations.resolve(part.getFileName()), ATOMIC_MOVE);
            }
        }
    }

    /** A process that is killed here leaves the old file whole. */
    private void replace(String name, byte[] content) throws IOException {
        Path draft = parts.resolve("draft");
        try (OutputStream out = new FileOutputStream(draft.toFile())) {
            out.write(content);
        }
        Files.move(draft, root.resolve(name), ATOMIC_MOVE);
    }

    private void deleteLocation(long location) throws IOException {
        Files.deleteIfExists(locations.resolve(location + DEFINITIONS));
        Files.deleteIfExists(locations.resolve(location + EVENTS));
    }

    private void removeParts() throws IOException {
        deleteParts();
        try {
            Files.deleteIfExists(parts);
        } catch (DirectoryNotEmptyException lockedAgain) {
            // Whoever has the lock now finds no ranks left to add, and removes the directory.
        }
    }

    /** The lock goes last, so that nobody writes an archive from half of the journals. */
    private void deleteParts() throws IOException {
        for (Path part : list(parts, "{*.journal,*.closed,*.evt,copy,draft}")) {
            Files.deleteIfExists(part);
        }
        Files.deleteIfExists(lock);
    }

    /** The numbers that name the files with a suffix. */
    private static Set<Long> numbered(Path directory, String suffix) throws IOException {
        return list(directory, "*" + suffix).stream()
                .map(file -> file.getFileName().toString().replace(suffix, ""))
                .filter(name -> name.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static List<Path> list(Path directory, String glob) throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
            entries.forEach(files::add);
        } catch (NoSuchFileException none) {
            return List.of();
        }
        return files;
    }

    /** The file to give to tools. */
    public Path anchor() {
        return root.resolve(Otf2.NAME + ".otf2");
    }

    @Override
    public String toString() {
        return root.toString();
    }
}
