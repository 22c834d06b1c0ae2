package io.tutti.internal.api.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.control.LocalJob;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClocksTest {
    private static final long HOUR = TimeUnit.HOURS.toNanos(1);

    @Test
    void nodesAreAlignedAndThoseWithOneClockExactly(@TempDir Path memory) {
        long[] skews = {0, HOUR, HOUR, 0};
        LocalJob job = new LocalJob(List.of(0, 1, 1, 2), memory);
        List<CompletableFuture<Long>> ranks = IntStream.range(0, skews.length)
                .mapToObj(number -> CompletableFuture.supplyAsync(
                        () -> {
                            try (Rank rank = Rank.join(job.bootstrap(number), new Settings(Map.of(), Map.of()))) {
                                return new Clocks(rank, 3, () -> System.nanoTime() + skews[number]).align();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        long[] offsets = ranks.stream().mapToLong(CompletableFuture::join).toArray();
        job.close();

        // The error is at most half of the shortest round trip, which is long only on a machine that is far overloaded.
        assertThat(Duration.ofNanos(offsets[0] - offsets[1] - HOUR).abs()).isLessThan(Duration.ofMillis(50));
        assertThat(offsets[2]).isEqualTo(offsets[1]);
        assertThat(offsets[3]).isEqualTo(offsets[0]);
        assertThat(Duration.ofNanos(System.nanoTime() + offsets[0])
                        .minusMillis(System.currentTimeMillis())
                        .abs())
                .isLessThan(Duration.ofSeconds(5));
    }
}
