package io.tutti.internal.launcher.hosts;

import io.tutti.internal.launcher.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The hosts that a scheduler has granted to this process. */
public final class Allocation {
    private static final int MAX_HOSTS = 100_000;
    private static final List<String> HOST_FILES =
            List.of("PBS_NODEFILE", "OMPI_MCA_orte_default_hostfile", "HYDRA_HOST_FILE");

    /** The step in which salloc runs its shell. It has one task, whatever the allocation has. */
    private static final String INTERACTIVE_STEP = "4294967290";

    private static final Pattern OUTER_COMMA = Pattern.compile(",(?![^\\[]*])");
    private static final Pattern BRACKETS = Pattern.compile("([^\\[]*)\\[([^]]*)](.*)");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final Pattern TASKS = Pattern.compile("([1-9]\\d{0,5})(?:\\(x(\\d{1,5})\\))?");

    private Allocation() {}

    /** Empty outside an allocation. */
    public static List<Host> hosts(Map<String, String> environment) {
        if (environment.containsKey("SLURM_STEP_NODELIST")
                && !INTERACTIVE_STEP.equals(environment.get("SLURM_STEP_ID"))) {
            return slurm(environment, "SLURM_STEP_NODELIST", "SLURM_STEP_TASKS_PER_NODE");
        }
        if (environment.containsKey("SLURM_JOB_NODELIST_HET_GROUP_0")) {
            return IntStream.iterate(0, group -> group + 1)
                    .mapToObj(group -> "_HET_GROUP_" + group)
                    .takeWhile(group -> environment.containsKey("SLURM_JOB_NODELIST" + group))
                    .flatMap(group ->
                            slurm(environment, "SLURM_JOB_NODELIST" + group, "SLURM_TASKS_PER_NODE" + group).stream())
                    .toList();
        }
        if (environment.containsKey("SLURM_JOB_NODELIST")) {
            return slurm(environment, "SLURM_JOB_NODELIST", "SLURM_TASKS_PER_NODE");
        }
        return HOST_FILES.stream()
                .map(variable -> environment.getOrDefault(variable, ""))
                .filter(file -> !file.isEmpty())
                .findFirst()
                .map(file -> HostFile.read(Path.of(file)))
                .orElse(List.of());
    }

    private static List<Host> slurm(Map<String, String> environment, String nodes, String tasks) {
        String list = environment.getOrDefault(nodes, "");
        String counts = environment.getOrDefault(tasks, "");
        try {
            List<String> names = new ArrayList<>();
            OUTER_COMMA.splitAsStream(list).forEach(pattern -> expand(pattern, names));
            List<Integer> slots = counts.isEmpty() ? Collections.nCopies(names.size(), 1) : slots(counts);
            require(slots.size() == names.size(), "they differ in the number of hosts");
            return IntStream.range(0, names.size())
                    .mapToObj(i -> new Host(names.get(i), slots.get(i)))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new LaunchException(
                    "cannot use %s=%s with %s=%s: %s".formatted(nodes, list, tasks, counts, e.getMessage()));
        }
    }

    /** Adds the names that {@code n[01-03,7]} stands for. */
    private static void expand(String pattern, List<String> names) {
        Matcher parts = BRACKETS.matcher(pattern);
        if (!parts.matches()) {
            require(pattern.matches("\\w[\\w.-]*"), "'" + pattern + "' is not a host name");
            require(names.size() < MAX_HOSTS, "there are more than " + MAX_HOSTS + " hosts");
            names.add(pattern);
            return;
        }
        for (String text : parts.group(2).split(",", -1)) {
            Matcher range = RANGE.matcher(text);
            require(range.matches(), "'" + text + "' is not a range");
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            require(first <= last, "'" + text + "' is not a range");
            for (int number = first; number <= last; number++) {
                String digits = String.valueOf(number);
                String zeros = "0".repeat(Math.max(0, range.group(1).length() - digits.length()));
                expand(parts.group(1) + zeros + digits + parts.group(3), names);
            }
        }
    }

    /** Reads {@code 2(x3),1}. */
    private static List<Integer> slots(String counts) {
        List<Integer> slots = new ArrayList<>();
        for (String text : counts.split(",", -1)) {
            Matcher tasks = TASKS.matcher(text);
            require(tasks.matches() && slots.size() < MAX_HOSTS, "'" + text + "' is not a count of tasks");
            int times = tasks.group(2) == null ? 1 : Integer.parseInt(tasks.group(2));
            slots.addAll(Collections.nCopies(times, Integer.valueOf(tasks.group(1))));
        }
        return slots;
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
