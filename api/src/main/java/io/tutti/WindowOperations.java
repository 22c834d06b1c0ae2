package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.trace.WindowTracer;
import io.tutti.internal.data.Region;
import io.tutti.internal.rma.Accesses;
import io.tutti.internal.tracing.record.Location;
import io.tutti.op.Op;
import io.tutti.op.Operator;
import org.jspecify.annotations.Nullable;

/**
 * The operations on a window's memory. Each needs an epoch that gives access to its target. It may return before it is
 * done: leave its buffers alone until a flush or the end of the epoch.
 *
 * <p>A displacement counts the target's units. Without a {@link TargetBuffer}, the elements of the origin's buffer lie
 * at the target one after another. Operations on {@link PointToPoint#PROC_NULL} do nothing.
 *
 * @param <A> the type of array that holds the window's elements
 */
public abstract sealed class WindowOperations<A> permits WindowEpochs {
    /** What a get delivers for elements past the end of the target's part. */
    public enum Padding {
        /** All bits zero. */
        ZERO,
        /** Not a number, for floating-point elements only. */
        NAN
    }

    /** How a signal changes its {@code long}. */
    public enum Signal {
        /** Replaces it. */
        SET,
        /** Adds to it, so that it can count the signals of many producers. */
        ADD
    }

    final Accesses accesses;
    final WindowTracer tracer;

    WindowOperations(Accesses accesses, WindowTracer tracer) {
        this.tracer = tracer;
        this.accesses = accesses;
    }

    abstract MpiException report(String call, MpiException failure);

    /** Writes to the target. */
    public final void put(Buffer<A> data, int rank, long displacement) {
        put(data, rank, displacement, 0, null);
    }

    /** Writes to the target, with a layout of its own there. */
    public final <B> void put(Buffer<B> data, TargetBuffer<B> target) {
        put(data, checked("put", target).rank(), target.displacement(), target.count(), target.type());
    }

    private void put(Buffer<?> data, int rank, long displacement, long count, @Nullable Datatype<?> type) {
        try (Location at = tracer.enter("put")) {
            if (rank != PointToPoint.PROC_NULL) {
                accesses.put(Region.of(data), rank, displacement, count, type);
                tracer.onPut(at, rank, data);
            }
        } catch (MpiException e) {
            throw report("put", e);
        }
    }

    /**
     * Writes to the target, and then changes the {@code long} at {@code signalDisplacement} there atomically. Whoever
     * sees that change, as {@link Window#awaitSignal} does, also sees the data. Neither needs a flush to arrive.
     */
    public final void putAndSignal(
            Buffer<A> data, int rank, long displacement, long signalDisplacement, Signal signal, long value) {
        try (Location at = tracer.enter("putAndSignal")) {
            Operator operator = Arguments.present(signal, "signal") == Signal.ADD ? Operator.SUM : Operator.REPLACE;
            if (rank != PointToPoint.PROC_NULL) {
                accesses.putSignal(Region.of(data), rank, displacement, signalDisplacement, operator, value);
                tracer.onPutAndSignal(at, rank, data, signal == Signal.ADD && value == 1);
            }
        } catch (MpiException e) {
            throw report("putAndSignal", e);
        }
    }

    /** Reads from the target. */
    public final void get(Buffer<A> into, int rank, long displacement) {
        get(into, rank, displacement, 0, null);
    }

    /** Reads from the target, with a layout of its own there. */
    public final <B> void get(Buffer<B> into, TargetBuffer<B> target) {
        get(into, checked("get", target).rank(), target.displacement(), target.count(), target.type());
    }

    private void get(Buffer<?> into, int rank, long displacement, long count, @Nullable Datatype<?> type) {
        try (Location at = tracer.enter("get")) {
            if (rank != PointToPoint.PROC_NULL) {
                accesses.get(Region.of(into), rank, displacement, count, type);
                tracer.onGet(at, rank, into);
            }
        } catch (MpiException e) {
            throw report("get", e);
        }
    }

    /** Reads from the target, and pads the elements that do not lie wholly before the end of its part. */
    public final void get(Buffer<A> into, int rank, long displacement, Padding padding) {
        try (Location at = tracer.enter("get")) {
            boolean withNaN = Arguments.present(padding, "padding") == Padding.NAN;
            if (rank != PointToPoint.PROC_NULL) {
                accesses.getPadded(Region.of(into), rank, displacement, withNaN);
                tracer.onGet(at, rank, into);
            }
        } catch (MpiException e) {
            throw report("get", e);
        }
    }

    /** Combines each element into the target atomically, with a predefined operator. */
    public final void accumulate(Buffer<A> data, int rank, long displacement, Op<A> op) {
        update(data, null, rank, displacement, 0, null, op);
    }

    /** Like {@link #accumulate(Buffer, int, long, Op)}, with a layout of its own at the target. */
    public final <B> void accumulate(Buffer<B> data, TargetBuffer<B> target, Op<B> op) {
        update(
                data,
                null,
                checked("accumulate", target).rank(),
                target.displacement(),
                target.count(),
                target.type(),
                op);
    }

    /**
     * Accumulates, and gets the old values. With one element this is MPI's fetch-and-op. With {@code NO_OP} it is an
     * atomic get, which ignores {@code data}.
     */
    public final void getAccumulate(Buffer<A> data, Buffer<A> old, int rank, long displacement, Op<A> op) {
        update(data, checked("getAccumulate", old), rank, displacement, 0, null, op);
    }

    /** Like {@link #getAccumulate(Buffer, Buffer, int, long, Op)}, with a layout of its own at the target. */
    public final <B> void getAccumulate(Buffer<B> data, Buffer<B> old, TargetBuffer<B> target, Op<B> op) {
        int rank = checked("getAccumulate", target).rank();
        update(data, checked("getAccumulate", old), rank, target.displacement(), target.count(), target.type(), op);
    }

    private void update(
            Buffer<?> data,
            @Nullable Buffer<?> old,
            int rank,
            long displacement,
            long count,
            @Nullable Datatype<?> type,
            Op<?> op) {
        String call = old == null ? "accumulate" : "getAccumulate";
        try (Location at = tracer.enter(call)) {
            if (rank != PointToPoint.PROC_NULL) {
                Region<?> result = old == null ? null : Region.of(old);
                accesses.accumulate(Region.of(data), result, rank, displacement, count, type, op);
                tracer.onAccumulate(at, rank, data, old);
            }
        } catch (MpiException e) {
            throw report(call, e);
        }
    }

    /**
     * Replaces one element atomically if its bits equal those of {@code expected}. The old value is in {@code old} when
     * this returns. Pairs and complex numbers cannot be swapped.
     */
    public final <B> void compareAndSwap(
            Buffer<B> expected, Buffer<B> value, Buffer<B> old, int rank, long displacement) {
        try (Location at = tracer.enter("compareAndSwap")) {
            if (rank != PointToPoint.PROC_NULL) {
                accesses.compareAndSwap(Region.of(expected), Region.of(value), Region.of(old), rank, displacement);
                tracer.onAtomic(at, "compareAndSwap", rank, value.bytes());
            }
        } catch (MpiException e) {
            throw report("compareAndSwap", e);
        }
    }

    private <T> T checked(String call, @Nullable T buffer) {
        if (buffer == null) {
            throw report(call, new MpiException(ErrorClass.BUFFER, "a buffer is null"));
        }
        return buffer;
    }
}
