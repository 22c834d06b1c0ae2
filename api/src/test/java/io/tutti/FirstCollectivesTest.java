package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.op.IntOp;
import io.tutti.op.LongOp;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirstCollectivesTest {

    @ParameterizedTest
    @ValueSource(strings = {"0", "0 0 0", "0 1 0 1 2"})
    void barrierBroadcastAndReductionsAreRightOnAnyLayout(String nodes) {
        AtomicInteger arrived = new AtomicInteger();
        try (Ranks ranks = Ranks.onNodes(
                Stream.of(nodes.split(" ")).mapToInt(Integer::parseInt).toArray())) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                int size = world.size();
                arrived.incrementAndGet();
                world.barrier();
                assertThat(arrived).hasValue(size);
                assertThat(world.allreduce(world.rank(), IntOp.MAX)).isEqualTo(size - 1);
                for (int count : new int[] {0, 3, 100_000}) {
                    long[] own = LongStream.range(0, count)
                            .map(i -> i + world.rank())
                            .toArray();
                    long[] sums = LongStream.range(0, count)
                            .map(i -> i * size + size * (size - 1L) / 2)
                            .toArray();
                    long[] got = new long[count];
                    world.allreduce(Buffer.of(own), Buffer.of(got), LongOp.SUM);
                    assertThat(Arrays.mismatch(got, sums)).isEqualTo(-1);
                    for (int root = 0; root < size; root++) {
                        got = new long[count];
                        world.reduce(Buffer.of(own), Buffer.of(got), LongOp.SUM, root);
                        world.nonBlocking().broadcast(Buffer.of(got), root).await();
                        assertThat(Arrays.mismatch(got, sums)).isEqualTo(-1);
                    }
                }
            });
        }
    }

    @Test
    void ranksThatDisagreeAreNamedWithBothCalls() {
        try (Ranks ranks = Ranks.over("ring", 2)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                assertThatThrownBy(() -> world.allreduce(1, world.rank() == 0 ? IntOp.SUM : IntOp.MAX))
                        .hasMessageContainingAll(
                                "rank 0 called allreduce(SUM, INT, 4 bytes)",
                                "rank 1 called allreduce(MAX, INT, 4 bytes)");
            });
        }
    }
}
