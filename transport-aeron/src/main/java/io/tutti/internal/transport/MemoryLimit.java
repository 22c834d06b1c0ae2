package io.tutti.internal.transport;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A cgroup's limit on memory. Shared memory counts against it, and the kernel kills a process that goes past it. */
record MemoryLimit(Path usage, long bytes) {
    private static final long NONE = 1L << 60;

    /** Those of this process. Where Linux does not tell, there are none. */
    static List<MemoryLimit> read(Path proc, Path cgroups) {
        List<MemoryLimit> limits = new ArrayList<>();
        try {
            for (Path group : Cgroups.of("memory", proc, cgroups)) {
                add(group.resolve("memory.max"), group.resolve("memory.current"), limits);
                add(group.resolve("memory.limit_in_bytes"), group.resolve("memory.usage_in_bytes"), limits);
            }
            return limits;
        } catch (IOException notLinux) {
            return List.of();
        }
    }

    private static void add(Path limit, Path usage, List<MemoryLimit> limits) throws IOException {
        String text = Files.exists(limit) ? Cgroups.text(limit) : "max";
        if (!text.equals("max") && Long.parseLong(text) < NONE) {
            limits.add(new MemoryLimit(usage, Long.parseLong(text)));
        }
    }

    /** What the group could still get. Cached files give way, but are slow to count, so only if that matters. */
    long freeBytes(long wanted) throws IOException {
        long free = bytes - Long.parseLong(Cgroups.text(usage));
        if (free >= wanted) {
            return free;
        }
        Map<String, Long> counts = new HashMap<>();
        for (String line : Cgroups.text(usage.resolveSibling("memory.stat")).split("\n", -1)) {
            // Version 1 repeats each count with the groups below included.
            String[] fields = line.replace("total_", "").split(" ", -1);
            if (fields[0].endsWith("active_file")) {
                counts.put(fields[0], Long.valueOf(fields[1]));
            }
        }
        return free + counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
