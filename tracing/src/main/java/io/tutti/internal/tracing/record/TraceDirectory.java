package io.tutti.internal.tracing.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.tutti.internal.tracing.format.EventFile;
import io.tutti.internal.tracing.format.EventScanner;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.RankStatus;
import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.format.TuttiFormat;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the ranks of a job leave their trace. They meet only in files, so it does not matter which of them die.
 *
 * <pre>
 * traces.otf2, traces.def, traces/   the archive, of the ranks that have been added so far
 * traces/R.status                    how and when rank R ended, and whom it waited for
 * traces.outcome                     what the launcher said of a job that went wrong
 * traces.parts/R.status              that status, which the rank keeps up to date until it is added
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
    private static final String STATUS = RankStatus.SUFFIX;
    private static final int STATUS_READS = 3;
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
        Files.deleteIfExists(outcome());
        for (long location : numbered(locations, EVENTS)) {
            deleteLocation(location);
        }
        for (long rank : numbered(locations, STATUS)) {
            Files.deleteIfExists(locations.resolve(rank + STATUS));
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

    Path statusOf(int rank) {
        return parts.resolve(rank + STATUS);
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
                if (assemble(added, withOpenRanks, Ending.UNKNOWN) == added.size()) {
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
        int size = assemble(numbered(parts, CLOSED), true, Ending.KILLED);
        // If some ranks wrote to another file system, the parts are needed to merge with theirs.
        if (numbered(parts, JOURNAL).size() == size) {
            removeParts();
        }
        for (Path spawned : list(root, "spawned-*")) {
            new TraceDirectory(spawned).finish();
        }
    }

    /** Keeps the first line of what the launcher says of the job's end, if it says anything and there is a trace. */
    public void noteOutcome(String message) throws IOException {
        if (!message.isEmpty() && Files.exists(anchor())) {
            Files.write(outcome(), message.lines().findFirst().orElseThrow().getBytes(UTF_8));
        }
    }

    private Path outcome() {
        return root.resolve(Otf2.NAME + TuttiFormat.OUTCOME_SUFFIX);
    }

    /** The directory of a job that this one has spawned. */
    public TraceDirectory ofSpawned(long job) {
        return new TraceDirectory(root.resolve("spawned-" + Long.toHexString(job)));
    }

    /** Returns the size of the job, or 0 if no rank has left anything. */
    private int assemble(Set<Long> closedRanks, boolean withOpenRanks, Ending ofOpenRanks) throws IOException {
        if (numbered(parts, JOURNAL).isEmpty()) {
            return 0;
        }
        Files.createDirectories(locations);
        Map<Integer, List<Path>> open = new TreeMap<>();
        for (long location : numbered(parts, EVENTS)) {
            Path part = parts.resolve(location + EVENTS);
            if (closedRanks.contains((long) (int) location)) {
                Files.move(part, locations.resolve(part.getFileName()), ATOMIC_MOVE);
            } else if (withOpenRanks) {
                open.computeIfAbsent((int) location, rank -> new ArrayList<>()).add(part);
            }
        }
        for (long rank : numbered(parts, STATUS)) {
            if (closedRanks.contains(rank)) {
                Files.move(statusOf((int) rank), locations.resolve(rank + STATUS), ATOMIC_MOVE);
            }
        }
        if (!open.isEmpty()) {
            copyOpen(open, ofOpenRanks);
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

    /**
     * The regions that a thread was in last until its rank was last seen alive. Where no status tells that, they last
     * until the last event of any rank, so a rank that hung is seen to.
     */
    private void copyOpen(Map<Integer, List<Path>> open, Ending ending) throws IOException {
        long endOfAll = lastTimeOf(
                Stream.concat(open.values().stream().flatMap(List::stream), list(locations, "*" + EVENTS).stream())
                        .toList());
        for (Map.Entry<Integer, List<Path>> rank : open.entrySet()) {
            RankStatus status = readStatus(rank.getKey()).orElse(null);
            String name = Otf2.NAME + "/" + rank.getKey() + STATUS;
            if (status == null) {
                Files.deleteIfExists(root.resolve(name));
                copyEvents(rank.getValue(), endOfAll);
                continue;
            }
            if (status.ending() == Ending.UNKNOWN) {
                // Past the last event, which tells the regions that were left from those that the copy leaves.
                long end = Math.max(status.time(), lastTimeOf(rank.getValue()) + 1);
                status = new RankStatus(ending, end, status.waits());
            }
            copyEvents(rank.getValue(), status.time());
            replace(name, status.toBytes());
        }
    }

    private static long lastTimeOf(List<Path> eventFiles) throws IOException {
        long last = 0;
        for (Path file : eventFiles) {
            last = Math.max(last, EventScanner.extentOf(file).lastTime());
        }
        return last;
    }

    /** A rank that still runs may be writing it just now. */
    private Optional<RankStatus> readStatus(int rank) throws IOException {
        Optional<RankStatus> status = Optional.empty();
        for (int reads = 0; reads < STATUS_READS && status.isEmpty() && Files.exists(statusOf(rank)); reads++) {
            try (InputStream in = new FileInputStream(statusOf(rank).toFile())) {
                status = RankStatus.parse(in.readAllBytes());
            }
        }
        return status;
    }

    private void copyEvents(List<Path> open, long end) throws IOException {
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
        for (Path part : list(parts, "{*.journal,*.closed,*.status,*.evt,copy,draft}")) {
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
