package io.tutti;

import static io.tutti.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the other ranks' calls do when one rank gives up on a communicator. */
@Timeout(30)
class RevocationTest {
    private final Ranks ranks = Ranks.over("ring", 3);

    @AfterEach
    void close() {
        ranks.close();
    }

    @Test
    void aSendThatARevocationHasEndedIsNotTakenForItsRanksEnd() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            Communicator doomed = world.duplicate();
            Buffer<int[]> data = Buffer.of(new int[100_000]);
            if (world.rank() == 0) {
                Request send = doomed.nonBlocking().send(data, 1, 0);
                assertFails(ErrorClass.REVOKED, "rank 2", send::await);
                world.barrier();
            } else if (world.rank() == 1) {
                Message message = doomed.claim(0, 0);
                world.send(Checks.one(0), 2, 0);
                world.barrier();
                assertFails(ErrorClass.REVOKED, "rank 2", () -> message.receive(data));
            } else {
                Checks.receiveInt(world, 1, 0);
                doomed.recovery().revoke();
                world.barrier();
            }
        });
    }

    @Test
    void aCollectiveThatAnExceptionHasEndedDoesNotSpeakOfAnInterrupt() {
        ranks.run(mpi -> {
            Communicator doomed = mpi.world().duplicate();
            if (doomed.rank() == 0) {
                Consumer<RequestScope> body = scope -> {
                    scope.barrier();
                    throw new IllegalStateException();
                };
                assertThatThrownBy(() -> doomed.withRequests(body)).isInstanceOf(IllegalStateException.class);
            }
            mpi.world().barrier();
            if (doomed.rank() == 1) {
                assertFails(ErrorClass.REVOKED, "rank 0 gave up: it abandoned ibarrier", doomed::barrier);
            }
        });
    }
}
