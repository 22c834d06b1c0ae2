package io.tutti.internal.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostsTest {
    private static final List<Host> TWO_AND_ONE = List.of(new Host("a", 2), new Host("b", 1));

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a:2 binding=user:0,1\nb",
                "a slots=2\nb slots=1\n",
                "a\na\nb\n",
                "a\rb\ra",
                "\uFEFF# hosts\r\n\r\n\t A  SLOTS = 2 # two\r\n\u00A0B : 1 \r\n"
            })
    void everyDialectReadsAlikeHoweverItIsSaved(String text) throws IOException {
        assertThat(Mapping.merge(HostFile.read(write(text, "UTF-8")))).isEqualTo(TWO_AND_ONE);
        assertThat(Mapping.merge(HostFile.read(write(text, "UTF-16")))).isEqualTo(TWO_AND_ONE);
    }

    @Test
    void usersLimitsAndAddresses() {
        assertThat(HostFile.list("a user=Ann max-slots=4,Bob@[fd00::1]:3"))
                .containsExactly(new Host("a", "Ann", 4, 4, ""), new Host("fd00::1", "Bob", 3, Host.UNLIMITED, ""));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "b:many | 'many' is not a number",
                "b slots=0 | '0' is not a number",
                "b c | 'c' is none of",
                "-oOption | is not a host name",
                "b;c | is not a host name",
                "b user=-x | is not a user name",
                "b slots=3 max_slots=2 | more than max_slots=2"
            })
    void aBadLineIsReportedWithItsNumber(String line, String message) {
        assertThatThrownBy(() -> HostFile.read(write("a\n\n" + line, "UTF-8")))
                .hasMessageContainingAll("hosts, line 3: ", message);
    }

    @Test
    void aFileWithoutHostsIsRefused() {
        assertThatThrownBy(() -> HostFile.read(write("# none", "UTF-8"))).hasMessageEndingWith("names no host");
        assertThatThrownBy(() -> HostFile.read(directory.resolve("absent"))).hasMessageContaining("absent");
    }

    @Test
    void ranksAreDealtBySlotOrByNodeAndStartOver() {
        assertThat(Mapping.SLOT.deal(5, TWO_AND_ONE)).map(Host::name).containsExactly("a", "a", "b", "a", "a");
        assertThat(Mapping.NODE.deal(5, TWO_AND_ONE)).map(Host::name).containsExactly("a", "b", "a", "a", "b");
        assertThat(Mapping.SLOT.deal(3, HostFile.list("a max_slots=1,b")))
                .map(Host::name)
                .containsExactly("a", "b", "b");
        assertThatThrownBy(() -> Mapping.SLOT.deal(3, HostFile.list("a max_slots=2")))
                .hasMessageContaining("the 2 that max_slots allows");
    }

    @Test
    void schedulersNameTheirHosts() throws IOException {
        assertThat(Allocation.hosts(Map.of())).isEmpty();
        assertThat(Allocation.hosts(
                        Map.of("SLURM_JOB_NODELIST", "n[09-10,7],r[1-2]x[3]", "SLURM_TASKS_PER_NODE", "2(x4),1")))
                .map(host -> host.name() + ":" + host.slots())
                .containsExactly("n09:2", "n10:2", "n7:2", "r1x3:2", "r2x3:1");
        assertThat(Allocation.hosts(Map.of("SLURM_JOB_NODELIST", "a,b", "SLURM_STEP_NODELIST", "b")))
                .containsExactly(new Host("b", 1));
        assertThat(Mapping.merge(Allocation.hosts(
                        Map.of("PBS_NODEFILE", write("a\na\nb\n", "UTF-8").toString()))))
                .isEqualTo(TWO_AND_ONE);
        assertThatThrownBy(() -> Allocation.hosts(Map.of("SLURM_JOB_NODELIST", "n[1-999999999]")))
                .hasMessageContaining("more than 100000 hosts");
        assertThatThrownBy(() -> Allocation.hosts(Map.of("SLURM_JOB_NODELIST", "n[5-3]")))
                .hasMessageContaining("'5-3' is not a range");
    }

    @Test
    void theShellOfSallocHasTheWholeAllocation() {
        assertThat(Allocation.hosts(Map.of(
                        "SLURM_STEP_ID", "4294967290",
                        "SLURM_STEP_NODELIST", "a",
                        "SLURM_JOB_NODELIST", "a,b",
                        "SLURM_TASKS_PER_NODE", "2,1")))
                .isEqualTo(TWO_AND_ONE);
    }

    @Test
    void aHeterogeneousJobHasTheHostsOfAllItsComponents() {
        assertThat(Allocation.hosts(Map.of(
                        "SLURM_JOB_NODELIST", "a",
                        "SLURM_JOB_NODELIST_HET_GROUP_0", "a",
                        "SLURM_TASKS_PER_NODE_HET_GROUP_0", "2",
                        "SLURM_JOB_NODELIST_HET_GROUP_1", "b",
                        "SLURM_TASKS_PER_NODE_HET_GROUP_1", "1")))
                .isEqualTo(TWO_AND_ONE);
    }

    @Test
    void aHostKeepsItsInterfaceWhenItIsRepeated() {
        assertThat(Mapping.merge(HostFile.list("a,a:2 ifhn=a-ib")))
                .containsExactly(new Host("a", "", 3, Host.UNLIMITED, "a-ib"));
    }

    private Path write(String text, String charset) throws IOException {
        return Files.writeString(directory.resolve("hosts"), text, Charset.forName(charset));
    }
}
