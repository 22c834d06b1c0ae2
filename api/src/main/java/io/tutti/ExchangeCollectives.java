package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.internal.api.CollectiveCalls;
import io.tutti.internal.api.CommunicatorState;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives that move data without combining it. All ranks make the same calls in the same order. When
 * one fails on any rank, it and all later collectives of that communicator fail on every rank that still waits.
 *
 * <p>A call is <em>in place</em> if it gets the same buffer twice, or if {@code own} is this rank's very block of
 * {@code all}. Buffers must not overlap otherwise. A buffer that a rank does not use may be null.
 */
public abstract sealed class ExchangeCollectives extends PointToPoint permits ReducingCollectives {
    /**
     * What the root of a call on an intercommunicator gives as the root. The rest of its group gives {@link
     * #PROC_NULL}, and the other group gives the root's rank.
     */
    public static final int ROOT = CollectiveCalls.ROOT;

    final CollectiveCalls calls;

    ExchangeCollectives(CommunicatorState context) {
        super(context);
        calls = new CollectiveCalls(context);
    }

    /** Returns once all ranks have called it. */
    public final void barrier() {
        try {
            calls.run(calls.barrier(calls.blocking()));
        } catch (MpiException e) {
            throw context.report("barrier", e);
        }
    }

    /** Copies the root's {@code data} into that of every other rank. */
    public final void broadcast(@Nullable Buffer<?> data, int root) {
        try {
            calls.run(calls.broadcast(calls.blocking(), data, root));
        } catch (MpiException e) {
            throw context.report("broadcast", e);
        }
    }

    /** Collects an equal block from each rank, in rank order, in the root's {@code all}. Other ranks ignore that. */
    public final void gather(@Nullable Buffer<?> own, @Nullable Buffer<?> all, int root) {
        try {
            calls.run(calls.gather(calls.blocking(), own, all, root));
        } catch (MpiException e) {
            throw context.report("gather", e);
        }
    }

    /** Like {@link #gather}, with blocks of any size and place. */
    public final void gatherv(@Nullable Buffer<?> own, @Nullable Blocks all, int root) {
        try {
            calls.run(calls.gatherv(calls.blocking(), own, Blocks.unwrap(all), root));
        } catch (MpiException e) {
            throw context.report("gatherv", e);
        }
    }

    /** Deals the equal blocks of the root's {@code all} to the ranks, in order. Other ranks ignore {@code all}. */
    public final void scatter(@Nullable Buffer<?> all, @Nullable Buffer<?> own, int root) {
        try {
            calls.run(calls.scatter(calls.blocking(), all, own, root));
        } catch (MpiException e) {
            throw context.report("scatter", e);
        }
    }

    /** Like {@link #scatter}, with blocks of any size and place. */
    public final void scatterv(@Nullable Blocks all, @Nullable Buffer<?> own, int root) {
        try {
            calls.run(calls.scatterv(calls.blocking(), Blocks.unwrap(all), own, root));
        } catch (MpiException e) {
            throw context.report("scatterv", e);
        }
    }

    /** Collects an equal block from each rank, in rank order, on every rank. */
    public final void allgather(Buffer<?> own, Buffer<?> all) {
        try {
            calls.run(calls.allgather(calls.blocking(), own, all));
        } catch (MpiException e) {
            throw context.report("allgather", e);
        }
    }

    /** Like {@link #allgather}, with blocks of any size and place. All ranks give the same sizes. */
    public final void allgatherv(Buffer<?> own, Blocks all) {
        try {
            calls.run(calls.allgatherv(calls.blocking(), own, Blocks.unwrap(all)));
        } catch (MpiException e) {
            throw context.report("allgatherv", e);
        }
    }

    /** Sends block j of rank i's {@code send} to block i of rank j's {@code receive}. All blocks are equal. */
    public final void alltoall(Buffer<?> send, Buffer<?> receive) {
        try {
            calls.run(calls.alltoall(calls.blocking(), send, receive));
        } catch (MpiException e) {
            throw context.report("alltoall", e);
        }
    }

    /** Like {@link #alltoall}, with blocks of any size and place. */
    public final void alltoallv(Blocks send, Blocks receive) {
        try {
            calls.run(calls.alltoallv(calls.blocking(), Blocks.unwrap(send), Blocks.unwrap(receive)));
        } catch (MpiException e) {
            throw context.report("alltoallv", e);
        }
    }

    /** Like {@link #alltoallv}, for blocks that differ in type too: see {@link Blocks#of(java.util.List)}. */
    public final void alltoallw(Blocks send, Blocks receive) {
        try {
            calls.run(calls.alltoallw(calls.blocking(), Blocks.unwrap(send), Blocks.unwrap(receive)));
        } catch (MpiException e) {
            throw context.report("alltoallw", e);
        }
    }

    /** Sends one block to all destinations of a topology, and receives an equal block from each source. */
    public final void neighborAllgather(Buffer<?> own, Buffer<?> all) {
        try {
            calls.run(calls.neighbors.allgather(calls.blocking(), own, all));
        } catch (MpiException e) {
            throw context.report("neighborAllgather", e);
        }
    }

    /** Like {@link #neighborAllgather}, with blocks of any size and place. */
    public final void neighborAllgatherv(Buffer<?> own, Blocks all) {
        try {
            calls.run(calls.neighbors.allgatherv(calls.blocking(), own, Blocks.unwrap(all)));
        } catch (MpiException e) {
            throw context.report("neighborAllgatherv", e);
        }
    }

    /** Sends each destination of a topology its own block, and receives an equal block from each source. */
    public final void neighborAlltoall(Buffer<?> send, Buffer<?> receive) {
        try {
            calls.run(calls.neighbors.alltoall(calls.blocking(), send, receive));
        } catch (MpiException e) {
            throw context.report("neighborAlltoall", e);
        }
    }

    /** Like {@link #neighborAlltoall}, with blocks of any size and place. */
    public final void neighborAlltoallv(Blocks send, Blocks receive) {
        try {
            calls.run(calls.neighbors.alltoallv(calls.blocking(), Blocks.unwrap(send), Blocks.unwrap(receive)));
        } catch (MpiException e) {
            throw context.report("neighborAlltoallv", e);
        }
    }

    /** Like {@link #neighborAlltoallv}, for blocks that differ in type too. */
    public final void neighborAlltoallw(Blocks send, Blocks receive) {
        try {
            calls.run(calls.neighbors.alltoallw(calls.blocking(), Blocks.unwrap(send), Blocks.unwrap(receive)));
        } catch (MpiException e) {
            throw context.report("neighborAlltoallw", e);
        }
    }
}
