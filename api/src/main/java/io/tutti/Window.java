package io.tutti;

import io.tutti.attribute.Attributes;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.Errors;
import io.tutti.internal.api.PointToPointCalls;
import io.tutti.internal.api.trace.WindowTracer;
import io.tutti.internal.data.AttributeTable;
import io.tutti.internal.data.Region;
import io.tutti.internal.rma.OpenWindow;
import io.tutti.internal.runtime.messaging.Envelope;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/**
 * Memory that each rank of a group exposes, and that the others read and update without its help. {@link Windows} makes
 * them. Any thread may use one.
 *
 * <pre>{@code
 * try (Window<long[]> hits = world.windows().allocate(Datatype.LONG, 1024);
 *         Epoch all = hits.lockAll()) {
 *     long before = hits.longs().increment(owner, index);
 * }
 * }</pre>
 *
 * @param <A> the type of array that holds its elements. Calls with a {@link TargetBuffer} take any other too
 */
public final class Window<A> extends WindowEpochs<A> implements AutoCloseable {
    /** Where a window's memory comes from. */
    public enum Flavor {
        /** {@link Windows#create}. */
        CREATED,
        /** {@link Windows#allocate}. */
        ALLOCATED,
        /** {@link Windows#allocateShared}. */
        SHARED,
        /** {@link Windows#createDynamic}. */
        DYNAMIC
    }

    final OpenWindow window;
    private final Flavor flavor;
    private final Errors<Window<A>> errors;
    private final AttributeTable attributes = new AttributeTable(this);
    private final WindowRequests<A> requests = new WindowRequests<>(this);
    private final LongAtomics longs;
    private final IntAtomics ints;
    private final DoubleAtomics doubles;
    private final FloatAtomics floats;
    private volatile String name = "";
    private volatile Info info = Info.EMPTY;
    private volatile boolean allowsLocks;

    Window(CommunicatorState context, OpenWindow window, WindowTracer tracer, Flavor flavor, Info hints) {
        super(context, window, tracer);
        this.window = window;
        this.flavor = flavor;
        errors = new Errors<>(context, this);
        Atomics.Access access = new Atomics.Access(this, Atomics.Ordering.ACQUIRE_RELEASE, Atomics.Scope.JOB);
        longs = new LongAtomics(access);
        ints = new IntAtomics(access);
        doubles = new DoubleAtomics(access);
        floats = new FloatAtomics(access);
        context.instance().monitor().register(window, this);
        setInfo(hints);
    }

    /** Returns the operations that return a request. */
    public WindowRequests<A> nonBlocking() {
        return requests;
    }

    /** Returns the atomics on {@code long} values, which acquire and release across the job. */
    public LongAtomics longs() {
        return longs;
    }

    /** Like {@link #longs}, on {@code int} values. */
    public IntAtomics ints() {
        return ints;
    }

    /** Like {@link #longs}, on {@code double} values. */
    public DoubleAtomics doubles() {
        return doubles;
    }

    /** Like {@link #longs}, on {@code float} values. */
    public FloatAtomics floats() {
        return floats;
    }

    /**
     * Waits until the {@code long} at a displacement of this rank's part satisfies a condition, and returns the value
     * that did. It needs no epoch. The condition is tested often and by any thread, and must not call Tutti.
     *
     * @param sender who gives the signal, or {@link PointToPoint#ANY_SOURCE}. The wait fails if they are gone
     */
    public long awaitSignal(int sender, long displacement, LongPredicate condition) {
        return awaitSignal(sender, displacement, condition, Progress.FOREVER).orElseThrow();
    }

    /** Like {@link #awaitSignal(int, long, LongPredicate)}, but returns nothing when the time is up. */
    public OptionalLong awaitSignal(int sender, long displacement, LongPredicate condition, Duration timeout) {
        return awaitSignal(sender, displacement, condition, Waits.nanos(timeout));
    }

    private OptionalLong awaitSignal(int sender, long displacement, LongPredicate condition, long timeoutNs) {
        return call("awaitSignal", () -> {
            int from = sender == PointToPoint.ANY_SOURCE
                    ? Envelope.ANY
                    : Arguments.rank(sender, size(), "sender", ErrorClass.RANK);
            OptionalLong value =
                    window.awaitSignal(displacement, Arguments.present(condition, "condition"), from, timeoutNs);
            if (value.isPresent()) {
                tracer.onSignal(sender);
            }
            return value;
        });
    }

    /** Orders this thread's own loads and stores of window memory with other ranks' operations. */
    public void sync() {
        run("sync", window::sync);
    }

    /**
     * Returns this rank's part of an allocated or shared window, in native byte order. It stays safe to use after the
     * window is closed, so from this call on the part's memory comes back only with a garbage collection.
     */
    public ByteBuffer memory() {
        return call("memory", () -> window.memoryOf(rank()));
    }

