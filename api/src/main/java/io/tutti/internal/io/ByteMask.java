package io.tutti.internal.io;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** Which bytes of a stretch have been given a value: one bit each. */
final class ByteMask {
    /** From so many runs on, it pays to repeat the words of one period instead of marking each run. */
    private static final int MANY_RUNS = 8 * Long.SIZE;

    private long[] words = {};
    private int used;

    void clear(int bytes) {
        used = bytes / Long.SIZE + 1;
        words = used > words.length ? new long[used] : words;
        Arrays.fill(words, 0, used, 0);
    }

    void add(int offset, int length, int count, int stride) {
        if (count < MANY_RUNS) {
            for (int run = 0; run < count; run++) {
                set(words, offset + run * stride, length);
            }
            return;
        }
        // 64 runs take exactly `stride` words. The second such period also has what the first spills into it.
        long[] periods = new long[2 * stride + 1];
        for (int run = 0; run < 2 * Long.SIZE; run++) {
            set(periods, offset % Long.SIZE + run * stride, length);
        }
        int whole = count / Long.SIZE;
        for (int period = 0, word = offset / Long.SIZE; period < whole; period++) {
            for (int i = period == 0 ? 0 : stride, end = i + stride; i < end; i++) {
                words[word++] |= periods[i];
            }
        }
        int done = (whole - 1) * Long.SIZE;
        add(offset + done * stride, length, count - done, stride);
    }

    BitSet toBitSet() {
        return BitSet.valueOf(LongBuffer.wrap(words, 0, used));
    }

    private static void set(long[] words, int from, int length) {
        int to = from + length;
        int first = from / Long.SIZE;
        int last = (to - 1) / Long.SIZE;
        if (first == last) {
            words[first] |= (-1L << from) & (-1L >>> -to);
        } else {
            words[first] |= -1L << from;
            Arrays.fill(words, first + 1, last, -1L);
            words[last] |= -1L >>> -to;
        }
    }
}
