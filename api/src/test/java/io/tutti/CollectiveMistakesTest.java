package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.control.LocalJob;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.op.DoubleOp;
import io.tutti.op.IntOp;
import java.lang.management.ManagementFactory;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectiveMistakesTest {
    private static final int SMALLEST_OBJECT_BYTES = 16;

    private static Ranks plain;
    private static Ranks checking;

    @BeforeAll
    static void start() {
        plain = Ranks.over("ring", 2);
        checking = new Ranks(Map.of("TUTTI_CHECK_COLLECTIVES", "true"), 0, 0);
    }

    @AfterAll
    static void stop() {
        plain.close();
        checking.close();
    }

    private static Buffer<int[]> ints(int count) {
        return Buffer.of(new int[count]);
    }

    /** Both ranks must hear of it, in the call or in a barrier after it. */
    private static void assertNamed(Ranks ranks, BiConsumer<Communicator, Integer> mistake, String... words) {
        ranks.run(mpi -> {
            try (Communicator world = mpi.world().duplicate()) {
                assertThatThrownBy(() -> {
                            mistake.accept(world, world.rank());
                            for (int i = 0; ranks == plain && i < 2; i++) {
                                world.barrier();
                            }
                        })
                        .isInstanceOfSatisfying(
                                MpiException.class,
                                e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.NOT_SAME))
                        .hasMessageContainingAll(words);
            }
        });
    }

    @Test
    void ranksThatDisagreeAreNamedWithBothCalls() {
        for (Ranks ranks : List.of(plain, checking)) {
            assertNamed(
                    ranks,
                    (world, me) -> world.allreduce(1, me == 0 ? IntOp.SUM : IntOp.MAX),
                    "rank 0 called allreduce(SUM, INT, 4 bytes)",
                    "rank 1 called allreduce(MAX, INT, 4 bytes)");
            assertNamed(
                    ranks,
                    (world, me) -> world.broadcast(ints(2 + me), 0),
                    "rank 0 called bcast(INT, 8 bytes, root 0)",
                    "rank 1 called bcast(INT, 12 bytes, root 0)");
            assertNamed(
                    ranks,
                    (world, me) -> world.broadcast(me == 0 ? ints(2) : Buffer.of(new double[1]), 0),
                    "bcast(INT, 8",
                    "bcast(DOUBLE, 8");
            assertNamed(
                    ranks,
                    (world, me) -> world.broadcast(1, me),
                    "rank 0 called bcast(INT, 4 bytes, root 0)",
                    "rank 1 called bcast(INT, 4 bytes, root 1)");
            assertNamed(ranks, (world, me) -> world.broadcast(ints(1 << 20), me), "root 0)", "root 1)");
            assertNamed(
                    ranks,
                    (world, me) -> world.allgatherv(ints(1), Blocks.of(ints(3), new int[] {1 + me, 2 - me})),
                    "allgatherv(INT, counts with checksum");
            assertNamed(
                    ranks,
                    (world, me) -> world.gatherv(ints(2 * me), Blocks.of(ints(1), new int[] {0, 1}), 0),
                    "gatherv",
                    "4 bytes",
                    "8");
            assertNamed(
                    ranks,
                    (world, me) -> {
                        if (me == 0) {
                            world.barrier();
                        } else {
                            world.allgather(1);
                        }
                    },
                    "rank 0 called barrier()",
                    "rank 1 called allgather(INT, 4 bytes)");
        }
    }

    @Test
    void theCheckingModeCatchesCallsInWhichNothingIsSent() {
        assertNamed(
                checking,
                (world, me) -> world.broadcast(1, 1 - me),
                "rank 0 called bcast(INT, 4 bytes, root 1)",
                "rank 1 called bcast(INT, 4 bytes, root 0)");
        assertNamed(
                checking,
                (world, me) -> world.gatherv(ints(0), Blocks.of(ints(1), new int[] {0, 1}), 0),
                "gatherv(INT, 4 bytes, root 0)",
                "gatherv(0 bytes, root 0)");
    }

    @Test
    void bytesMatchAnyType() {
        plain.run(mpi -> {
            byte[] got = new byte[4];
            mpi.world().broadcast(mpi.world().rank() == 0 ? Buffer.of(new int[] {-1}) : Buffer.of(got), 0);
            assertThat(got).containsOnly(-mpi.world().rank());
        });
    }

    @Test
    void badArgumentsFailBeforeAnythingIsSent() {
        plain.run(mpi -> {
            Communicator world = mpi.world();
            Buffer<int[]> six = ints(6);
            Blocks halves = Blocks.of(six, new int[] {3, 3});
            Communicator loop = mpi.self().cartesian(Grid.of(1).periodicIn(0)).orElseThrow();
            Map<String, Runnable> mistakes = Map.ofEntries(
                    Map.entry("the data to send is null", () -> world.allgather(null, six)),
                    Map.entry(
                            "the place to receive is null",
                            () -> world.nonBlocking().alltoallv(halves, null)),
                    Map.entry("the operator is null", () -> world.allreduce(six, six, null)),
                    Map.entry("the root is 2, but the ranks are 0 to 1", () -> world.broadcast(six, 2)),
                    Map.entry(
                            "overlaps the place to receive",
                            () -> world.scan(six.slice(0, 4), six.slice(2, 4), IntOp.SUM)),
                    Map.entry(
                            "overlaps the place",
                            () -> world.alltoallv(halves, Blocks.of(six, new int[] {3, 3}, new int[] {3, 0}))),
                    Map.entry(
                            "two blocks to receive overlap",
                            () -> world.allgatherv(ints(2), Blocks.of(six, new int[] {2, 2}, new int[] {1, 0}))),
                    Map.entry(
                            "does not divide into 2 equal blocks",
                            () -> world.persistent().alltoall(ints(5), ints(5))),
                    Map.entry("does not match one of 12 bytes", () -> world.allgather(ints(2), six)),
                    Map.entry("has 1 blocks instead of 2", () -> world.allgatherv(six, Blocks.of(List.of(six)))),
                    Map.entry("cannot be received into", () -> world.allgather(Buffer.of(new float[3]), six)),
                    Map.entry("the result has 24 bytes", () -> world.allreduce(six, ints(5), IntOp.SUM)),
                    Map.entry(
                            "the counts [1, 2] do not divide",
                            () -> world.reduceScatter(six, six, new long[] {1, 2}, IntOp.SUM)),
                    Map.entry(
                            "read-only",
                            () -> world.alltoall(
                                    six, Buffer.of(IntBuffer.allocate(6).asReadOnlyBuffer()))),
                    Map.entry("EXACT_SUM does not apply", () -> world.allreduce(six, six, Precision.exactSum())),
                    Map.entry("has no topology", () -> world.neighborAllgather(ints(3), six)),
                    Map.entry("is its own neighbor", () -> loop.neighborAllgather(ints(2), six)));
            if (world.rank() == 0) {
                mistakes.forEach((words, call) -> assertThatThrownBy(call::run)
                        .isInstanceOf(MpiException.class)
                        .hasMessageContaining(words));
            }
            assertThat(world.allreduce(1, IntOp.SUM)).isEqualTo(2);
        });
    }

    @Test
    void ranksWhoseRulesDifferAreRefusedAtTheStart(@TempDir Path directory) {
        LocalJob job = new LocalJob(List.of(0, 0), directory);
        IntFunction<Throwable> joining = rank -> catchThrowable(() -> new Mpi(
                job.bootstrap(rank),
                new Settings(Map.of("MPIR_CVAR_BCAST_INTRA_ALGORITHM", rank == 0 ? "" : "binomial"), Map.of())));
        CompletableFuture<Throwable> second = CompletableFuture.supplyAsync(() -> joining.apply(1));

        assertThat(List.of(joining.apply(0), second.join()))
                .allSatisfy(failure -> assertThat(failure)
                        .hasMessageContainingAll("rank 0 has rules with checksum", "but rank 1 has"));
        job.close();
    }

    @Test
    void blockingCallsAllocateNothing() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 300;
        plain.run(mpi -> {
            Communicator self = mpi.self();
            Buffer<int[]> in = ints(2);
            Buffer<int[]> out = ints(2);
            Function<Runnable, Long> allocated = call -> LongStream.range(0, 3)
                    .map(batch -> {
                        long before = threads.getCurrentThreadAllocatedBytes();
                        for (int i = 0; i < rounds; i++) {
                            call.run();
                        }
                        return (threads.getCurrentThreadAllocatedBytes() - before) / rounds;
                    })
                    .min()
                    .orElseThrow();
            assertThat(List.<Runnable>of(
                            self::barrier,
                            () -> self.allreduce(1.0, DoubleOp.SUM),
                            () -> self.broadcast(in, 0),
                            () -> self.gather(in, out, 0),
                            () -> self.scatter(in, out, 0),
                            () -> self.allgather(in, out),
                            () -> self.alltoall(in, out),
                            () -> self.reduceScatterBlock(in, out, IntOp.SUM)))
                    .map(allocated)
                    .allMatch(bytes -> bytes < SMALLEST_OBJECT_BYTES);
        });
    }
}
