package io.tutti.internal.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RecentContextsTest {
    private final RecentContexts contexts = new RecentContexts();

    @Test
    void itHoldsALongSeriesAndNothingBetween() {
        LongStream.range(-32_768, 32_768).forEach(number -> contexts.add(4 * number));

        assertThat(LongStream.range(-140_000, 140_000)
                        .filter(contexts::contains)
                        .toArray())
                .isEqualTo(LongStream.range(-32_768, 32_768)
                        .map(number -> 4 * number)
                        .toArray());
    }

    @Test
    void itForgetsOnlyTheOldest() {
        long[] ids = new Random(1).longs(10_000).toArray();
        LongStream.of(ids).forEach(contexts::add);

        assertThat(contexts.contains(ids[0])).isFalse();
        assertThat(LongStream.of(ids).skip(ids.length - 4096).allMatch(contexts::contains))
                .isTrue();
    }
}