    /** Like {@link #memory}, for any rank's part of a shared window. */
    public ByteBuffer memoryOf(int rank) {
        return call("memoryOf", () -> {
            if (flavor != Flavor.SHARED && rank != rank()) {
                throw new MpiException(ErrorClass.RMA_FLAVOR, "the window is " + flavor + ", not SHARED");
            }
            return window.memoryOf(rank);
        });
    }

    /**
     * Exposes memory in a dynamic window, and returns its address. Origins add a byte offset to that to get a
     * displacement. No address is given out twice.
     */
    public long attach(Buffer<?> memory) {
        return call("attach", () -> window.attach(Region.of(memory)));
    }

    /** Withdraws the memory that was attached at an address. */
    public void detach(long address) {
        run("detach", () -> window.detach(address));
    }

    /** Returns this process's rank, which is the one it has in the communicator that made the window. */
    public int rank() {
        return context.rank();
    }

    /** Returns the number of ranks. */
    public int size() {
        return context.size();
    }

    /** Returns the processes. */
    public Group group() {
        return ifOpen("group", () -> new Group(context.instance(), context.members()));
    }

    /** Returns where the memory comes from. */
    public Flavor flavor() {
        return flavor;
    }

    /** Returns the size of a rank's part, which is 0 in a dynamic window. */
    public long bytesOf(int rank) {
        long bytes = call("bytesOf", () -> window.partOf(rank)).bytes();
        return flavor == Flavor.DYNAMIC ? 0 : bytes;
    }

    /** Returns the bytes that a displacement counts in a rank's part. */
    public long unitOf(int rank) {
        return call("unitOf", () -> window.partOf(rank)).unit();
    }

    /** Returns the name that {@link #setName} gave it on this rank, or an empty one. */
    public String name() {
        return ifOpen("name", () -> name);
    }

    /** Names the window on this rank. */
    public void setName(String newName) {
        name = ifOpen("setName", () -> Arguments.present(newName, "name"));
        tracer.onNamed(newName);
    }

    /** Returns the hints. */
    public Info info() {
        return ifOpen("info", () -> info);
    }

    /** Adds hints, or replaces those with the same keys. With {@code no_locks=true}, this rank cannot lock. */
    public void setInfo(Info hints) {
        info = ifOpen("setInfo", () -> info.withAll(hints));
        allowsLocks = !Boolean.parseBoolean(info.get("no_locks").orElse("false"));
    }

    /** Returns the values that this rank keeps with the window. */
    public Attributes attributes() {
        return ifOpen("attributes", () -> attributes);
    }

    /** Returns the handler of failed calls. */
    public ErrorHandler<? super Window<A>> errorHandler() {
        return errors.handler();
    }

    /** Sets the handler of failed calls on this rank. */
    public void setErrorHandler(ErrorHandler<? super Window<A>> handler) {
        errors.setHandler(ifOpen("setErrorHandler", () -> handler));
    }

    /** Hands an error to the handler, as a library on top of this window may want to. */
    public void callErrorHandler(MpiException error) {
        errors.handle(ifOpen("callErrorHandler", () -> Arguments.present(error, "error")));
    }

    /**
     * Completes this rank's operations, and waits until all ranks have closed the window, since they may still need its
     * memory. So that an exception cannot hang the job, it stops waiting if those that remain are in a deadlock; their
     * operations are still served. Closing twice is harmless.
     */
    @Override
    public void close() {
        close("close", false);
    }

    /**
     * Closes the window as {@code MPI_Win_free} does: it fails if an epoch other than a fence's is open, and waits for
     * the other ranks whatever they are doing.
     */
    public void free() {
        try {
            window.epochs().requireEnded();
        } catch (MpiException e) {
            throw report("free", e);
        }
        close("free", true);
    }

    private void close(String call, boolean isPatient) {
        try {
            attributes.clear();
        } finally {
            run(call, () -> window.close(isPatient));
        }
    }

    /** Returns the request of the operation that was just made. */
    Request completion(String call, int rank) {
        Operation operation;
        try {
            operation = rank == PointToPoint.PROC_NULL ? PointToPointCalls.nothing() : accesses.completion(rank);
        } catch (MpiException e) {
            throw report(call, e);
        }
        return new Request(context.progress(), errors, tracer, call, operation, ended -> Status.EMPTY).launch();
    }

    private <T> T ifOpen(String call, Supplier<T> body) {
        run(call, window::checkOpen);
        return call(call, body);
    }

    @Override
    boolean allowsLocks() {
        return allowsLocks;
    }

    @Override
    MpiException report(String call, MpiException failure) {
        return errors.report(call, failure);
    }

    @Override
    public String toString() {
        return name.isEmpty() ? flavor.name().toLowerCase(Locale.ROOT) + " window" : name;
    }
}
