package io.tutti.testkit;

import static io.tutti.testkit.MpiTest.Mode.THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import io.tutti.Communicator;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.InjectSoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.MockedStatic;
import org.mockito.junit.jupiter.MockitoExtension;
import org.opentest4j.MultipleFailuresError;

/** Mocks and soft assertions are each rank's own. */
class RankValuesTest {
    record Doubler(IntSupplier source) {
        static int factor() {
            return 2;
        }

        int next() {
            return factor() * source.getAsInt();
        }
    }

    @EnabledIf(Outcomes.IS_WATCHED)
    @ExtendWith({MockitoExtension.class, SoftAssertionsExtension.class})
    @MpiTest(ranks = 2)
    static class OnProcesses {
        @Mock
        IntSupplier source;

        @Mock
        MockedStatic<Doubler> statics;

        @InjectMocks
        Doubler doubler;

        @InjectSoftAssertions
        SoftAssertions field;

        @RepeatedTest(2)
        void mocks(Communicator world, @Mock IntConsumer sink) {
            int rank = world.rank();
            when(source.getAsInt()).thenReturn(rank + 1);
            statics.when(Doubler::factor).thenReturn(3);
            world.barrier();
            sink.accept(doubler.next());
            world.barrier();
            verify(source).getAsInt();
            verify(sink).accept(3 * (rank + 1));
            verifyNoMoreInteractions(source, sink);
        }

        @Test
        void softField(Communicator world) {
            field.assertThat(world.rank()).as("first").isZero();
            world.barrier();
            field.assertThat(world.rank()).as("second").isZero();
        }

        @Test
        void softParameter(Communicator world, SoftAssertions softly) {
            softly.assertThat(world.rank()).as("first").isZero();
            softly.assertThat(world.rank()).as("second").isZero();
        }

        @Test
        void assertsAll(Communicator world) {
            assertAll(() -> assertEquals(0, world.rank(), "[first]"), () -> assertEquals(0, world.rank(), "[second]"));
        }
    }

    @EnabledIf(Outcomes.IS_WATCHED)
    @MpiTest(ranks = 2, mode = THREADS)
    static class OnThreads extends OnProcesses {}

    @ParameterizedTest
    @ValueSource(classes = {OnProcesses.class, OnThreads.class})
    void eachRankHasItsOwn(Class<?> tests) {
        Outcomes outcomes = Outcomes.of(tests);

        outcomes.assertPassed("mocks");
        for (String method : new String[] {"softField", "softParameter", "assertsAll"}) {
            assertThat(outcomes.failure(method))
                    .isInstanceOf(MultipleFailuresError.class)
                    .hasMessageContainingAll("2 failures", "rank 1 of 2: [first]", "rank 1 of 2: [second]");
        }
    }
}
