package io.tutti.internal.rma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.transport.SharedMemory;
import java.nio.MappedByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentTest {

    @Test
    void twoMappingsShareMemoryAndOutliveTheName(@TempDir Path directory) {
        Segment segment = new Segment(directory, 1);
        MappedByteBuffer own = segment.create(100_000, new SharedMemory(directory));
        MappedByteBuffer neighbours = segment.map(100_000);
        segment.unlink();

        own.put(99_999, (byte) 7);

        assertThat(neighbours.get(99_999)).isEqualTo((byte) 7);
        assertThat(directory).isEmptyDirectory();

        own.put(0, (byte) 5);
        segment.close(4096);
        assertThat(new byte[] {neighbours.get(0), neighbours.get(99_999)}).containsExactly(5, 0);
    }

    @Test
    void aDirectoryThatCannotHoldTheFileMeansNoMemory(@TempDir Path directory) {
        assertThatThrownBy(() -> new Segment(directory.resolve("gone"), 1).create(8, new SharedMemory(directory)))
                .hasMessageContaining("cannot allocate 8 bytes")
                .isInstanceOfSatisfying(
                        MpiException.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.NO_MEM));
    }
}
