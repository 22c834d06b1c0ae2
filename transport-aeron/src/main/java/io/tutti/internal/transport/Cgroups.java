package io.tutti.internal.transport;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the Linux control groups that limit this process. */
public final class Cgroups {
    public static final Path PROC = Path.of("/proc");
    public static final Path ROOT = Path.of("/sys/fs/cgroup");

    private Cgroups() {}

    /** The directories of its own group for a controller, such as {@code cpu}, and of all groups above that. */
    public static List<Path> of(String controller, Path proc, Path cgroups) throws IOException {
        List<Path> groups = new ArrayList<>();
        for (String line : text(proc.resolve("self/cgroup")).split("\n", -1)) {
            // A line is ID:CONTROLLERS:PATH, with no controllers in version 2.
            String[] fields = line.split(":", 3);
            if (fields.length == 3
                    && (fields[1].isEmpty() || List.of(fields[1].split(",", -1)).contains(controller))) {
                Path root = cgroups.resolve(fields[1]);
                for (Path group = root.resolve("." + fields[2]).normalize();
                        group != null && group.startsWith(root);
                        group = group.getParent()) {
                    groups.add(group);
                }
            }
        }
        return groups;
    }

    public static String text(Path file) throws IOException {
        return Files.readString(file, StandardCharsets.ISO_8859_1).strip();
    }
}
