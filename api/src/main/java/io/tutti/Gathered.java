package io.tutti;

import io.tutti.internal.api.VaryingCalls;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Blocks from several ranks, end to end in one new array. Counts and offsets are in items of their datatype.
 *
 * @param <A> the type of array, such as {@code int[]}
 */
public final class Gathered<A> {
    private final VaryingCalls.Received<A> received;

    Gathered(VaryingCalls.Received<A> received) {
        this.received = received;
    }

    /** Returns the array of all blocks. It is the caller's to keep and change. */
    public A data() {
        return received.array();
    }

    /** Returns the number of blocks. */
    public int size() {
        return received.starts().length - 1;
    }

    /** Returns where a block starts. */
    public int offset(int block) {
        return received.starts()[Objects.checkIndex(block, size())];
    }

    /** Returns the size of a block. */
    public int count(int block) {
        int offset = offset(block);
        return received.starts()[block + 1] - offset;
    }

    /** Returns the sizes of all blocks. */
    public int[] counts() {
        return IntStream.range(0, size()).map(this::count).toArray();
    }

    /** Returns a copy of one block. */
    public A block(int block) {
        return received.copyOf(Objects.checkIndex(block, size()));
    }
}
