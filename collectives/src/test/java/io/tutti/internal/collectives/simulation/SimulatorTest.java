package io.tutti.internal.collectives.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.internal.collectives.schedule.BufferArea;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Phase;
import io.tutti.internal.collectives.schedule.Plan;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Schedule;
import io.tutti.internal.collectives.schedule.Step;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulator must catch each fault that it is trusted to rule out. */
class SimulatorTest {
    private static final BufferRange IN = new BufferRange(BufferArea.INPUT, 0, 4);
    private static final BufferRange OUT = new BufferRange(BufferArea.OUTPUT, 0, 4);

    static Stream<Arguments> faults() {
        return Stream.of(
                fault(
                        "deadlock",
                        peer -> List.of(new Step.Send(IN, peer), new Step.Await(0), new Step.Receive(OUT, peer))),
                fault("in flight", peer -> List.of(new Step.Send(OUT, peer), new Step.Receive(OUT, peer))),
                fault("in flight", peer -> List.of(new Step.Receive(OUT, peer), new Step.Copy(IN, OUT))),
                fault("user's input", peer -> List.of(new Step.Copy(OUT, IN))),
                fault("another length", peer -> List.of(new Step.Send(IN.first(2), peer), new Step.Receive(OUT, peer))),
                fault(
                        "leaves its area",
                        peer -> List.of(new Step.Copy(IN, new BufferRange(BufferArea.SCRATCH, 0, 4)))));
    }

    private static Arguments fault(String message, IntFunction<List<Step>> steps) {
        return Arguments.of(message, steps);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void catches(String message, IntFunction<List<Step>> steps) {
        Simulator simulator = new Simulator(1, Integer::sum);
        for (int rank = 0; rank < 2; rank++) {
            Phase phase = new Phase(Role.WHOLE, "faulty", new Schedule(steps.apply(1 - rank)));
            simulator.add(new Plan("flat", List.of(phase), 0), new byte[4], new byte[4], false, peer -> peer);
        }
        assertThatThrownBy(simulator::run).hasMessageContaining(message);
    }
}
