package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationTest {

    @ParameterizedTest
    @ValueSource(ints = {8, 100_000})
    void blockingSendsAndReceivesAllocateNothingOnceWarm(int length) {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 500;
        try (Ranks ranks = Ranks.over("ring", 2)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                Buffer<byte[]> message = Buffer.of(new byte[length]);
                Buffer<byte[]> answer = Buffer.of(new byte[length]);
                int other = 1 - world.rank();
                long least = Long.MAX_VALUE;
                // The first use of a rare path loads classes, so the best of a few batches is the steady state.
                for (int batch = 0; batch < 5; batch++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int turn = world.rank(); turn < 2 * rounds + world.rank(); turn++) {
                        if (turn % 2 == 0) {
                            world.send(message, other, 0);
                        } else {
                            world.receive(message, other, 0);
                        }
                    }
                    for (int turn = 0; turn < rounds / 10; turn++) {
                        world.sendReceive(message, other, 0, answer, other, 0);
                    }
                    least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
                }
                assertThat(least).isZero();
            });
        }
    }
}
