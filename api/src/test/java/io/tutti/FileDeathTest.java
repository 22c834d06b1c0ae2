package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rank dies in the middle of a collective access, where some of the others wait for it and some for each other. */
class FileDeathTest {
    private static final int COUNT = 60_000;
    private static final Info HINTS = Info.of("cb_nodes", "2").with("cb_buffer_size", "262144");

    @TempDir
    Path directory;

    @Test
    void everySurvivorsCallNamesTheRankAndTheyGoOnWithAnotherFile() {
        try (Ranks job = Ranks.onNodes(0, 0, 0, 1, 1)) {
            job.run(mpi -> {
                Communicator ranks = mpi.world();
                int self = ranks.rank();
                // Rank 0 is an aggregator, and has the shared pointer.
                for (int victim : new int[] {1, 4, 0}) {
                    ParallelFile file = open(ranks, self == victim ? () -> job.kill(victim) : () -> {});
                    Buffer<long[]> data = Buffer.of(new long[COUNT]);
                    Runnable call = victim == 4 ? () -> file.readAll(data) : () -> file.writeAll(data);

                    // Rank 1 is gone by the time that rank 4 dies.
                    String name = victim == 4 && self != victim ? "rank 3 (rank 4 of the job)" : "rank " + victim;
                    assertThatThrownBy(call::run)
                            .hasMessageContaining(name + " is lost")
                            .isInstanceOfSatisfying(
                                    MpiException.class,
                                    e -> assertThat(e.errorClass())
                                            .isEqualTo(
                                                    self == victim ? ErrorClass.PROC_ABORTED : ErrorClass.PROC_FAILED));
                    if (self == victim) {
                        return;
                    }
                    // Before the close, which would release whoever still waits in the call.
                    ranks = ranks.recovery().shrink();
                    file.close();
                }
                try (ParallelFile file = open(ranks, () -> {})) {
                    file.writeAll(Buffer.of(new long[COUNT]));
                    assertThat(file.size()).isEqualTo(2L * COUNT * Long.BYTES);
                }
            });
        }
    }

    private ParallelFile open(Communicator ranks, Runnable inSecondRound) {
        Path path = directory.resolve("of-" + ranks.size());
        ParallelFile file = ranks.files().open(path, HINTS, FileMode.CREATE, FileMode.READ_WRITE);
        file.setSize((long) ranks.size() * COUNT * Long.BYTES);
        Datatype<long[]> type = Datatype.LONG;
        file.setView(new FileView(
                ranks.rank() * type.size(),
                type,
                type.resized(0, ranks.size() * type.size()),
                new Trap(inSecondRound)));
        return file;
    }

    /** A representation is the program's only code that runs within a call. */
    private record Trap(Runnable spring, AtomicInteger conversions) implements DataRepresentation {
        Trap(Runnable spring) {
            this(spring, new AtomicInteger());
        }

        @Override
        public String name() {
            return "trap";
        }

        @Override
        public int bytesOf(Datatype<?> element) {
            return Long.BYTES;
        }

        @Override
        public void write(Datatype<?> element, ByteBuffer from, ByteBuffer to) {
            to.put(from);
            if (conversions.incrementAndGet() == 2) {
                spring.run();
            }
        }

        @Override
        public void read(Datatype<?> element, ByteBuffer from, ByteBuffer to) {
            write(element, from, to);
        }
    }
}
