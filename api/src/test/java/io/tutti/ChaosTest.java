package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.MpiException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link Chaos} with ranks as threads. The property {@code chaos.runs} sets the number of seeds. */
class ChaosTest {

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("chaos.runs", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void survivorsGetExactResultsAndAgreeOnTheirHistory(int seed) {
        int size = 4 + seed / 6 % 3;
        int kills = (seed + seed / 6 + 1) % 4;
        List<String> outcomes = new CopyOnWriteArrayList<>();
        try (Ranks ranks =
                switch (seed % 6) {
                    case 0 -> Ranks.over("udp", size);
                    case 1 -> Ranks.over("ipc", size);
                    case 2, 3 ->
                        Ranks.onNodes(
                                IntStream.range(0, size).map(rank -> rank % 2).toArray());
                    default -> Ranks.over("ring", size);
                }) {
            ranks.run(mpi -> {
                int self = mpi.world().rank();
                try (mpi) {
                    PerformanceHandle dropped =
                            mpi.tools().session().handle("dropped-packets").start();
                    outcomes.add(new Chaos(mpi, mpi.world(), seed)
                            .run(kills, () -> ranks.kill(self), () -> Ranks.freeze(mpi, Duration.ofMillis(20))));
                    assertThat(dropped.read()).isZero();
                } catch (MpiException e) {
                    assertThat(e).hasMessageContaining("the job has ended: rank " + self + " is lost");
                }
            });
        }
        assertThat(outcomes).hasSize(size - kills).containsOnly(outcomes.get(0));
        assertThat(outcomes.get(0)).startsWith(size - kills + " survivors");
    }
}
