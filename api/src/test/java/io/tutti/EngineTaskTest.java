package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.op.IntOp;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What an engine hears from tasks that use {@link Mpi#runTask}. */
class EngineTaskTest {
    private static final int SIZE = 3;

    private record Report(int rank, RuntimeException failure) {}

    @Test
    void theResultIsPassedOn() {
        Embedded.Engine engine = new Embedded.Engine(2);
        assertThat(Embedded.onEach(2, rank -> {
                    try (Mpi mpi = Mpi.joining(rank, 2).join(engine)) {
                        return mpi.runTask(() -> mpi.world().allreduce(rank + 1, IntOp.SUM));
                    }
                }))
                .containsExactly(3, 3);
    }

    @Test
    void theRankThatThrowsIsHeardFirstAndTheOthersQuoteIt() throws Exception {
        RuntimeException own = new IllegalStateException("no convergence");
        List<Report> reports = reportsOf(world -> {
            if (world.rank() == 1) {
                throw own;
            }
            world.barrier();
        });

        assertThat(reports.get(0)).isEqualTo(new Report(1, own));
        assertThat(reports.subList(1, SIZE))
                .allSatisfy(report -> assertThat(report.failure()).hasMessageContainingAll("rank 1", own.toString()));
    }

    @Test
    void soIsTheRankWhoseOwnCallFails() throws Exception {
        List<Report> reports = reportsOf(world -> {
            if (world.rank() == 1) {
                world.send(Buffer.of(new int[1]), SIZE, 0);
            }
            world.receive(Buffer.of(new int[1]), 1, 0);
        });

        assertThat(reports.get(0).rank()).isEqualTo(1);
        assertThat(reports.get(0).failure()).hasMessageStartingWith("send on rank 1");
    }

    /** Like an engine, it cancels all tasks at the first report. Rank 1 is slow to report. */
    private static List<Report> reportsOf(Consumer<Communicator> work) throws InterruptedException {
        Embedded.Engine engine = new Embedded.Engine(SIZE);
        BlockingQueue<Report> heard = new LinkedBlockingQueue<>();
        Thread[] tasks = new Thread[SIZE];
        for (int i = 0; i < SIZE; i++) {
            int rank = i;
            tasks[i] = new Thread(() -> {
                try (Mpi mpi = Mpi.joining(rank, SIZE).join(engine)) {
                    mpi.runTask(() -> {
                        work.accept(mpi.world());
                        return null;
                    });
                } catch (RuntimeException failure) {
                    LockSupport.parkNanos(rank == 1 ? 200_000_000 : 0);
                    heard.add(new Report(rank, failure));
                }
            });
            tasks[i].start();
        }
        Report first = heard.take();
        List.of(tasks).forEach(Thread::interrupt);
        return List.of(first, heard.take(), heard.take());
    }
}
