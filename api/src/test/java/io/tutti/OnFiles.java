package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that share a job of three ranks on two nodes, and have a file each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnFiles {
    static final int RANKS = 3;

    interface Body {
        void run(Communicator world, ParallelFile file) throws Exception;
    }

    Ranks ranks;
    Path path;

    @BeforeAll
    void start() {
        ranks = Ranks.onNodes(0, 0, 1);
    }

    @BeforeEach
    void name(@TempDir Path directory) {
        path = directory.resolve("data");
    }

    @AfterAll
    void stop() {
        ranks.close();
    }

    void onFile(Body body) {
        onFile(Info.EMPTY, body);
    }

    void onFile(Info hints, Body body) {
        ranks.run(mpi -> {
            try (ParallelFile file = mpi.world().files().open(path, hints, FileMode.CREATE, FileMode.READ_WRITE)) {
                body.run(mpi.world(), file);
            }
        });
    }

    /** Every third value, from the rank's own on. */
    static FileView interleaved(int rank, Datatype<?> type) {
        return new FileView(rank * type.size(), type, type.resized(0, RANKS * type.size()));
    }

    long[] storedLongs() throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.nativeOrder());
        long[] values = new long[bytes.capacity() / Long.BYTES];
        bytes.asLongBuffer().get(values);
        return values;
    }

    static void fails(ErrorClass expected, String text, Runnable call) {
        assertThatThrownBy(call::run)
                .hasMessageContaining(text)
                .isInstanceOfSatisfying(
                        MpiException.class,
                        e -> assertThat(e.errorClass()).as(e.getMessage()).isEqualTo(expected));
    }
}
