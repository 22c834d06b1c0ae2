package mpi;

import io.tutti.Window;
import io.tutti.WindowEpochs.Assertion;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Memory that other ranks read and update. Sizes and units count elements of the buffer that made the window. */
public final class Win extends WinAccess implements Freeable {

    /** The handle of no window. */
    public static final int WIN_NULL = 0;

    /** Allocates memory that only one-sided calls reach. */
    public static final int FLAVOR_PRIVATE = 0;

    /** Allocates memory that the ranks, all on one node, share. */
    public static final int FLAVOR_SHARED = 1;

    /** In the order of the bits from {@link MPI#MODE_NOCHECK} up. */
    private static final List<Assertion> ASSERTIONS = List.of(
            Assertion.NO_CHECK, Assertion.NO_PRECEDE, Assertion.NO_PUT, Assertion.NO_STORE, Assertion.NO_SUCCEED);

    private static final Assertion[] NO_ASSERTIONS = {};

    private final Map<java.nio.Buffer, Long> addresses = Collections.synchronizedMap(new IdentityHashMap<>());

    /** Exposes the first {@code size} elements of a buffer, or all if it has fewer. It is collective. */
    public Win(java.nio.Buffer base, int size, int dispUnit, Info info, Comm comm) {
        this(comm, windows -> windows.create(memory(base, size), dispUnit * Views.widthOf(base), Info.hintsOf(info)));
    }

    /** Allocates {@code size} elements like those of {@code base}, which is not used otherwise. It is collective. */
    public Win(int size, int dispUnit, Info info, Comm comm, java.nio.Buffer base, int flavor) {
        this(comm, windows -> switch (flavor) {
            case FLAVOR_PRIVATE ->
                windows.allocate(size * Views.widthOf(base), dispUnit * Views.widthOf(base), Info.hintsOf(info));
            case FLAVOR_SHARED ->
                windows.allocateShared(size * Views.widthOf(base), dispUnit * Views.widthOf(base), Info.hintsOf(info));
            default -> throw new MpiException(ErrorClass.ARG, flavor + " is not a flavor of window");
        });
    }

    /** Makes a window without memory, to {@link #attach} some later. It is collective. */
    public Win(Info info, Comm comm) {
        this(comm, windows -> windows.createDynamic(Info.hintsOf(info)));
    }

    private Win(Comm comm, Function<io.tutti.Windows, Window<?>> creation) {
        Window<?> made = Job.call(() -> Comm.checked(comm))
                .call(() -> creation.apply(comm.comm().windows()));
        window = made;
        attributes.predefine(Map.of(
                MPI.WIN_BASE,
                0L,
                MPI.WIN_SIZE,
                (int) Math.min(made.bytesOf(made.rank()), Integer.MAX_VALUE),
                MPI.WIN_DISP_UNIT,
                (int) made.unitOf(made.rank())));
    }

    private static Buffer<byte[]> memory(java.nio.Buffer base, int size) {
        if (size < 0) {
            throw new MpiException(ErrorClass.SIZE, "a window cannot have the size " + size);
        }
        // Programs declare more than they have on ranks that nobody targets. An access past the buffer is out of range.
        return Views.bytes(base, base == null ? size : Math.min(size, base.capacity()) * Views.widthOf(base));
    }

    private static Assertion[] assertions(int bits) {
        return bits == 0
                ? NO_ASSERTIONS
                : Arguments.flags(bits, ASSERTIONS, ErrorClass.ASSERT, "assertions")
                        .toArray(Assertion[]::new);
    }

    /** Returns the window beneath. */
    public Window<?> tutti() {
        return call(this::window);
    }

    /** Exposes the first {@code size} elements of a buffer in a dynamic window. */
    public void attach(java.nio.Buffer base, int size) {
        run(() -> addresses.put(base, window().attach(memory(base, size))));
    }

