package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.op.DoubleOp;
import io.tutti.op.IntOp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of calls when a rank closes. */
class DepartureTest {

    @ParameterizedTest
    @ValueSource(strings = {"ring", "ipc", "udp"})
    void whatARankSentOutlivesItAndWhatNeedsItFails(String transport) {
        try (Ranks ranks = Ranks.over(transport, 2)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 1) {
                    world.send(Buffer.of(new int[] {42}), 0, 1);
                    world.nonBlocking().send(Buffer.of(new int[100_000]), 0, 2);
                    mpi.close();
                    assertThatThrownBy(world::barrier).hasMessageContaining("closed");
                    return;
                }
                int[] got = new int[100_000];
                assertThatThrownBy(() -> world.receive(Buffer.of(got), 1, 0))
                        .hasMessage("receive on rank 0: rank 1 of the job has closed");
                world.receive(Buffer.of(got), 1, 1);
                assertThat(got[0]).isEqualTo(42);
                assertThatThrownBy(() -> world.receive(Buffer.of(got), 1, 2))
                        .hasMessageContaining("rank 1 of the job ended before its send was complete");
                assertThatThrownBy(() -> world.receive(Buffer.of(got), Communicator.ANY_SOURCE, 0))
                        .hasMessageContaining("every rank that could send has closed");
                assertThatThrownBy(() -> world.send(Buffer.of(got), 1, 0)).hasMessageContaining("rank 1");
            });
        }
    }

    @Test
    void aCollectiveFailsOnAllRanksWhenOneHasClosed() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 1, 1)) {
            ranks.run(mpi -> {
                if (mpi.world().rank() == 3) {
                    mpi.close();
                } else {
                    assertThatThrownBy(() -> mpi.world().allreduce(1, IntOp.SUM))
                            .hasMessageContaining("rank 3 of the job has closed");
                }
            });
        }
    }

    @Test
    void aProgramThatNothingLaunchedIsAJobOfOne() {
        try (Mpi mpi = Mpi.init()) {
            assertThat(mpi.world().size()).isEqualTo(1);
            assertThat(mpi.world().allreduce(2.5, DoubleOp.SUM)).isEqualTo(2.5);
        }
    }
}
