package io.tutti.internal.io;

import io.tutti.Communicator;
import io.tutti.FileMode;
import io.tutti.FileView;
import io.tutti.Info;
import io.tutti.ParallelFile;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.data.TypeMap;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.transport.Daemons;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.agrona.CloseHelper;

/** One rank's state of an open file, and all calls on it but reading and writing. */
public final class OpenFile {
    final FileGroup team;
    final Storage storage;
    final SharedFileState shared;
    final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("tutti-file"));
    final SerialExecutor independentLane = new SerialExecutor(threads);
    final SerialExecutor collectiveLane = new SerialExecutor(threads);
    final AtomicLong position = new AtomicLong();
    volatile View view = new View(FileView.BYTES, true);
    volatile Hints hints;
    volatile boolean isAtomic;

    private final Path path;
    private final Set<FileMode> modes;
    private final AtomicBoolean isClosed = new AtomicBoolean();
    private final FileTransfers transfers;

    /** Opens a file together with the other ranks. It owns {@code ranks}, whether it succeeds or not. */
    public static OpenFile open(Communicator ranks, CommunicatorState context, Path path, Info info, FileMode[] given) {
        FileGroup team = new FileGroup(ranks, context);
        team.begin("open");
        List<Storage> opened = new ArrayList<>(1);
        try {
            Set<FileMode> modes = team.onAll(() -> Modes.check(given));
            team.requireSame("the modes", modes);
            Hints hints = agreeOnHints(team, modes, () -> Arguments.present(info, "info", ErrorClass.INFO));
            // The first rank goes ahead, so that it alone creates the file.
            for (boolean isFirstsTurn : new boolean[] {true, false}) {
                if (isFirstsTurn == (team.rank == 0)) {
                    team.attempt(() -> opened.add(new Storage(present(path), Modes.options(modes, isFirstsTurn))));
                }
                team.agree();
            }
            // The host that exports a file sees a local disk, and must lock like the others.
            if (team.min(RangeLocks.areNeededFor(path) ? 0 : 1) == 0) {
                hints = agreeOnHints(team, modes, () -> Hints.LOCKING.withAll(info));
            }
            return new OpenFile(team, path, modes, hints, opened.get(0));
        } catch (RuntimeException e) {
            CloseHelper.quietCloseAll(opened);
            ranks.close();
            throw e;
        }
    }

    private OpenFile(FileGroup team, Path path, Set<FileMode> modes, Hints hints, Storage storage) {
        this.team = team;
        this.path = path;
        this.modes = modes;
        this.storage = storage;
        this.hints = hints;
        storage.setLocking(hints.locksRanges());
        shared = new SharedFileState(team.ranks);
        if (modes.contains(FileMode.APPEND)) {
            position.set(team.onFirst(() -> shared.moveTo(storage.size())));
        }
        transfers = new FileTransfers(this);
    }

    public static void delete(Path path) {
        Storage.delete(present(path));
    }

    private static Path present(Path path) {
        return Arguments.present(path, "path", ErrorClass.BAD_FILE);
    }

    private static Hints agreeOnHints(FileGroup team, Set<FileMode> modes, Supplier<Info> info) {
        Hints hints = team.onAll(() -> Hints.of(info.get(), team.size, modes.contains(FileMode.READ_WRITE)));
        team.requireSame("the hints", hints.asInfo());
        return hints;
    }

    public FileTransfers transfers() {
        return transfers;
    }

    /** What other ranks must do before an access in the background can end. Needs the progress lock. */
    public List<WaitDependency> needsOf(FileTransfer transfer) {
        return transfer.isCollective() ? team.dependencies() : List.of();
    }

    public Set<FileMode> modes() {
        return modes;
    }

    public Info info() {
        return hints.asInfo();
    }

    public void setInfo(Info info) {
        collectively("setInfo", () -> {
            hints = agreeOnHints(team, modes, () -> info().withAll(info));
            storage.setLocking(hints.locksRanges());
        });
    }

    public long size() {
        return independentLane.run(storage::size);
    }

    public void setSize(long size) {
        changeSize("setSize", size, storage::resize);
    }

    public void preallocate(long size) {
        changeSize("preallocate", size, storage::preallocate);
    }

    private void changeSize(String call, long size, LongConsumer change) {
        collectively(call, () -> {
            team.attempt(() -> {
                checkAllows(true);
                checkNotSequential();
                if (size < 0) {
                    throw new MpiException(ErrorClass.ARG, "a file cannot have a size of " + size);
                }
            });
            team.requireSame("the size", size);
            team.onFirst(() -> {
                change.accept(size);
                return size;
            });
        });
    }

    public FileView view() {
        return view.description;
    }

    public void setView(FileView wanted) {
        collectively("setView", () -> {
            team.agree(); // from here on nobody moves the shared pointer
            View next = team.onAll(() -> new View(resolve(wanted), !modes.contains(FileMode.READ_ONLY)));
            team.requireSame(
                    "the representation or the size of the element type",
                    next.description.representation().name() + " and " + next.unit);
            team.onFirst(() -> shared.moveTo(0));
            view = next;
            position.set(0);
        });
    }

    private FileView resolve(FileView wanted) {
        if (Arguments.present(wanted, "view").displacement() != FileView.CURRENT_DISPLACEMENT) {
            return wanted;
        }
        return new FileView(
                view.byteOffset(shared.advance(0)), wanted.elementType(), wanted.filetype(), wanted.representation());
    }

    public long extentOf(Datatype<?> type) {
        return view.encoding.stored(TypeMap.of(type)).extent();
    }

    public long byteOffset(long offset) {
        return view.byteOffset(offset);
    }

    public long position() {
        checkNotSequential();
        return position.get();
    }

    /** The bytes of the view's element type in the file. */
    public long unit() {
        return view.unit;
    }

    /** Returns the new position, as {@link #seekShared} does. */
    public long seek(long offset, ParallelFile.Whence whence) {
        long target = independentLane.run(() -> target(offset, whence, position::get));
        position.set(target);
        return target;
    }

    public long sharedPosition() {
        return shared.advance(0);
    }

    public long seekShared(long offset, ParallelFile.Whence whence) {
        return collectiveLane.run(collective("seekShared", () -> {
            team.requireSame("where to seek", offset + " from " + whence);
            return team.onFirst(() -> shared.moveTo(target(offset, whence, () -> shared.advance(0))));
        }));
    }

    private long target(long offset, ParallelFile.Whence whence, LongSupplier current) {
        checkNotSequential();
        long target = offset
                + switch (Arguments.present(whence, "whence")) {
                    case START -> 0;
                    case CURRENT -> current.getAsLong();
                    case END -> view.endOf(storage.size());
                };
        view.byteOffset(target);
        return target;
    }

    public boolean isAtomic() {
        return isAtomic;
    }

    public void setAtomic(boolean wanted) {
        collectively("setAtomic", () -> {
            team.requireSame("atomicity", wanted);
            isAtomic = wanted;
        });
    }

    public void sync() {
        collectively("sync", () -> {
            if (!modes.contains(FileMode.READ_ONLY)) {
                team.attempt(storage::force);
            }
            team.agree();
        });
    }

    /**
     * The votes run in the background, so that they go on if this gives up in a deadlock. The first fails the ranks
     * that are in another collective call, and the second shares the outcome.
     */
    public synchronized void close() {
        if (isClosed.getAndSet(true)) {
            return;
        }
        independentLane.drained().join();
        List<MpiException> failures = new CopyOnWriteArrayList<>();
        CompletableFuture<?> pending = collectiveLane.drained();
        team.awaitInClose(pending, false);
        if (!pending.isDone()) {
            failures.add(new MpiException(ErrorClass.PENDING, "other ranks have not joined a collective access"));
        }
        if (syncsOnClose()) {
            note(failures, storage::force);
        }
        note(failures, storage::close);
        CompletableFuture<?> announced = voteOnClose(failures);
        note(failures, shared::close);
        if (modes.contains(FileMode.DELETE_ON_CLOSE) && team.rank == 0) {
            note(failures, () -> Storage.delete(path));
        }
        CompletableFuture<?> votes = CompletableFuture.allOf(announced, voteOnClose(failures))
                .whenComplete((none, failure) -> {
                    threads.shutdown();
                    team.ranks.close();
                });
        team.awaitInClose(votes, true);
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    /** A device such as {@code /dev/null} refuses to sync. */
    private boolean syncsOnClose() {
        return hints.syncsOnClose()
                && !modes.contains(FileMode.READ_ONLY)
                && !modes.contains(FileMode.DELETE_ON_CLOSE)
                && storage.isRegularFile();
    }

    private CompletableFuture<?> voteOnClose(List<MpiException> failures) {
        return collectiveLane.start(() -> {
            if (!team.isBroken()) {
                team.begin(FileGroup.CLOSE);
                failures.forEach(team::fail);
                note(failures, team::agree);
            }
            return failures;
        });
    }

    private static void note(List<MpiException> failures, Runnable step) {
        try {
            step.run();
        } catch (MpiException e) {
            failures.add(e);
        }
    }

    private void collectively(String call, Runnable body) {
        collectiveLane.run(collective(call, () -> {
            body.run();
            return call;
        }));
    }

    /** Returns the task of a collective call, which comes after this rank's independent calls so far. */
    <T> Supplier<T> collective(String call, Supplier<T> body) {
        CompletableFuture<?> earlier = independentLane.drained();
        return () -> {
            earlier.join();
            team.begin(call);
            return body.get();
        };
    }

    public void checkOpen() {
        if (isClosed.get()) {
            throw new MpiException(ErrorClass.FILE, path + " is closed");
        }
    }

    void checkAllows(boolean isWrite) {
        if (modes.contains(isWrite ? FileMode.READ_ONLY : FileMode.WRITE_ONLY)) {
            throw new MpiException(isWrite ? ErrorClass.READ_ONLY : ErrorClass.ACCESS, path + " was opened " + modes);
        }
    }

    void checkNotSequential() {
        if (modes.contains(FileMode.SEQUENTIAL)) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    path + " is SEQUENTIAL, so it has only shared and ordered access");
        }
    }
}
