package io.tutti.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ThreadsTest extends ReportsTest {
    ThreadsTest() {
        super(Scenarios.OnThreads.class);
    }

    @Test
    void theClassIsSetUpOnceInThisProcess() {
        assertThat(outcomes.output())
                .filteredOn(line -> line.contains(" all") && !line.contains("allHave"))
                .containsExactly("before all, directory true", "after all");
        assertThat(processes()).hasSize(3).containsOnly(ProcessHandle.current().pid());
    }
}
