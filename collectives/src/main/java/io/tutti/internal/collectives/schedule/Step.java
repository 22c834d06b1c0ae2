package io.tutti.internal.collectives.schedule;

import java.util.List;

/**
 * One instruction of a {@link Schedule}. Peers are ranks of the communicator, never the rank itself; on an
 * intercommunicator the remote ranks follow the local ones.
 */
public sealed interface Step {
    /** Starts a send and goes on. Even an empty one may stay incomplete until its receive is started. */
    record Send(BufferRange slot, int peer) implements Step {}

    /** Starts a receive of exactly the slot's length and goes on. */
    record Receive(BufferRange slot, int peer) implements Step {}

    /** Starts a multicast within a node, through shared memory. It matches like one send to each peer. */
    record Share(BufferRange slot, List<Integer> peers) implements Step {
        public static final int MAX_BYTES = 64 * 1024;
    }

    /** Blocks until the transfer at index {@code step} of the same schedule is done. */
    record Await(int step) implements Step {}

    /** Blocks until every transfer started so far is done. */
    record AwaitAll() implements Step {}

    /** Copies between two slots of one length that do not overlap. */
    record Copy(BufferRange from, BufferRange to) implements Step {}

    /** Computes {@code out = left op right}; {@code out} is one of the operands or overlaps neither. */
    record Combine(BufferRange left, BufferRange right, BufferRange out) implements Step {}
}