    /** Withdraws a buffer that was attached. */
    public void detach(java.nio.Buffer base) {
        run(() -> {
            checkOpen();
            Long address = addresses.remove(base);
            if (address == null) {
                throw new MpiException(ErrorClass.BASE, "the buffer is not attached");
            }
            window().detach(address);
        });
    }

    /** Completes all operations of all ranks, and opens an epoch. It is collective. */
    public void fence(int assertion) {
        run(() -> window().fence(assertions(assertion)));
    }

    /** Waits until the targets have posted, and gives access to them. */
    public void start(Group group, int assertion) {
        run(() -> window().start(Group.membersOf(group), assertions(assertion)));
    }

    /** Ends the epoch of {@link #start(Group, int)}. */
    public void complete() {
        run(() -> window().complete());
    }

    /** Lets a group access this rank. */
    public void post(Group group, int assertion) {
        run(() -> window().post(Group.membersOf(group), assertions(assertion)));
    }

    /** Ends the epoch of {@link #post}, once all its origins have completed. */
    public void waitFor() {
        run(() -> window().awaitOrigins());
    }

    /** Like {@link #waitFor}, but returns false instead of waiting. */
    public boolean test() {
        return call(() -> window().testOrigins());
    }

    /** Takes a rank's lock, as {@link MPI#LOCK_EXCLUSIVE} or {@link MPI#LOCK_SHARED}. */
    public void lock(int lockType, int rank, int assertion) {
        run(() -> {
            Window<?> open = window();
            switch (lockType) {
                case MPI.LOCK_EXCLUSIVE -> open.lockExclusive(rank, assertions(assertion));
                case MPI.LOCK_SHARED -> open.lockShared(rank, assertions(assertion));
                default -> throw new MpiException(ErrorClass.LOCKTYPE, lockType + " is not a type of lock");
            }
        });
    }

    /** Completes the operations on a rank, and releases its lock. */
    public void unlock(int rank) {
        run(() -> window().unlock(rank));
    }

    /** Takes every rank's shared lock. */
    public void lockAll(int assertion) {
        run(() -> window().lockAll(assertions(assertion)));
    }

    /** Ends the epoch of {@link #lockAll}. */
    public void unlockAll() {
        run(() -> window().unlockAll());
    }

    /** Orders this thread's loads and stores with other ranks' operations. */
    public void sync() {
        run(() -> window().sync());
    }

    /** Waits until all operations on a rank have taken effect there. */
    public void flush(int targetRank) {
        Job.check();
        try {
            window().flush(targetRank);
        } catch (MpiException e) {
            throw handler.handle(e);
        }
    }

    /** Like {@link #flush}, for all ranks. */
    public void flushAll() {
        run(() -> window().flushAll());
    }

    /** Waits until the buffers of all operations on a rank are the program's again. */
    public void flushLocal(int targetRank) {
        run(() -> window().flushLocal(targetRank));
    }

    /** Like {@link #flushLocal}, for all ranks. */
    public void flushLocalAll() {
        run(() -> window().flushLocalAll());
    }

    /** Adds hints, or replaces those with the same keys. */
    public void setInfo(Info info) {
        run(() -> window().setInfo(Info.hintsOf(info)));
    }

    /** Names the window on this rank. */
    public void setName(String name) {
        run(() -> window().setName(Arguments.name(name)));
    }

    /** Returns the processes. */
    public Group getGroup() {
        return new Group(call(() -> window().group()), false);
    }

    /** Returns a copy of the hints. */
    public Info getInfo() {
        return new Info(call(() -> window().info()));
    }

    /** Returns the name, which is empty for a new window. */
    public String getName() {
        return call(() -> window().name());
    }

    /** Returns a new attribute key. */
    public static int createKeyval() {
        return Attributes.createKey();
    }

    /** Frees an attribute key. */
    public static void freeKeyval(int keyval) {
        Attributes.freeKey(keyval);
    }

    /** Waits for all ranks, and frees the window. No epoch but a fence's may be open. */
    @Override
    public void free() {
        run(() -> window().free());
        window = null;
    }
}
