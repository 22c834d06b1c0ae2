package io.tutti.testkit;

import static io.tutti.testkit.MpiTest.Mode.THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tutti.Communicator;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to combine {@link MpiTest} with the rest of JUnit. */
class AnnotationsTest {
    @EnabledIf(Outcomes.IS_WATCHED)
    static class Methods {
        private final String name = "outer";

        @MpiTest(
                ranks = {1, 3},
                mode = THREADS)
        void counts(Communicator world) {
            System.out.println("count " + world.allreduce(1, IntOp.SUM));
        }

        @ParameterizedTest
        @ValueSource(strings = {"a", "b"})
        @MpiTest(
                ranks = {1, 3},
                mode = THREADS)
        void multiplies(String letter, Communicator world) {
            if (world.rank() == 0) {
                System.out.println("product " + letter + world.size());
            }
            assertThat(letter + world.size()).isNotEqualTo("b3");
        }

        @RepeatedTest(1)
        @MpiTest(
                ranks = {1, 2},
                mode = THREADS)
        @Timeout(value = 700, unit = TimeUnit.MILLISECONDS)
        void hangsWithTheSecondCount(Communicator world) {
            if (world.rank() == 1) {
                world.barrier();
            }
        }

        @Test
        void plain() {
            System.out.println("plain " + name);
        }

        @MpiTest(ranks = 0)
        void noRanks() {}

        @MpiTest(transport = "pigeon")
        void noTransport() {}

        @MpiTest(settings = "dedline=2s")
        void noSetting() {}

        @ParameterizedTest
        @MethodSource("unsendables")
        @MpiTest(ranks = 1)
        void unsendable(Object argument) {}

        static Stream<Object> unsendables() {
            return Stream.of(new Object());
        }

        @Nested
        @MpiTest(mode = THREADS, transport = "ipc", settings = "deadline=1s")
        class Inner {
            private final int rank;

            Inner(Communicator world) {
                rank = world.rank();
            }

            @MpiTest(ranks = 3)
            void silenceIsDeath(Communicator world, RankControl ranks) {
                System.out.println(name + " " + rank);
                if (rank == 1) {
                    ranks.pause(1, Duration.ofHours(1));
                }
                assertThatThrownBy(world::barrier).isInstanceOf(MpiException.class);
                assertEquals(2, world.recovery().shrink().size());
            }
        }

        @Nested
        @TestInstance(TestInstance.Lifecycle.PER_CLASS)
        @MpiTest(mode = THREADS)
        class Shared {
            private int calls;

            @BeforeAll
            void first() {
                calls += 10;
            }

            @ParameterizedTest
            @ValueSource(ints = {11, 12})
            void keepsItsInstance(int expected) {
                assertEquals(expected, ++calls);
            }
        }
    }

    private static Outcomes outcomes;

    @BeforeAll
    static void run() {
        outcomes = Outcomes.of(Methods.class);
    }

    @Test
    void eachCountIsATestOfItsOwn() {
        outcomes.assertPassed("counts");
        assertThat(outcomes.events())
                .map(event -> event.getTestDescriptor().getDisplayName())
                .contains("1 rank", "3 ranks");
        assertThat(outcomes.output()).contains("[0] count 1", "[0] count 3", "[2] count 3");
    }

    @Test
    void eachArgumentMeetsEachCount() {
        assertThat(outcomes.output())
                .containsSequence("[0] product a1", "[0] product a3", "[0] product b1", "[0] product b3");
        assertThat(outcomes.failure("multiplies")).hasMessageContainingAll(" of 3: ", "b3");
    }

    @Test
    void aTimeOutHoldsForEachCount() {
        assertThat(outcomes.failure("hangsWithTheSecondCount"))
                .hasMessageContaining("timed out after 700 milliseconds");
    }

    @Test
    void otherTestsRunAsEver() {
        assertThat(outcomes.output()).containsOnlyOnce("plain outer");
    }

    @Test
    void aNestedTestHasOuterInstancesAndInheritsWhatItLeavesOut() {
        outcomes.assertPassed("silenceIsDeath");
        assertThat(outcomes.output()).contains("[0] outer 0", "[2] outer 2");
    }

    @Test
    void anInstanceCanServeAllTestsOfItsRank() {
        outcomes.assertPassed("keepsItsInstance");
    }

    @ParameterizedTest
    @CsvSource({
        "noRanks, not 0",
        "noTransport, pigeon",
        "noSetting, dedline",
        "unsendable, java.lang.Object cannot reach"
    })
    void aMistakeIsNamed(String method, String message) {
        assertThat(outcomes.failure(method)).hasMessageContaining(message);
    }
}
