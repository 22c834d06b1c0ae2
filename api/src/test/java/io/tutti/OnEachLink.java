package io.tutti;

import java.util.function.Consumer;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the tests of a subclass once for each kind of link, on three ranks that they share. */
@ParameterizedClass
@ValueSource(strings = {"ring", "ipc", "udp"})
abstract class OnEachLink {
    static Ranks ranks;

    @Parameter
    String transport;

    @BeforeParameterizedClassInvocation
    static void start(String transport) {
        ranks = Ranks.over(transport, 3);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        ranks.close();
    }

    static void onWorld(Consumer<Communicator> program) {
        ranks.run(mpi -> program.accept(mpi.world()));
    }

    /** Runs one program on rank 0 and another on rank 1, in a communicator of those two. */
    static void between(Consumer<Communicator> first, Consumer<Communicator> second) {
        onWorld(world -> world.create(world.group().include(0, 1)).ifPresent(pair -> {
            try (pair) {
                (pair.rank() == 0 ? first : second).accept(pair);
            }
        }));
    }
}
