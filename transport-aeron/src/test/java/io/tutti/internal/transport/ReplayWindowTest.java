package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplayWindowTest {
    @Test
    void takesEachRecentNumberOnceAndNoOldOne() {
        ReplayWindow window = new ReplayWindow();
        Set<Long> taken = new HashSet<>();
        Random random = new Random(1);
        long newest = 0;
        for (int i = 0; i < 100_000; i++) {
            long number = Math.max(0, newest + (i % 5000 == 0 ? 1L << 40 : random.nextInt(1600) - 1500));
            if (!window.hasSeen(number)) {
                assertThat(taken.add(number)).isTrue();
                window.add(number);
                newest = Math.max(newest, number);
            } else if (number > newest - 1024) {
                assertThat(taken.contains(number)).isTrue();
            }
        }
    }
}
