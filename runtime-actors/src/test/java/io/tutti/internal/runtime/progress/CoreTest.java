package io.tutti.internal.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CoreTest {
    private final Core core = new Core(false);

    @Test
    void spinsLongerAfterLosingATimeSlice() {
        long alone = core.spinNs();
        core.onYielded(3_000_000);

        assertThat(core.isShared()).isFalse();
        assertThat(core.spinNs()).isGreaterThan(alone);
    }

    @Test
    void yieldsAtOnceToARankThatSpinsLikeThatOnItsCore() {
        core.onYielded(3_000_000);
        core.onYielded(core.spinNs() + 50_000);

        assertThat(core.isShared()).isTrue();
    }
}
