package io.tutti.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ByteMaskTest {
    @Test
    void marksExactlyTheRuns() {
        Random random = new Random(1);
        ByteMask marks = new ByteMask();
        for (int trial = 0; trial < 500; trial++) {
            int offset = random.nextInt(200);
            int length = 1 + random.nextInt(trial % 2 == 0 ? 3 : 150);
            int stride = length + random.nextInt(trial % 3 == 0 ? 2 : 40);
            int count = 1 + random.nextInt(1500);
            BitSet expected = new BitSet();
            IntStream.range(0, count)
                    .forEach(run -> expected.set(offset + run * stride, offset + run * stride + length));
            marks.clear(expected.length());
            marks.add(offset, length, count, stride);
            assertThat(marks.toBitSet())
                    .as("%d x %d from %d by %d", count, length, offset, stride)
                    .isEqualTo(expected);
        }
    }
}
