package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import io.tutti.op.Op;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.agrona.LangUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Operators that misbehave on the thread that polls. */
class UserOperatorTest {
    private static Ranks ranks;

    @BeforeAll
    static void start() {
        ranks = Ranks.over("ring", 2);
    }

    @AfterAll
    static void stop() {
        ranks.close();
    }

    @Test
    void oneThatThrowsFailsItsCollectiveOnEveryRank() {
        // Kotlin and Scala throw checked exceptions freely.
        for (Throwable thrown :
                List.of(new IllegalStateException("no"), new AssertionError("no"), new IOException("no"))) {
            assertFails(mpi -> () -> LangUtil.rethrowUnchecked(thrown), "the operator threw " + thrown);
        }
    }

    @Test
    void oneThatCallsTuttiIsToldSo() {
        String message = "Tutti was called from an operator";
        assertFails(mpi -> mpi.world()::barrier, message);
        assertFails(mpi -> () -> mpi.self().send(Buffer.of(new int[1]), 0, 0), message);
        assertFails(mpi -> mpi::close, message);
    }

    private static void assertFails(Function<Mpi, Runnable> misdeed, String message) {
        ranks.run(mpi -> {
            Op<int[]> operator = IntOp.of((left, right) -> {
                misdeed.apply(mpi).run();
                return left;
            });
            try (Communicator blocking = mpi.world().duplicate();
                    Communicator unattended = mpi.world().duplicate()) {
                assertThatThrownBy(() -> blocking.allreduce(1, operator))
                        .isInstanceOf(MpiException.class)
                        .hasMessageContaining(message);
                Request request =
                        unattended.nonBlocking().allreduce(Buffer.of(new int[1]), Buffer.of(new int[1]), operator);
                assertThatThrownBy(request.stage().toCompletableFuture()::join).hasMessageContaining(message);
                assertThat(mpi.world().allreduce(1, IntOp.SUM)).isEqualTo(2);
            }
        });
    }
}
