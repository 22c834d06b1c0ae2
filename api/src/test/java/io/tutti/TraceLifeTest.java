package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import io.tutti.internal.control.LocalJob;
import io.tutti.internal.runtime.settings.Settings;
import io.tutti.op.LongOp;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a trace starts and ends, and what it costs. */
@SuppressWarnings("try")
class TraceLifeTest {
    @TempDir
    Path directory;

    private Ranks traced(int count) {
        return new Ranks(Map.of("TUTTI_TRACE", directory.toString()), new int[count]);
    }

    @Test
    void anAbortWritesWhatAllRanksHaveBeforeAnyHasClosed() throws IOException {
        try (Ranks ranks = traced(2)) {
            ranks.run(mpi -> {
                mpi.tracing().enter("work");
                mpi.world().barrier();
            });
            assertThatThrownBy(() -> ranks.run(mpi -> {
                        if (mpi.world().rank() == 1) {
                            mpi.abort(3, "enough");
                        }
                    }))
                    .hasMessageContaining("enough");

            Recorded trace = new Recorded(directory);
            assertThat(trace.of(0, "work")).containsExactly("MPI_Barrier [BEGIN, END op=0]");
            assertThat(trace.of(1, "work")).containsExactly("MPI_Barrier [BEGIN, END op=0]", "MPI_Abort");
        }
    }

    @Test
    void survivorsRecordTheirFailedCallsAndTheirRecovery() throws IOException {
        try (Ranks ranks = traced(2)) {
            ranks.kill(1);
            ranks.run(mpi -> {
                if (mpi.world().rank() == 0) {
                    Request receive = mpi.world().nonBlocking().receive(Buffer.of(new int[1]), 1, 0);
                    assertThatThrownBy(receive::await).isInstanceOf(MpiException.class);
                    mpi.world().recovery().shrink();
                    mpi.close();
                }
            });

            assertThat(new Recorded(directory).of(0, ""))
                    .containsExactly(
                            "MPI_Init",
                            "MPI_Irecv [IRECV_REQUEST]",
                            "MPI_Wait [REQUEST_CANCELLED]",
                            "MPI_Comm_shrink [BEGIN, COMM_CREATE, END op=17]",
                            "MPI_Finalize");
        }
    }

    @Test
    void aDirectoryThatCannotBeMadeIsRefusedAtTheStart() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));
        assertThatThrownBy(() -> new Ranks(Map.of("TUTTI_TRACE", file.toString()), 0))
                .hasMessageContaining("cannot write a trace to " + file);
    }

    @Test
    void allRanksOrNoneAreTraced(@TempDir Path memory) {
        LocalJob job = new LocalJob(List.of(0, 0), memory);
        Settings traced = new Settings(Map.of("TUTTI_TRACE", directory.toString()), Map.of());
        String expected = "rank 1 has the setting trace, but rank 0 has not";
        CompletableFuture<Mpi> other = CompletableFuture.supplyAsync(() -> new Mpi(job.bootstrap(1), traced));
        assertThatThrownBy(() -> new Mpi(job.bootstrap(0), new Settings(Map.of(), Map.of())))
                .hasMessageContaining(expected);
        assertThatThrownBy(other::join).hasMessageContaining(expected);
        job.close();
    }

    @Test
    void withoutATraceTheProgramsOwnCallsDoNothing() {
        try (Ranks ranks = Ranks.over("ring", 1)) {
            ranks.run(mpi -> {
                try (Tracing.Region region = mpi.tracing().enter("step")) {
                    mpi.tracing().metric("cells", "").record(1);
                    mpi.tracing().resume();
                    assertThat(mpi.tracing().isRecording()).isFalse();
                }
                assertThatThrownBy(() -> mpi.tracing().enter(null)).hasMessageContaining("name");
            });
        }
    }

    @Test
    void namesPastTheLimitShareOneRegion() throws IOException {
        try (Ranks ranks = traced(1)) {
            ranks.run(mpi -> IntStream.range(0, 10_050)
                    .forEach(step -> mpi.tracing().enter("step " + step).close()));
        }
        assertThat(new Recorded(directory).definitions.regions())
                .map(region -> region.name())
                .hasSize(10_003)
                .contains("step 9999", "(others)");
    }

    @Test
    void eventsAllocateNothing() {
        assertThat(allocated(traced(1))).isEqualTo(allocated(Ranks.over("ring", 1)));
    }

    /** The least bytes of a few batches, since one may load classes or begin a chunk. Requests are objects anyway. */
    private static long allocated(Ranks job) {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] least = {Long.MAX_VALUE};
        try (job) {
            job.run(mpi -> {
                Communicator world = mpi.world();
                Buffer<long[]> data = Buffer.of(new long[1]);
                Tracing.Metric metric = mpi.tracing().metric("cells", "");
                PersistentRequest send = world.persistent().send(data, 0, 0);
                try (Window<long[]> window = world.windows().allocate(Datatype.LONG, 1);
                        Epoch all = window.lockAll()) {
                    for (int batch = 0; batch < 5; batch++) {
                        long before = threads.getCurrentThreadAllocatedBytes();
                        try (Tracing.Region region = mpi.tracing().enter("step")) {
                            world.send(data, 0, 0);
                            world.receive(data, 0, 0);
                            send.start();
                            world.receive(data, 0, 0);
                            send.await();
                            world.allreduce(data, data, LongOp.SUM);
                            window.put(data, 0, 0);
                            window.flush(0);
                            metric.record(window.longs().increment(0, 0));
                        }
                        least[0] = Math.min(least[0], threads.getCurrentThreadAllocatedBytes() - before);
                    }
                }
            });
        }
        return least[0];
    }
}
