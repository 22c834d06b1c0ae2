package io.tutti.internal.launcher.hosts;

import io.tutti.internal.runtime.progress.CpuLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * A hardware thread, as Linux numbers them.
 *
 * @param core the number of the first processor of its core
 */
public record Processor(int number, int core, int socket, int numaNode) {
    /** Those that this process may use. */
    public static List<Processor> allowed() throws IOException {
        return read(CpuLimits.ofCaller("").cores(), Path.of("/sys/devices/system/cpu"));
    }

    static List<Processor> read(BitSet numbers, Path cpus) throws IOException {
        List<Processor> processors = new ArrayList<>();
        for (int number : numbers.stream().toArray()) {
            Path cpu = cpus.resolve("cpu" + number);
            try (Stream<Path> entries = Files.list(cpu)) {
                int numaNode = entries.map(entry -> entry.getFileName().toString())
                        .filter(name -> name.matches("node\\d+"))
                        .mapToInt(name -> Integer.parseInt(name.substring("node".length())))
                        .findAny()
                        .orElse(0);
                processors.add(new Processor(
                        number,
                        firstNumberIn(cpu.resolve("topology/thread_siblings_list")),
                        firstNumberIn(cpu.resolve("topology/physical_package_id")),
                        numaNode));
            }
        }
        return processors;
    }

    private static int firstNumberIn(Path file) throws IOException {
        return Integer.parseInt(Files.readString(file).strip().replaceFirst("(?<=\\d)[,-].*", ""));
    }

    int partAt(Binding.Level level) {
        return switch (level) {
            case NONE -> 0;
            case CORE -> core;
            case SOCKET -> socket;
            case NUMA -> numaNode;
        };
    }
}
