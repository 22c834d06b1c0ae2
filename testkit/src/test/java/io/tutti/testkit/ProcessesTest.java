package io.tutti.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProcessesTest extends ReportsTest {
    ProcessesTest() {
        super(Scenarios.OnProcesses.class);
    }

    @Test
    void threeProcessesServeTheWholeClassAndAreThenGone() {
        assertThat(outcomes.output())
                .filteredOn(line -> line.contains(" all") && !line.contains("allHave"))
                .containsExactlyInAnyOrder(
                        "[0] before all, directory true",
                        "[1] before all, directory true",
                        "[2] before all, directory true",
                        "[0] after all",
                        "[1] after all");
        assertThat(processes())
                .hasSize(3)
                .doesNotHaveDuplicates()
                .allMatch(pid -> ProcessHandle.of(pid).isEmpty());
    }
}
