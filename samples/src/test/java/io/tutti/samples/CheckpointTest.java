package io.tutti.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.Mpi;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    private static final Checkpoint.State STATE = new Checkpoint.State(2, 7, 0.5);
    private static final double[] CELLS = {1, 2, 3, 4};
    private static Mpi mpi;

    private Path path;
    private Checkpoint checkpoint;
    private byte[] whole;

    @BeforeAll
    static void start() {
        mpi = Mpi.init();
    }

    @AfterAll
    static void stop() {
        mpi.close();
    }

    @BeforeEach
    void write(@TempDir Path directory) throws IOException {
        path = directory.resolve("state");
        Files.write(directory.resolve("state.tmp"), new byte[1000]); // as a crash leaves it
        checkpoint = new Checkpoint(mpi.world(), path);
        checkpoint.write(STATE, 0, rows(CELLS));
        whole = Files.readAllBytes(path);
    }

    @Test
    void theFormatStaysAsItIs() {
        assertThat(HexFormat.of().formatHex(whole))
                .isEqualTo("547574746948740a0000000100000002000000073fe0000000000000eab723af"
                        + "3ff0000000000000400000000000000040080000000000004010000000000000");
        assertThat(checkpoint.readState()).isEqualTo(STATE);
        assertThat(read()).isEqualTo(CELLS);
    }

    @Test
    void aChangeToAnyByteIsRefused() throws IOException {
        for (int i = 0; i < whole.length; i++) {
            byte[] changed = whole.clone();
            changed[i] ^= 0x10;
            refuses(changed, i < 8 ? "is not a checkpoint" : i < 12 ? "has format version" : "is damaged");
        }
    }

    @Test
    void aFileOfAnotherLengthOrKindIsRefused() throws IOException {
        refuses(Arrays.copyOf(whole, 63), "it has 63 bytes, not 64");
        refuses(Arrays.copyOf(whole, 65), "it has 65 bytes, not 64");
        refuses(Arrays.copyOf(whole, 20), "ends within its header");
        refuses(new byte[0], "is not a checkpoint");
    }

    @Test
    void aFailedWriteLeavesTheOldOne() throws IOException {
        Files.createDirectory(path.resolveSibling("state.tmp"));
        assertThatThrownBy(() -> checkpoint.write(STATE, 0, rows(new double[4])))
                .isInstanceOf(MpiException.class);
        assertThat(read()).isEqualTo(CELLS);
    }

    private void refuses(byte[] content, String reason) throws IOException {
        Files.write(path, content);
        assertThatIllegalArgumentException().isThrownBy(this::read).withMessageContainingAll(path.toString(), reason);
    }

    private double[] read() {
        double[] cells = new double[4];
        checkpoint.readRows(checkpoint.readState(), 0, rows(cells));
        return cells;
    }

    private static Buffer<double[]> rows(double[] cells) {
        return Buffer.of(cells, Datatype.DOUBLE.contiguous(2));
    }
}
