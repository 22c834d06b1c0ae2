package io.tutti.internal.runtime.progress;

import static io.tutti.internal.transport.Cgroups.text;

import io.tutti.internal.transport.Cgroups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;

/**
 * Where and how much a rank may run, as Linux tells it. Ranks compare these to find their {@link CoreShare}.
 *
 * @param kernel the same for all ranks of a machine, also in different containers
 * @param affinity the cores that the rank may use, as a list such as {@code 0-3,8}
 * @param group the cgroup that sets the quota
 * @param quota in cores, or infinity
 */
public record CpuLimits(String kernel, String affinity, String group, double quota) {
    private static final String AFFINITY = "Cpus_allowed_list:";

    /** Where {@code /proc} does not tell, the rank counts as one of its host's, which may all use every core. */
    public static CpuLimits ofCaller(String host) {
        try {
            return read(Cgroups.PROC, Cgroups.ROOT);
        } catch (IOException | NumberFormatException e) {
            String cores = "0-" + (Runtime.getRuntime().availableProcessors() - 1);
            return new CpuLimits(Integer.toHexString(host.hashCode()), cores, "-", Double.POSITIVE_INFINITY);
        }
    }

    static CpuLimits read(Path proc, Path cgroups) throws IOException {
        String status = text(proc.resolve("thread-self/status"));
        String affinity = status.substring(status.indexOf(AFFINITY) + AFFINITY.length())
                .strip()
                .split("\n", 2)[0];
        CpuLimits limits =
                new CpuLimits(text(proc.resolve("sys/kernel/random/boot_id")), affinity, "-", Double.POSITIVE_INFINITY);
        for (Path group : Cgroups.of("cpu", proc, cgroups)) {
            limits = limits.within(group);
        }
        return limits;
    }

    private CpuLimits within(Path cgroup) throws IOException {
        double cores = quotaOf(cgroup);
        return cores <= 0 || cores > quota
                ? this
                : new CpuLimits(
                        kernel, affinity, Files.getAttribute(cgroup, "unix:ino").toString(), cores);
    }

    /** Negative if there is none. */
    private static double quotaOf(Path cgroup) throws IOException {
        if (Files.exists(cgroup.resolve("cpu.max"))) {
            String[] fields = text(cgroup.resolve("cpu.max")).split(" ", -1);
            return fields[0].equals("max") ? -1 : Double.parseDouble(fields[0]) / Double.parseDouble(fields[1]);
        }
        Path quota = cgroup.resolve("cpu.cfs_quota_us");
        return Files.exists(quota)
                ? Double.parseDouble(text(quota)) / Double.parseDouble(text(cgroup.resolve("cpu.cfs_period_us")))
                : -1;
    }

    /** The inverse of {@link #word}. */
    public static CpuLimits parse(String word) {
        String[] fields = word.split("/", -1);
        return new CpuLimits(fields[0], fields[1], fields[2], Double.longBitsToDouble(Long.parseLong(fields[3])));
    }

    /** As text without spaces, for the other ranks. */
    public String word() {
        return kernel + "/" + affinity + "/" + group + "/" + Double.doubleToLongBits(quota);
    }

    /** This rank's share, given the limits of all ranks of the job. Each is taken to spread evenly over its cores. */
    public CoreShare shareAmong(List<CpuLimits> ranks) {
        BitSet own = cores();
        double load = 0;
        int inGroup = 0;
        for (CpuLimits other : ranks) {
            if (other.kernel.equals(kernel)) {
                BitSet cores = other.cores();
                int allowed = cores.cardinality();
                cores.and(own);
                load += (double) cores.cardinality() / allowed;
                inGroup += other.group.equals(group) ? 1 : 0;
            }
        }
        if (load > own.cardinality() + 1e-6) {
            return CoreShare.SHARED;
        }
        return quota < inGroup ? CoreShare.THROTTLED : CoreShare.OWN;
    }

    /** The processors of the affinity mask. */
    public BitSet cores() {
        BitSet cores = new BitSet();
        for (String range : affinity.split(",", -1)) {
            String[] ends = range.split("-", -1);
            cores.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return cores;
    }
}
