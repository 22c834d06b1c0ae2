package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.WindowEpochs.Assertion;
import io.tutti.WindowOperations.Padding;
import io.tutti.WindowOperations.Signal;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.op.DoubleOp;
import io.tutti.op.LongOp;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Transfers, epochs and locks. */
@SuppressWarnings("try")
class WindowTest extends OnWindows {
    @Test
    void fencesCompletePutsAndGetsOfEverySize() {
        onWindows(Datatype.LONG, 40_000, (world, window, next) -> {
            for (int count : new int[] {0, 1, 1020, 1021, 2049, 40_000}) {
                long[] back = new long[count];
                window.fence(Assertion.NO_PRECEDE);
                window.put(longs(LongStream.range(next, next + count).toArray()), next, 0);
                try (Epoch epoch = window.fenced()) {
                    window.get(Buffer.of(back), world.rank(), 0);
                }
                assertThat(back)
                        .isEqualTo(LongStream.range(world.rank(), world.rank() + count)
                                .toArray());
            }
        });
    }

    @Test
    void derivedTypesApplyOnBothSides() {
        int count = 3000;
        onWindows(Datatype.LONG, 3 * count, (world, window, next) -> {
            long[] scattered =
                    LongStream.range(0, count).map(i -> 3 * (count - 1 - i)).toArray();
            TargetBuffer<long[]> backwards = new TargetBuffer<>(next, 1, 1, Datatype.LONG.indexedBlock(1, scattered));
            Datatype<long[]> evens = Datatype.LONG.vector(count, 1, 2);
            long[] source = LongStream.range(0, 2 * count).toArray();
            long[] old = new long[2 * count];
            long[] dense = new long[count];
            try (Epoch epoch = window.lockExclusive(next)) {
                window.put(Buffer.of(source, 0, 1, evens), backwards);
                window.flush(next);
                window.getAccumulate(
                        Buffer.of(source, 1, 1, evens), Buffer.of(old, 0, 1, evens), backwards, LongOp.SUM);
                window.flush(next);
                window.nonBlocking().get(Buffer.of(dense), backwards).await();
                long[] all = read(window, next, 3 * count);
                for (int i = 0; i < count; i++) {
                    int at = (int) scattered[i];
                    long[] seen = {old[2 * i], old[2 * i + 1], dense[i], all[at], all[at + 1], all[at + 2]};
                    assertThat(seen).isEqualTo(new long[] {2L * i, 0, 4L * i + 1, 0, 4L * i + 1, 0});
                }
            }
        });
    }

    @Test
    void longAccumulatesOfAllRanksAddUp() {
        int count = 70_000;
        onWindows(Datatype.DOUBLE, count, (world, window, next) -> {
            double[] sums = new double[count];
            window.fence();
            window.accumulate(
                    Buffer.of(IntStream.range(0, count).asDoubleStream().toArray()), 0, 0, DoubleOp.SUM);
            window.fence();
            window.nonBlocking()
                    .getAccumulate(Buffer.of(new double[0]), Buffer.of(sums), 0, 0, DoubleOp.NO_OP)
                    .await();
            assertThat(sums)
                    .isEqualTo(IntStream.range(0, count)
                            .mapToDouble(i -> RANKS * i)
                            .toArray());
        });
    }

