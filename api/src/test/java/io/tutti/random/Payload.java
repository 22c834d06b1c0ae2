package io.tutti.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import java.util.Arrays;

/** The data of one step. Its values differ between steps, ranks and positions, so none can pass for another. */
record Payload(int tag, int count) {

    long valueAt(int rank, long index) {
        return ((long) tag << 32) + ((long) rank << 24) + index;
    }

    int rankOf(long value) {
        return (int) ((value - valueAt(0, 0)) >> 24);
    }

    long[] of(int rank) {
        long[] values = new long[count];
        Arrays.setAll(values, index -> valueAt(rank, index));
        return values;
    }

    Buffer<long[]> buffer(int rank) {
        return Buffer.of(of(rank));
    }

    void check(long[] values, int rank) {
        assertThat(Arrays.mismatch(values, of(rank)))
                .as("the first wrong index in the data of rank %d", rank)
                .isEqualTo(-1);
    }

    /** Checks the sum of the data of the ranks below {@code size}. */
    void checkSum(long[] values, int size) {
        long[] sum = new long[count];
        Arrays.setAll(sum, index -> size * valueAt(0, index) + ((size * (size - 1L) / 2) << 24));
        assertThat(Arrays.mismatch(values, sum))
                .as("the first wrong index in a sum")
                .isEqualTo(-1);
    }

    @Override
    public String toString() {
        return count + " longs";
    }
}
