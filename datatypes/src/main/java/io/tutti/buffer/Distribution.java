package io.tutti.buffer;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;

/**
 * How one dimension of a {@linkplain Datatype#darray distributed array} is dealt out.
 *
 * @param kind how the blocks go to the processes
 * @param size the items along this dimension of the whole array
 * @param processes the processes along this dimension of the grid
 * @param blockLength the items that a process is dealt at a time
 */
public record Distribution(Kind kind, long size, int processes, long blockLength) {
    /** MPI's three distributions. */
    public enum Kind {
        /** Each process gets at most one block. */
        BLOCK,
        /** Blocks go to the processes in turn. */
        CYCLIC,
        /** The dimension stays whole. */
        NONE
    }

    /** Checks that the blocks can cover the dimension. */
    public Distribution {
        if (size < 1
                || processes < 1
                || blockLength < 1
                || (kind == Kind.NONE && processes != 1)
                || (kind != Kind.CYCLIC && blockLength <= (size - 1) / processes)) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "cannot deal %d items to %d processes as %s with blocks of %d"
                            .formatted(size, processes, kind, blockLength));
        }
    }

    /** Gives each process one block, as short as will do. */
    public static Distribution block(long size, int processes) {
        return new Distribution(Kind.BLOCK, size, processes, (size - 1) / Math.max(1, processes) + 1);
    }

    /** Deals blocks to the processes in turn. */
    public static Distribution cyclic(long size, int processes, long blockLength) {
        return new Distribution(Kind.CYCLIC, size, processes, blockLength);
    }

    /** Leaves the dimension whole. */
    public static Distribution none(long size) {
        return new Distribution(Kind.NONE, size, 1, size);
    }
}
