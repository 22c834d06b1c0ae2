package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.VaryingCalls;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    /** Returns the array of all blocks, which is yours to keep and change. For structs, see {@link #byteBuffer()}. */
    public A data() {
        return received.array();
    }

    /**
     * Returns a view of {@link #data} that is set to the byte order of its values, whichever order they were sent from.
     * It is for structs and the other types whose array is a {@code byte[]}.
     */
    public ByteBuffer byteBuffer() {
        return inNativeOrder(data());
    }

    /** Like {@link #byteBuffer()}, for a copy of one block. */
    public ByteBuffer byteBuffer(int block) {
        return inNativeOrder(block(block));
    }

    static ByteBuffer inNativeOrder(Object array) {
        if (array instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        }
        throw new MpiException(
                ErrorClass.TYPE,
                "byteBuffer needs items in a byte[], but these are in "
                        + array.getClass().getSimpleName() + "; use data or block");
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
