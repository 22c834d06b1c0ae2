package io.tutti.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.opentest4j.AssertionFailedError;

/** What JUnit reports for the {@link Scenarios}. Each that passes also shows that a failure before it left no trace. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ReportsTest {
    private final Class<?> scenarios;
    Outcomes outcomes;

    ReportsTest(Class<?> scenarios) {
        this.scenarios = scenarios;
    }

    @BeforeAll
    void run() {
        outcomes = Outcomes.of(scenarios);
    }

    /** The process ids that the ranks have printed. */
    List<Long> processes() {
        return outcomes.output().stream()
                .filter(line -> line.matches("\\[\\d] pid \\d+"))
                .map(line -> Long.valueOf(line.split(" ")[2]))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "allHaveTheirOwnInstanceAndOneDirectory",
                "leavesAMessage",
                "leavesAMessageInTheWorldItself",
                "otherShape",
                "parameters",
                "pauses",
                "survivesAKill"
            })
    void passes(String method) {
        outcomes.assertPassed(method);
    }

    @Test
    void aDeadlockCanFailATestBeforeItsTimeIsUp() {
        assertThat(outcomes.failure("isDeadlocked"))
                .hasMessageContaining("deadlock: rank 0 waits for rank 1, which waits for rank 2")
                .hasMessageContaining("for a receive from rank 0 with tag 7");
    }

    @Test
    void anAssertionIsItselfAlthoughTheOthersAreStuck() {
        assertThat(outcomes.failure("asserts")).isInstanceOfSatisfying(AssertionFailedError.class, failure -> {
            assertThat(failure)
                    .hasMessage("rank 2 of 3: the half ==> expected: <0> but was: <1>")
                    .hasNoSuppressedExceptions();
            assertThat(failure.getExpected().getValue()).isEqualTo(0);
            assertThat(failure.getActual().getValue()).isEqualTo(1);
            assertThat(failure.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("asserts"));
        });
    }

    @Test
    void anAssumptionAborts() {
        assertThat(outcomes.thrown("assumes", Status.ABORTED)).hasMessage("rank 1 of 3: Assumption failed: no GPU");
    }

    @Test
    void theCauseIsNamedAndNotTheErrorsThatOvertookIt() {
        assertThat(outcomes.failure("closesWhileItFails"))
                .isInstanceOf(Scenarios.Awkward.class)
                .hasStackTraceContaining("on rank 1 of 3");
    }

    @Test
    void aNullPointerKeepsItsExplanation() {
        assertThat(outcomes.failure("dereferencesNull"))
                .isInstanceOf(NullPointerException.class)
                .hasMessageStartingWith("rank 0 of 3: Cannot invoke \"String.length()\"");
    }

    @Test
    void aTimeOutShowsWhatEachRankWaitsFor() {
        assertThat(outcomes.failure("hangs"))
                .isInstanceOf(TimeoutException.class)
                .message()
                .contains("timed out after 700 milliseconds", "rank 2 has finished")
                .containsPattern("rank 0 .* in receive at .*Scenarios.java:\\d+")
                .contains("from rank 2 with tag 7")
                .containsPattern("rank 1 .*barrier");
        assertThat(outcomes.failure("hangsOutsideTutti"))
                .isInstanceOf(TimeoutException.class)
                .hasStackTraceContaining("the stack of rank 2")
                .hasStackTraceContaining("Scenarios.hangsOutsideTutti");
    }

    @Test
    void eachRankRunsTheLifecycleAndItsOutputIsTagged() {
        assertThat(outcomes.output())
                .contains("[2] after allHaveTheirOwnInstanceAndOneDirectory [made, before on 2, tested]")
                .contains("[0] after asserts [made, before on 0]", "[2] after asserts [made, before on 2]")
                .contains("[2] closed after [made, before on 2, tested]")
                .contains("[1] after survivesAKill [made, before on 1]")
                .noneMatch(line -> line.contains("a ghost") || line.startsWith("[2] after survivesAKill"));
    }
}
