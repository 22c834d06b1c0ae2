package io.tutti.system.patterns;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.Communicator;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of pools, arrays and records share. */
final class Cases {
    private Cases() {}

    /** Runs a case on the first rank, then on the first two, and so on, which saves a job for each count. */
    static void onEachCount(Communicator world, Consumer<Communicator> body) {
        for (int count = 1; count <= world.size(); count++) {
            try (Communicator part = world.split(world.rank() < count ? 0 : 1, 0)) {
                if (world.rank() < count) {
                    body.accept(part);
                }
            }
        }
    }

    static void onFirst(Communicator ranks, ThrowingCallable step) {
        if (ranks.rank() == 0) {
            try {
                step.call();
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
        ranks.barrier();
    }

    static void assertFails(ErrorClass expected, ThrowingCallable call, String... words) {
        assertThatThrownBy(call)
                .isInstanceOf(MpiException.class)
                .hasMessageContainingAll(words)
                .extracting(error -> ((MpiException) error).errorClass())
                .isEqualTo(expected);
    }
}
