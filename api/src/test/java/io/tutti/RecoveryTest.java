package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static io.tutti.PointToPoint.ANY_SOURCE;
import static io.tutti.error.ErrorClass.PROC_FAILED;
import static io.tutti.error.ErrorClass.REVOKED;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.op.IntOp;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a failed rank does to the others' calls, and how they go on. */
class RecoveryTest {
    private static final String LOST = "rank 3 is lost: the test killed it";

    @Test
    void whateverNeedsAFailedRankFailsAndTheRestGoesOn() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 1, 1)) {
            List<List<Request>> pending = new CopyOnWriteArrayList<>(Collections.nCopies(3, null));
            ranks.run(mpi -> {
                NonBlocking world = mpi.world().nonBlocking();
                if (mpi.world().rank() < 3) {
                    pending.set(
                            mpi.world().rank(),
                            List.of(
                                    world.receive(one(0), 3, 0),
                                    world.receive(one(0), ANY_SOURCE, 0),
                                    world.send(Buffer.of(new int[100_000]), 3, 0),
                                    world.barrier()));
                }
            });
            ranks.kill(3);
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                int rank = world.rank();
                if (rank == 3) {
                    assertFails(
                            ErrorClass.PROC_ABORTED,
                            LOST,
                            () -> world.recovery().agree(true));
                    return;
                }
                pending.get(rank).forEach(request -> assertFails(PROC_FAILED, LOST, request::await));
                assertFails(PROC_FAILED, LOST, () -> world.send(one(0), 3, 0));
                assertFails(PROC_FAILED, LOST, () -> world.probe(3, 0));
                assertFails(PROC_FAILED, LOST, () -> world.probe(ANY_SOURCE, 0));
                assertFails(PROC_FAILED, LOST, () -> receiveInt(world, ANY_SOURCE, 0));
                assertFails(PROC_FAILED, LOST, () -> world.duplicate().broadcast(1, 0));
                assertFails(PROC_FAILED, LOST, () -> world.recovery().agree(true));

                Recovery recovery = world.recovery();
                assertThat(recovery.failed()).isEqualTo(world.group().include(3));
                assertThat(recovery.acknowledgeFailures(0).size()).isZero();
                if (rank != 1) {
                    recovery.acknowledgeFailures();
                }
                assertFails(PROC_FAILED, LOST, () -> recovery.agree(true));
                assertThat(recovery.acknowledgeFailures()).isEqualTo(recovery.failed());
                assertThat(recovery.startAgree(~(1 << rank)).get()).isEqualTo(~0b111);
                world.send(one(rank), (rank + 1) % 3, 1);
                assertThat(receiveInt(world, ANY_SOURCE, 1)).isEqualTo((rank + 2) % 3);
                assertThat(recovery.startShrink().get().allgather(rank)).containsExactly(0, 1, 2);
            });
        }
    }

    @Test
    void revokingEndsEveryWaitButNotRecovery() {
        try (Ranks ranks = Ranks.over("ring", 3)) {
            ranks.run(mpi -> {
                Communicator copy = mpi.world().duplicate();
                int rank = copy.rank();
                copy.send(one(1), rank, 5);
                copy.probe(rank, 5);
                PartitionedReceive parts = copy.persistent().receivePartitioned(one(0), 1, (rank + 1) % 3, 0);
                parts.start();
                assertThat(copy.recovery().isRevoked()).isFalse();
                mpi.world().barrier();
                String revoked = "rank 0 of the job has revoked the communicator";
                switch (rank) {
                    case 0 -> copy.recovery().revoke();
                    case 1 -> assertFails(REVOKED, revoked, () -> receiveInt(copy, 2, 0));
                    default -> assertFails(REVOKED, revoked, copy::barrier);
                }
                assertThat(copy.recovery().isRevoked()).isTrue();
                assertFails(REVOKED, revoked, parts::await);
                assertFails(REVOKED, revoked, () -> receiveInt(copy, rank, 5));
                assertThat(copy.recovery().agree(rank != 1)).isFalse();
                assertThat(copy.recovery().shrink().allreduce(1, IntOp.SUM)).isEqualTo(3);
                assertThat(mpi.world().allreduce(1, IntOp.SUM)).isEqualTo(3);
            });
        }
    }

    @Test
    void aRankThatHasClosedHasNotFailedAndIntercommunicatorsRecoverToo() {
        try (Ranks ranks = Ranks.over("ring", 5)) {
            Communicator[] bridges = new Communicator[5];
            ranks.run(mpi -> {
                int rank = mpi.world().rank();
                bridges[rank] = mpi.world().split(rank % 2, 0).intercommunicator(0, mpi.world(), 1 - rank % 2, 0);
                if (rank == 0) {
                    mpi.close();
                }
            });
            ranks.kill(3);
            ranks.run(mpi -> {
                if (mpi.isClosed() || mpi.world().rank() == 3) {
                    return;
                }
                int rank = mpi.world().rank();
                Intercommunicator left =
                        (Intercommunicator) bridges[rank].recovery().shrink();
                assertThat(mpi.world().recovery().failed())
                        .isEqualTo(mpi.world().group().include(3));
                assertThat(left.size()).isEqualTo(rank == 1 ? 1 : 2);
                assertThat(left.recovery().agree(~(1 << rank))).isEqualTo(rank == 1 ? ~0b10100 : ~0b10);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ring", "udp"})
    void windowsDoNotWaitForAFailedRank(String transport) {
        try (Ranks ranks = Ranks.over(transport, 4)) {
            List<Window<int[]>> windows = new CopyOnWriteArrayList<>(Collections.nCopies(4, null));
            ranks.run(mpi -> {
                Window<int[]> window = mpi.world().windows().allocate(Datatype.INT, 1);
                windows.set(mpi.world().rank(), window);
                if (mpi.world().rank() == 3) {
                    window.lockExclusive(0);
                }
            });
            ranks.kill(3);
            ranks.run(mpi -> {
                int rank = mpi.world().rank();
                Window<int[]> window = windows.get(rank);
                if (rank < 3) {
                    assertFails(PROC_FAILED, LOST, () -> window.lockShared(0));
                    assertFails(PROC_FAILED, LOST, () -> receiveInt(mpi.world(), 3, 0));
                    assertFails(PROC_FAILED, LOST, () -> window.lockShared(3));
                    window.lockExclusive(1);
                    window.put(one(rank), 1, 0);
                    window.unlock(1);
                    assertFails(PROC_FAILED, LOST, window::fence);
                    window.close();
                }
            });
        }
    }
}
