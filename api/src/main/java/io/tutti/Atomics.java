package io.tutti;

import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.trace.WindowTracer;
import io.tutti.internal.rma.Accesses;
import io.tutti.internal.rma.AtomicType;
import io.tutti.internal.rma.OpenWindows;
import io.tutti.internal.rma.ReleaseScope;
import io.tutti.internal.tracing.record.Location;
import io.tutti.op.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Atomic operations on single values of a window. Each needs an epoch, is complete when it returns, and returns the old
 * value. It is atomic with every other atomic and accumulate of the same type on that value, from any thread of any
 * rank, whatever the ordering and scope.
 *
 * @param <T> the subclass, which has the operations of one type
 */
public abstract sealed class Atomics<T> permits LongAtomics, IntAtomics, DoubleAtomics, FloatAtomics {
    /** How an atomic is ordered with the caller's other accesses. */
    public enum Ordering {
        /** Not at all. */
        RELAXED,
        /** The caller's later loads and operations see all that was released before the value that this reads. */
        ACQUIRE,
        /** First completes the caller's stores, and its rank's earlier operations on targets within the scope. */
        RELEASE,
        /** Both. */
        ACQUIRE_RELEASE
    }

    /** The targets on which a release completes earlier operations, in all windows of the rank. */
    public enum Scope {
        /** The calling rank. */
        PROCESS(ReleaseScope.PROCESS),
        /** The ranks on its node. */
        NODE(ReleaseScope.NODE),
        /** All ranks. */
        JOB(ReleaseScope.JOB);

        private final ReleaseScope reach;

        Scope(ReleaseScope reach) {
            this.reach = reach;
        }
    }

    record Access(Window<?> window, Ordering ordering, Scope scope) {}

    private final Window<?> window;
    private final Accesses accesses;
    private final WindowTracer tracer;
    private final OpenWindows siblings;

    /** Null unless it releases. */
    private final @Nullable ReleaseScope released;

    Atomics(Access access) {
        window = access.window();
        accesses = window.accesses;
        tracer = window.tracer;
        siblings = window.context.instance().windows();
        boolean releases = access.ordering() == Ordering.RELEASE || access.ordering() == Ordering.ACQUIRE_RELEASE;
        released = releases ? access.scope().reach : null;
    }

    /** Returns the same atomics with another ordering and scope. */
    public final T with(Ordering ordering, Scope scope) {
        return window.call(
                "with",
                () -> of(new Access(
                        window, Arguments.present(ordering, "ordering"), Arguments.present(scope, "scope"))));
    }

    abstract T of(Access access);

    // Every access below is volatile or passes through the progress lock, so acquiring takes nothing more.
    final long apply(String call, int rank, long displacement, AtomicType word, Operator operator, long operand) {
        try (Location at = tracer.enter("fetchAndOp")) {
            release();
            long old = accesses.fetchAndOp(rank, displacement, word, operator, operand);
            tracer.onAtomic(at, call, rank, bytesOf(word));
            return old;
        } catch (MpiException e) {
            throw window.report(call, e);
        }
    }

    final long swap(String call, int rank, long displacement, AtomicType word, long expected, long value) {
        try (Location at = tracer.enter("compareAndSwap")) {
            release();
            long old = accesses.compareAndSwap(rank, displacement, word, expected, value);
            tracer.onAtomic(at, call, rank, bytesOf(word));
            return old;
        } catch (MpiException e) {
            throw window.report(call, e);
        }
    }

    private static int bytesOf(AtomicType word) {
        return word == AtomicType.INT || word == AtomicType.FLOAT ? Integer.BYTES : Long.BYTES;
    }

    private void release() {
        if (released != null) {
            siblings.release(released);
        }
    }
}
