package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.op.IntOp;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Numbers at which a leak or a narrow counter would show. */
class ScaleTest {

    private static long liveBytes() {
        System.gc();
        // The usage right after the collection: the current one also counts the buffers that threads have taken since.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    @Test
    void aHundredThousandCommunicatorsLeaveNothingBehind() {
        try (Ranks ranks = Ranks.over("ring", 2)) {
            ranks.run(mpi -> churn(mpi.world(), 1000));
            long before = liveBytes();
            ranks.run(mpi -> churn(mpi.world(), 100_000));
            assertThat(liveBytes() - before).isLessThan(1 << 20);
        }
    }

    private static void churn(Communicator world, int count) {
        for (int i = 0; i < count; i++) {
            try (Communicator duplicate = world.duplicate()) {
                if (i % 100 == 0) {
                    // Nobody receives this, so closing has to drop it.
                    duplicate.send(Buffer.of(new byte[4000]), 1 - world.rank(), 0);
                    assertThat(duplicate.allreduce(i, IntOp.SUM)).isEqualTo(2 * i);
                }
            }
        }
        world.barrier();
    }

    @Test
    void aFastSenderStopsBeforeASlowReceiverHoldsMuch() {
        int count = 10_000;
        Buffer<byte[]> message = Buffer.of(new byte[10_000]);
        try (Ranks ranks = Ranks.over("ring", 2)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 0) {
                    List<Request> sends = Stream.generate(
                                    () -> world.nonBlocking().send(message, 1, 0))
                            .limit(count)
                            .toList();
                    world.barrier();
                    assertThat(sends.stream().filter(Request::isDone).count() * message.bytes())
                            .isBetween(1L, 8L << 20);
                    world.barrier();
                    Request.awaitAll(sends.toArray(Request[]::new));
                } else {
                    world.barrier();
                    world.barrier();
                    Buffer<byte[]> into = Buffer.of(new byte[10_000]);
                    IntStream.range(0, count).forEach(i -> world.receive(into, 0, 0));
                }
            });
        }
    }

    /** Each side uses one row over and over, but for the last, so the message takes little memory. */
    @Test
    void aMessageCanPassTwoGibibytes() {
        try (Ranks ranks = Ranks.over("ring", 2)) {
            ranks.run(mpi -> {
                long[][] rows = new long[16_385][];
                Arrays.fill(rows, new long[16_384]);
                rows[16_384] = new long[] {mpi.world().rank() == 0 ? 42 : 0};
                if (mpi.world().rank() == 0) {
                    mpi.world().send(Buffer.ofRows(rows), 1, 0);
                } else {
                    assertThat(mpi.world().receive(Buffer.ofRows(rows), 0, 0).bytes())
                            .isEqualTo((1L << 31) + 8);
                    assertThat(rows[16_384]).containsExactly(42);
                }
            });
        }
    }
}
