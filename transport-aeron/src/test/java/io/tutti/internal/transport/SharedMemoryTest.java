package io.tutti.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedMemoryTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path root;

    @Test
    void reservingKeepsWhatAFileHolds() throws IOException {
        Path file = Files.write(root.resolve("file"), new byte[] {1, 2, 3});

        new SharedMemory(root).reserve(file, 1, 100_000);

        assertThat(Files.readAllBytes(file)).isEqualTo(Arrays.copyOf(new byte[] {1, 2, 3}, 100_000));
    }

    @ParameterizedTest
    @CsvSource({
        "0::/job/task, job, memory.max, memory.current, ''",
        "4:memory:/job/task, memory/job, memory.limit_in_bytes, memory.usage_in_bytes, total_"
    })
    void aCgroupsLimitCountsButItsCachedFilesDoNot(String line, String group, String limit, String usage, String prefix)
            throws IOException {
        write("proc/self/cgroup", line);
        write("cgroup/" + group + "/" + limit, 100 * MIB);
        write("cgroup/" + group + "/" + usage, 90 * MIB);
        write(
                "cgroup/" + group + "/memory.stat",
                "shmem 7\n%sactive_file %d\n%1$sinactive_file %2$d".formatted(prefix, 8 * MIB));
        SharedMemory memory = new SharedMemory(root, MemoryLimit.read(root.resolve("proc"), root.resolve("cgroup")));

        memory.require(10 * MIB);
        assertThatThrownBy(() -> memory.require(11 * MIB))
                .isInstanceOf(SharedMemoryException.class)
                .hasMessageContaining("the cgroup's memory limit leaves " + 10 * MIB);
    }

    private void write(String name, Object text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
