package io.tutti.array;

import io.tutti.buffer.Buffer;
import io.tutti.op.Op;

/** Combines any number of cells into one. It keeps many partial results, so that the operator's loops are long. */
final class Accumulator<A> {
    private static final int LANES = 1024;

    private final CellType<A> type;
    private final Op<A> op;
    private final A lanes;
    private int used;

    Accumulator(CellType<A> type, Op<A> op) {
        this.type = type;
        this.op = op;
        lanes = type.newArray(LANES);
    }

    /** Adds cells that follow one another in an array. */
    @SuppressWarnings("SuspiciousSystemArraycopy") // A is a type of array
    void add(A data, int offset, int cells) {
        int copied = Math.min(cells, LANES - used);
        System.arraycopy(data, offset, lanes, used * type.elements(), copied * type.elements());
        used += copied;
        for (int done = copied; done < cells; ) {
            int count = Math.min(LANES, cells - done);
            op.reduce(view(data, offset + done * type.elements(), count), view(lanes, 0, count));
            done += count;
        }
    }

    /** Returns an array of one cell, which is zero if none was added. */
    @SuppressWarnings("SuspiciousSystemArraycopy") // A is a type of array
    A result() {
        while (used > 1) {
            int half = used / 2;
            used -= half;
            op.reduce(view(lanes, used * type.elements(), half), view(lanes, 0, half));
        }
        A result = type.newArray(1);
        System.arraycopy(lanes, 0, result, 0, type.elements());
        return result;
    }

    private Buffer<A> view(A data, int offset, int cells) {
        return Buffer.of(data, offset, cells, type.datatype());
    }
}
