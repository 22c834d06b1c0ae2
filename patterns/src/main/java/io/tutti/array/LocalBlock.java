package io.tutti.array;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.Arrays;

/** The cells of a box, in one Java array. */
final class LocalBlock<A> {
    private static final int MAX_ELEMENTS = Integer.MAX_VALUE - 8;

    final A data;
    final CellType<A> type;

    private final Box stored;
    private final int[] strides;

    private LocalBlock(A data, CellType<A> type, Box stored, int[] strides) {
        this.data = data;
        this.type = type;
        this.stored = stored;
        this.strides = strides;
    }

    /** The last index varies fastest. */
    static <A> LocalBlock<A> wrap(A data, CellType<A> type, Box stored) {
        int[] strides = new int[stored.dimensions()];
        int stride = type.elements();
        for (int d = strides.length - 1; d >= 0; d--) {
            strides[d] = stride;
            stride *= stored.length(d);
        }
        return new LocalBlock<>(data, type, stored, strides);
    }

    static <A> LocalBlock<A> allocate(CellType<A> type, Box stored) {
        return wrap(type.newArray(cellsOf(stored, type)), type, stored);
    }

    /** Throws if they do not fit a Java array. */
    static int cellsOf(Box box, CellType<?> type) {
        long cells = 1;
        for (int d = 0; d < box.dimensions(); d++) {
            cells *= box.length(d);
            if (cells > MAX_ELEMENTS / type.elements()) {
                throw new MpiException(
                        ErrorClass.COUNT,
                        "the cells %s do not fit one Java array, which has at most %d elements"
                                .formatted(box, MAX_ELEMENTS));
            }
        }
        return (int) cells;
    }

    /** The same memory with its dimensions in another order. */
    LocalBlock<A> transposed(int[] axes) {
        int[] moved = new int[strides.length];
        Arrays.setAll(moved, d -> strides[axes[d]]);
        return new LocalBlock<>(data, type, stored.transposed(axes), moved);
    }

    int stride(int dimension) {
        return strides[Box.checked(dimension, strides.length)];
    }

    int offset(int[] index) {
        requireDimensions(index.length);
        int offset = 0;
        for (int d = 0; d < index.length; d++) {
            offset += distance(d, index[d]);
        }
        return offset;
    }

    void requireDimensions(int indices) {
        if (indices != strides.length) {
            throw new MpiException(ErrorClass.DIMS, "a cell has " + strides.length + " indices, not " + indices);
        }
    }

    /** What one index adds to an offset. */
    int distance(int dimension, int index) {
        if (index < stored.start(dimension) || index >= stored.end(dimension)) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "index %d of dimension %d is not on this rank, which has %s".formatted(index, dimension, stored));
        }
        return (index - stored.start(dimension)) * strides[dimension];
    }

    /** The cells of a box within this one, with the last index varying fastest. */
    Buffer<A> view(Box box) {
        Datatype<A> cells = type.datatype();
        if (box.isEmpty()) {
            return Buffer.of(data, 0, 0, cells);
        }
        long elementBytes = cells.size() / type.elements();
        int offset = 0;
        for (int d = strides.length - 1; d >= 0; d--) {
            long strideBytes = strides[d] * elementBytes;
            cells = strideBytes == cells.size() && strideBytes == cells.extent()
                    ? cells.contiguous(box.length(d))
                    : cells.hvector(box.length(d), 1, strideBytes);
            offset += distance(d, box.start(d));
        }
        return Buffer.of(data, offset, 1, cells);
    }
}
