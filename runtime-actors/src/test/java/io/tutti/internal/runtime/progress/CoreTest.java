package io.tutti.internal.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CoreTest {
    private final Core core = new Core(false);

    @Test
    void yieldsAloneNeverMakeACoreShared() {
        assertThat(napsAmong(1000)).isZero();
        assertThat(core.isShared()).isFalse();
    }

    @Test
    void aGuessLapsesAfterOneChanceToMove() {
        core.onAnsweredByFirstYield();
        assertThat(core.isShared()).isTrue();

        assertThat(napsAmong(Core.RESTS_PER_GUESS)).isOne();
        assertThat(core.isShared()).isFalse();
    }

    private long napsAmong(int rests) {
        return IntStream.range(0, rests).filter(rest -> !core.takeYield()).count();
    }
}
