package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CollectiveCalls;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.MpiInstance;
import io.tutti.internal.api.trace.WindowTracer;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import io.tutti.internal.rma.OpenWindow;
import io.tutti.internal.rma.PartGeometry;
import io.tutti.internal.rma.WindowSetup;
import io.tutti.internal.tracing.record.Location;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Makes windows over a communicator's ranks. Each call is collective: all ranks make it, each with its own size, and if
 * one of them fails they all throw.
 */
public final class Windows {
    private final Communicator communicator;

    Windows(Communicator communicator) {
        this.communicator = communicator;
    }

    /** Exposes the program's own array or buffer, which must have no gaps. Displacements count its items. */
    public <A> Window<A> create(Buffer<A> memory) {
        return create(memory, () -> memory.datatype().extent(), Info.EMPTY);
    }

    /** Like {@link #create(Buffer)}, with displacements that count {@code unitBytes}. */
    public <A> Window<A> create(Buffer<A> memory, long unitBytes, Info hints) {
        return create(memory, () -> unitBytes, hints);
    }

    private <A> Window<A> create(Buffer<A> memory, LongSupplier unit, Info hints) {
        return open(
                "create",
                Window.Flavor.CREATED,
                hints,
                setup -> setup.over(() -> checked(hints, Region.of(memory)), unit));
    }

    /**
     * Allocates {@code count} zeroed items, which displacements count. This is the fastest kind of window: within a
     * node, its operations are plain memory accesses.
     */
    public <A> Window<A> allocate(Datatype<A> type, long count) {
        return allocate(Window.Flavor.ALLOCATED, () -> partOf(type, count), Info.EMPTY);
    }

    /** Allocates zeroed bytes, with displacements that count {@code unitBytes}. */
    public Window<byte[]> allocate(long bytes, long unitBytes, Info hints) {
        return allocate(Window.Flavor.ALLOCATED, () -> new PartGeometry(bytes, unitBytes), hints);
    }

    /**
     * Like {@link #allocate(Datatype, long)} for ranks of one node, which can then load from and store to {@linkplain
     * Window#memoryOf each other's parts}.
     */
    public <A> Window<A> allocateShared(Datatype<A> type, long count) {
        return allocate(Window.Flavor.SHARED, () -> partOf(type, count), Info.EMPTY);
    }

    /** Like {@link #allocateShared(Datatype, long)}, in bytes and with displacements that count {@code unitBytes}. */
    public Window<byte[]> allocateShared(long bytes, long unitBytes, Info hints) {
        return allocate(Window.Flavor.SHARED, () -> new PartGeometry(bytes, unitBytes), hints);
    }

    private <A> Window<A> allocate(Window.Flavor flavor, Supplier<PartGeometry> part, Info hints) {
        boolean isShared = flavor == Window.Flavor.SHARED;
        return open(
                isShared ? "allocateShared" : "allocate",
                flavor,
                hints,
                setup -> setup.allocate(() -> checked(hints, part.get()), isShared));
    }

    /** Makes a window without memory, to {@linkplain Window#attach attach} some later. Displacements are addresses. */
    public <A> Window<A> createDynamic() {
        return createDynamic(Info.EMPTY);
    }

    /** Like {@link #createDynamic()}, with hints. */
    public <A> Window<A> createDynamic(Info hints) {
        return open(
                "createDynamic",
                Window.Flavor.DYNAMIC,
                hints,
                setup -> setup.dynamic(() -> Arguments.present(hints, "info", ErrorClass.INFO)));
    }

    private static PartGeometry partOf(Datatype<?> type, long count) {
        long extent = TypeMap.of(type).extent();
        if (count < 0 || extent <= 0 || count >= Long.MAX_VALUE / extent) {
            throw new MpiException(ErrorClass.SIZE, "cannot allocate " + count + " x " + type);
        }
        return new PartGeometry(count * extent, extent);
    }

    private static <T> T checked(Info hints, T value) {
        Arguments.present(hints, "info", ErrorClass.INFO);
        return value;
    }

    private <A> Window<A> open(String call, Window.Flavor flavor, Info hints, Function<WindowSetup, OpenWindow> make) {
        CommunicatorState context = communicator.context;
        // Not context.call, which would trace "create" as the making of a communicator.
        try {
            context.checkOpen();
            if (context.isInter()) {
                throw new MpiException(ErrorClass.COMM, "an intercommunicator cannot have windows");
            }
            MpiInstance instance = context.instance();
            long id = context.privateDuplicate().id();
            WindowTracer tracer =
                    new WindowTracer(context, id, flavor == Window.Flavor.ALLOCATED || flavor == Window.Flavor.SHARED);
            WindowSetup setup =
                    new WindowSetup(instance.rank(), id, context.members(), this::allgather, instance.windows());
            try (Location at = tracer.enter(call)) {
                Window<A> window = new Window<>(context, make.apply(setup), tracer, flavor, hints);
                tracer.onCreated(at);
                return window;
            }
        } catch (MpiException e) {
            throw context.report(call, e);
        }
    }

    private long[] allgather(long... own) {
        long[] all = new long[own.length * communicator.size()];
        CollectiveCalls calls = communicator.calls;
        calls.run(calls.allgather(calls.blocking(), Buffer.of(own), Buffer.of(all)));
        return all;
    }
}