    @Test
    void postAndStartPairOriginsWithTargets() {
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            Group origin = world.group().include((world.rank() + RANKS - 1) % RANKS);
            for (long round = 1; round <= 5; round++) {
                try (Epoch exposure = window.post(origin);
                        Epoch access = window.start(world.group().include(next))) {
                    window.put(longs(round), next, 0);
                    assertFails(ErrorClass.RMA_SYNC, () -> window.put(longs(-1), world.rank(), 0));
                }
                try (Epoch own = window.lockShared(world.rank())) {
                    assertThat(read(window, world.rank(), 1)).containsExactly(round);
                }
            }
            window.post(origin, Assertion.NO_STORE);
            assertThat(window.testOrigins()).isFalse();
            world.barrier();
            window.start(world.group().include(next));
            window.complete();
            while (!window.testOrigins()) {
                Thread.yield();
            }
            assertFails(ErrorClass.RMA_SYNC, window::awaitOrigins);
        });
    }

    @Test
    void anExclusiveLockExcludes() {
        int rounds = 20;
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            for (int i = 0; i < rounds; i++) {
                try (Epoch epoch = window.lockExclusive(0)) {
                    window.put(longs(read(window, 0, 1)[0] + 1), 0, 0);
                }
            }
            window.fence();
            assertThat(read(window, 0, 1)).containsExactly(RANKS * rounds);
        });
    }

    @Test
    void aWaitingWriterIsNotOvertakenByReaders() {
        AtomicReference<Progress> writer = new AtomicReference<>();
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            if (world.rank() == 0) {
                window.lockShared(0);
            } else if (world.rank() == 2) {
                writer.set(world.context.progress());
            }
            world.barrier();
            if (world.rank() == 1) {
                assertThat(window.tryLockExclusive(0)).isEmpty();
                window.tryLockShared(0).orElseThrow().close();
            }
            world.barrier();
            if (world.rank() == 2) {
                try (Epoch epoch = window.lockExclusive(0)) {
                    window.put(longs(7), 0, 0);
                }
            } else if (world.rank() == 1) {
                // Readers are let in until the writer has its ticket.
                for (Optional<Epoch> epoch; (epoch = window.tryLockShared(0)).isPresent(); ) {
                    epoch.get().close();
                }
                // A try also fails while the writer is drawing its ticket, which it has by the time that it waits.
                while (writer.get().inspect(writer.get()::sleepers).isEmpty()) {
                    Thread.sleep(1);
                }
                world.send(longs(), 0, 0);
                try (Epoch epoch = window.lockShared(0)) {
                    assertThat(read(window, 0, 1)).containsExactly(7);
                }
            } else {
                world.receive(longs(), 1, 0);
                window.unlock(0);
            }
        });
    }

    @Test
    void anInterruptedWaiterLeavesTheQueue() {
        onWindows(Datatype.LONG, 1, (world, window, next) -> {
            if (world.rank() == 0) {
                window.lockExclusive(0);
            }
            world.barrier();
            if (world.rank() != 0) {
                Thread.currentThread().interrupt();
                assertFails(ErrorClass.OTHER, () -> window.lockExclusive(0));
                assertThat(Thread.interrupted()).isTrue();
            }
            world.barrier();
            if (world.rank() == 0) {
                window.unlock(0);
            }
            try (Epoch epoch = window.lockExclusive(0)) {
                assertThat(window.longs().increment(0, 0)).isBetween(0L, RANKS - 1L);
            }
        });
    }

    @Test
    void theTargetNeedNotCallAnything() {
        CyclicBarrier outsideTutti = new CyclicBarrier(RANKS);
        onWindows(Datatype.LONG, 5000, (world, window, next) -> {
            if (world.rank() != 0) {
                try (Epoch epoch = window.lockExclusive(0)) {
                    long[] values = read(window, 0, 5000);
                    values[4999]++;
                    window.put(Buffer.of(values), 0, 0);
                }
            }
            outsideTutti.await();
            try (Epoch epoch = window.lockShared(0)) {
                assertThat(window.longs().get(0, 4999)).isEqualTo(RANKS - 1);
            }
        });
    }

    @Test
    void aGetPastTheEndCanPad() {
        onWindows(Datatype.DOUBLE, 3, (world, window, next) -> {
            double[] nan = new double[4];
            double[] zero = {9, 9, 9};
            double[] beyond = {9, 9};
            window.fence();
            window.put(Buffer.of(new double[] {1, 2, 3}), next, 0);
            try (Epoch epoch = window.fenced()) {
                window.get(Buffer.of(nan), next, 1, Padding.NAN);
                window.get(Buffer.of(zero), next, 2, Padding.ZERO);
                window.get(Buffer.of(beyond), next, Long.MAX_VALUE, Padding.ZERO);
                assertFails(ErrorClass.RMA_RANGE, () -> window.get(Buffer.of(nan), next, -1, Padding.ZERO));
            }
            assertThat(nan).containsExactly(2, 3, Double.NaN, Double.NaN);
            assertThat(zero).containsExactly(3, 0, 0);
            assertThat(beyond).containsExactly(0, 0);
        });
    }

    @Test
    void misuseFailsAtTheOriginAndTouchesNothing() {
        onWindows(Datatype.LONG, 4, (world, window, next) -> {
            long[] ones = {1, 1};
            assertFails(ErrorClass.RMA_SYNC, () -> window.put(longs(1), next, 0));
            assertFails(ErrorClass.RMA_SYNC, () -> window.longs().increment(next, 0));
            assertFails(ErrorClass.RMA_SYNC, () -> window.flush(next));
            assertFails(ErrorClass.RMA_SYNC, () -> window.unlock(next));
            assertFails(ErrorClass.RMA_SYNC, window::unlockAll);
            assertFails(ErrorClass.RMA_SYNC, window::complete);
            assertFails(ErrorClass.ASSERT, () -> window.fence(Assertion.NO_CHECK));
            try (Epoch epoch = window.lockShared(next)) {
                assertFails(ErrorClass.RMA_SYNC, () -> window.lockShared(next));
                assertFails(ErrorClass.RMA_SYNC, window::lockAll);
                assertFails(ErrorClass.RMA_SYNC, window::fence);
                assertFails(ErrorClass.RMA_SYNC, window::free);
                assertFails(ErrorClass.RMA_SYNC, () -> window.put(longs(1), world.rank(), 0));
                assertFails(ErrorClass.RANK, () -> window.put(longs(1), RANKS, 0));
                for (long at : new long[] {-1, 3, 5, 1L << 61, Long.MAX_VALUE}) {
                    assertFails(ErrorClass.RMA_RANGE, () -> window.put(longs(ones), next, at));
                    assertFails(ErrorClass.RMA_RANGE, () -> window.get(longs(ones), next, at));
                    assertFails(ErrorClass.RMA_RANGE, () -> window.accumulate(longs(ones), next, at, LongOp.SUM));
                }
                assertFails(ErrorClass.RMA_RANGE, () -> window.longs().increment(next, 4));
                assertFails(ErrorClass.RMA_RANGE, () -> window.putAndSignal(longs(1), next, 0, 4, Signal.SET, 1));
                assertFails(
                        ErrorClass.RMA_RANGE,
                        () -> window.put(longs(ones), new TargetBuffer<>(next, 0, 1, Datatype.LONG.vector(2, 1, 4))));
                assertFails(
                        ErrorClass.TRUNCATE,
                        () -> window.put(longs(ones), new TargetBuffer<>(next, 0, 1, Datatype.LONG)));
                assertFails(ErrorClass.OP, () -> window.accumulate(longs(1), next, 0, LongOp.of(Long::sum)));
                assertFails(ErrorClass.TYPE, () -> window.get(longs(ones), next, 0, Padding.NAN));
                window.nonBlocking().put(longs(1), PointToPoint.PROC_NULL, 0).await();
                assertThat(read(window, next, 4)).containsOnly(0);
                assertThat(ones).containsOnly(1);
            }
        });
    }

    @Test
    void aDynamicWindowReachesOnlyWhatIsAttached() {
        job.run(mpi -> {
            Communicator world = mpi.world();
            int next = (world.rank() + 1) % RANKS;
            long[] memory = new long[2000];
            try (Window<long[]> window = world.windows().createDynamic()) {
                long own = window.attach(Buffer.of(memory));
                long[] addresses = new long[RANKS];
                addresses[world.rank()] = own;
                world.allreduce(Buffer.of(addresses), Buffer.of(addresses), LongOp.SUM);
                long[] tooLong = new long[2001];
                Arrays.fill(tooLong, -1);
                try (Epoch epoch = window.lockAll()) {
                    window.put(longs(5), next, addresses[next] + 8);
                    assertThat(window.longs().add(next, addresses[next] + 8, 2)).isEqualTo(5);
                    window.put(Buffer.of(tooLong), next, addresses[next]);
                    assertFails(ErrorClass.RMA_RANGE, () -> window.flush(next));
                    assertFails(
                            ErrorClass.RMA_RANGE,
                            () -> window.nonBlocking()
                                    .get(Buffer.of(tooLong), next, 0)
                                    .await());
                }
                window.fence();
                assertThat(tooLong).containsOnly(-1);
                assertThat(memory).startsWith(0, 7, 0).containsOnly(0, 7);
                window.detach(own);
                assertFails(ErrorClass.RMA_ATTACH, () -> window.detach(own));
                window.fence();
                window.put(longs(5), next, addresses[next]);
                assertFails(ErrorClass.RMA_RANGE, window::fence);
            }
        });
    }

    @Test
    void aFloodOfPutsArrivesInFull() {
        int count = 4000;
        onWindows(Datatype.LONG, count, (world, window, next) -> {
            window.fence();
            for (int i = 0; i < count; i++) {
                window.put(longs(i), next, i);
            }
            window.fence();
            assertThat(read(window, world.rank(), count))
                    .isEqualTo(LongStream.range(0, count).toArray());
        });
    }
}
