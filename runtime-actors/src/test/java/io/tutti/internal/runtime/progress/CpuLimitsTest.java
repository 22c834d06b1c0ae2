package io.tutti.internal.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuLimitsTest {
    private static final double NO_QUOTA = Double.POSITIVE_INFINITY;

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 1 2 3                 | OWN
            0-3 0-3 0-3 0-3         | OWN
            0-2 0-2 0-2             | OWN
            0,4 0,4 1,5 1,5 1,5     | OWN
            0 1 1 1                 | OWN
            0 0 1                   | SHARED
            0-1 0-1 0-1             | SHARED
            0 0-1                   | SHARED
            """)
    void theFirstRanksShareFollowsFromAllMasks(String masks, CoreShare share) {
        List<CpuLimits> ranks = Stream.of(masks.split(" "))
                .map(mask -> new CpuLimits("k", mask, "-", NO_QUOTA))
                .toList();

        assertThat(ranks.get(0).shareAmong(ranks)).isEqualTo(share);
    }

    @Test
    void otherMachinesAndOtherCgroupsDoNotCount() {
        CpuLimits own = new CpuLimits("k", "0-7", "a", 1.5);

        assertThat(own.shareAmong(List.of(own, new CpuLimits("far", "0-7", "a", 1.5))))
                .isEqualTo(CoreShare.OWN);
        assertThat(own.shareAmong(List.of(own, new CpuLimits("k", "0-7", "b", 1.5))))
                .isEqualTo(CoreShare.OWN);
        assertThat(own.shareAmong(List.of(own, own))).isEqualTo(CoreShare.THROTTLED);
    }

    @Test
    void theTightestQuotaAboveTheRankCounts() throws IOException {
        write("cgroup/cpu.max", "800000 100000");
        write("cgroup/job/cpu.max", "250000 100000");
        write("cgroup/job/task/cpu.max", "max 100000");

        CpuLimits limits = read("0::/job/task");

        assertThat(limits.affinity()).isEqualTo("0-3,8");
        assertThat(limits.quota()).isEqualTo(2.5);
        assertThat(limits).isEqualTo(read("0::/job")).isEqualTo(CpuLimits.parse(limits.word()));
    }

    /** A container of version 1 has its own group mounted at the root, and not at the path that it is told. */
    @Test
    void readsCgroupsOfVersion1() throws IOException {
        write("cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
        write("cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");

        assertThat(read("5:cpuset:/\n4:cpu,cpuacct:/docker/abc").quota()).isEqualTo(0.5);
        assertThat(read("5:cpuset:/").quota()).isEqualTo(NO_QUOTA);
    }

    @Test
    void aRankAloneOnThisMachineSharesNoCore() {
        CpuLimits own = CpuLimits.ofCaller("here");

        assertThat(own.shareAmong(List.of(own))).isNotEqualTo(CoreShare.SHARED);
    }

    private CpuLimits read(String cgroups) throws IOException {
        write("proc/thread-self/status", "Cpus_allowed:\t10f\nCpus_allowed_list:\t0-3,8\nMems_allowed:\t1");
        write("proc/sys/kernel/random/boot_id", "k");
        write("proc/self/cgroup", cgroups);
        return CpuLimits.read(root.resolve("proc"), root.resolve("cgroup"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
