package io.tutti.internal.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class IdlePolicyTest {
    private static final long SLICE_NS = 4_000_000;
    private static final long QUICK_NS = 2_000;

    private final IdlePolicy policy = new IdlePolicy(CoreShare.OWN, 0);

    @Test
    void theShareOfACoreRulesOutSpinsOrYields() {
        assertThat(policy.spin() && policy.mayYield(0, 0)).isTrue();
        assertThat(new IdlePolicy(CoreShare.SHARED, 0).spin()).isFalse();
        assertThat(new IdlePolicy(CoreShare.THROTTLED, 0).mayYield(0, 0)).isFalse();
    }

    @Test
    void aLongWaitStopsYielding() {
        assertThat(policy.mayYield(0, IdlePolicy.YIELD_NS)).isFalse();
    }

    @Test
    void onlyTheFirstWaitAfterASilenceBlocksAtOnce() {
        long secondNs = 1_000_000_000;
        assertThat(policy.mayYield(secondNs, 0)).isFalse();
        assertThat(policy.mayYield(secondNs + QUICK_NS, QUICK_NS)).isFalse();
        assertThat(policy.mayYield(secondNs + IdlePolicy.YIELD_NS, 0)).isTrue();
    }

    @Test
    void spinsInVainGrowRareUntilOneIsAnswered() {
        int spins = 0;
        for (int wait = 0; wait < 10_000; wait++) {
            spins += waitInVain() ? 1 : 0;
        }
        assertThat(spins).isBetween(10, 100);

        for (int wait = 0; !policy.spin(); wait++) {
            assertThat(wait).isLessThan(1000);
            policy.onProgress();
        }
        policy.onProgress();
        assertThat(List.of(waitInVain(), waitInVain())).containsOnly(true);
    }

    /** Returns whether it spun. */
    private boolean waitInVain() {
        boolean hasSpun = false;
        while (policy.spin()) {
            hasSpun = true;
        }
        policy.onProgress();
        return hasSpun;
    }

    @Test
    void besideABusyThreadYieldsLoseLittleOfTheTime() {
        long nowNs = 0;
        long lostNs = 0;
        for (; nowNs < 10_000_000_000L; nowNs += 50_000) {
            if (policy.mayYield(nowNs, 0)) {
                policy.onYielded(nowNs, nowNs + SLICE_NS);
                nowNs += SLICE_NS;
                lostNs += SLICE_NS;
            }
        }

        assertThat((double) lostNs / nowNs).isBetween(0.001, 0.03);
    }

    @Test
    void aRareSlowYieldSuspendsNothing() {
        long nowNs = 0;
        for (int yields = 1; yields < 10_000; yields++) {
            assertThat(policy.mayYield(nowNs, 0)).isTrue();
            long endNs = nowNs + (yields % 500 == 0 ? SLICE_NS : QUICK_NS);
            policy.onYielded(nowNs, endNs);
            nowNs = endNs;
        }
    }
}
