package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.internal.tracing.record.Location;
import io.tutti.op.Op;

/**
 * A window's operations in a form that returns a request. When that ends, the operation's buffers are the program's
 * again and what it fetches has arrived. Only a flush or the end of the epoch says that the target has the update.
 *
 * @param <A> the type of array that holds the window's elements
 */
public final class WindowRequests<A> {
    private final Window<A> window;

    WindowRequests(Window<A> window) {
        this.window = window;
    }

    /** Like {@link WindowOperations#put(Buffer, int, long)}. */
    public Request put(Buffer<A> data, int rank, long displacement) {
        Location at = window.tracer.enter("startPut");
        try (at) {
            window.put(data, rank, displacement);
            return window.completion("put", rank);
        }
    }

    /** Like {@link WindowOperations#put(Buffer, TargetBuffer)}. */
    public <B> Request put(Buffer<B> data, TargetBuffer<B> target) {
        Location at = window.tracer.enter("startPut");
        try (at) {
            window.put(data, target);
            return window.completion("put", target.rank());
        }
    }

    /** Like {@link WindowOperations#get(Buffer, int, long)}. */
    public Request get(Buffer<A> into, int rank, long displacement) {
        Location at = window.tracer.enter("startGet");
        try (at) {
            window.get(into, rank, displacement);
            return window.completion("get", rank);
        }
    }

    /** Like {@link WindowOperations#get(Buffer, TargetBuffer)}. */
    public <B> Request get(Buffer<B> into, TargetBuffer<B> target) {
        Location at = window.tracer.enter("startGet");
        try (at) {
            window.get(into, target);
            return window.completion("get", target.rank());
        }
    }

    /** Like {@link WindowOperations#get(Buffer, int, long, WindowOperations.Padding)}. */
    public Request get(Buffer<A> into, int rank, long displacement, WindowOperations.Padding padding) {
        Location at = window.tracer.enter("startGet");
        try (at) {
            window.get(into, rank, displacement, padding);
            return window.completion("get", rank);
        }
    }

    /** Like {@link WindowOperations#accumulate(Buffer, int, long, Op)}. */
    public Request accumulate(Buffer<A> data, int rank, long displacement, Op<A> op) {
        Location at = window.tracer.enter("startAccumulate");
        try (at) {
            window.accumulate(data, rank, displacement, op);
            return window.completion("accumulate", rank);
        }
    }

    /** Like {@link WindowOperations#accumulate(Buffer, TargetBuffer, Op)}. */
    public <B> Request accumulate(Buffer<B> data, TargetBuffer<B> target, Op<B> op) {
        Location at = window.tracer.enter("startAccumulate");
        try (at) {
            window.accumulate(data, target, op);
            return window.completion("accumulate", target.rank());
        }
    }

    /** Like {@link WindowOperations#getAccumulate(Buffer, Buffer, int, long, Op)}. */
    public Request getAccumulate(Buffer<A> data, Buffer<A> old, int rank, long displacement, Op<A> op) {
        Location at = window.tracer.enter("startGetAccumulate");
        try (at) {
            window.getAccumulate(data, old, rank, displacement, op);
            return window.completion("getAccumulate", rank);
        }
    }

    /** Like {@link WindowOperations#getAccumulate(Buffer, Buffer, TargetBuffer, Op)}. */
    public <B> Request getAccumulate(Buffer<B> data, Buffer<B> old, TargetBuffer<B> target, Op<B> op) {
        Location at = window.tracer.enter("startGetAccumulate");
        try (at) {
            window.getAccumulate(data, old, target, op);
            return window.completion("getAccumulate", target.rank());
        }
    }
}
