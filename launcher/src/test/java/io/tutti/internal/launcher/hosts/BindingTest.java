package io.tutti.internal.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.runtime.progress.CpuLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingTest {
    /** Two sockets of two cores, each a NUMA node with two threads. Linux numbers the sockets in turns here. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CORE   | CORE   | 0-7 | [0, 4] [2, 6] [1, 5] [3, 7] [0, 4]
            CORE   | SOCKET | 0-7 | [0, 4] [1, 5] [2, 6] [3, 7] [0, 4]
            SOCKET | SOCKET | 0-3 | [0, 2] [1, 3] [0, 2] [1, 3] [0, 2]
            SOCKET | CORE   | 0-3 | [0, 2] [0, 2] [1, 3] [1, 3] [0, 2]
            NUMA   | NUMA   | 2-6 | [2, 6] [4] [3] [5] [2, 6]
            """)
    void ranksGetTheirPartsOfWhatIsAllowed(
            Binding.Level level, Binding.Level spread, String allowed, String expected, @TempDir Path cpus)
            throws IOException {
        for (int cpu = 0; cpu < 8; cpu++) {
            Path topology = Files.createDirectories(cpus.resolve("cpu" + cpu + "/topology"));
            Files.writeString(topology.resolve("thread_siblings_list"), cpu % 4 + "," + (cpu % 4 + 4) + "\n");
            Files.writeString(topology.resolve("physical_package_id"), cpu % 2 + "\n");
            Files.createDirectory(topology.resolveSibling("node" + cpu % 4));
        }
        List<Processor> machine = Processor.read(new CpuLimits("", allowed, "", 0).cores(), cpus);
        Binding binding = new Binding(level, spread, false);

        assertThat(IntStream.range(0, 5)
                        .mapToObj(rank -> binding.processorsOf(rank, machine).toString()))
                .containsExactly(expected.split("(?<=]) "));
    }
}
