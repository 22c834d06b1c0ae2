package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.op.DoubleOp;
import io.tutti.op.IntOp;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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
                assertThat(world.receive(Buffer.of(got), 1, 2).bytes()).isEqualTo(400_000);
                assertThatThrownBy(() -> world.receive(Buffer.of(got), Communicator.ANY_SOURCE, 0))
                        .hasMessageContaining("every rank that could send has closed");
                assertThatThrownBy(() -> world.send(Buffer.of(got), 1, 0)).hasMessageContaining("rank 1");
            });
        }
    }

    @Test
    void aCloseDoesNotWaitForSendsToRanksThatCloseToo() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 1)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                world.barrier();
                Request send = world.nonBlocking().send(one(1), (world.rank() + 1) % 3, 0, SendMode.SYNCHRONOUS);
                mpi.close();
                assertFails(ErrorClass.PROC_FAILED, "has closed", send::await);
            });
        }
    }

    @Test
    void testingProbingAndCancellingWorkAfterThePeerHasClosed() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 0)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() > 0) {
                    receiveInt(world, 0, 0);
                    if (world.rank() == 2) {
                        world.send(one(2), 0, 1);
                    }
                    mpi.close();
                    return;
                }
                NonBlocking calls = world.nonBlocking();
                Request send = calls.send(one(0), 1, 1, SendMode.SYNCHRONOUS);
                Request receive = calls.receive(one(0), 1, 1);
                world.send(one(0), 1, 0);
                assertFails(ErrorClass.PROC_FAILED, "has closed", () -> world.probe(1, 1));

                assertThat(world.tryProbe(1, 1)).isEmpty();
                assertThat(receive.test()).isEmpty();
                assertThat(Request.testAll(receive)).isFalse();
                assertThat(Request.testAny(receive)).isEmpty();
                Request other = calls.receive(one(0), 2, 1);
                world.send(one(0), 2, 0);
                assertThat(Request.awaitAny(receive, other)).hasValue(1);
                for (Request request : List.of(
                        send, receive, calls.send(one(0), 1, 2, SendMode.SYNCHRONOUS), calls.receive(one(0), 1, 2))) {
                    request.cancel();
                    assertThat(request.await().isCancelled()).isTrue();
                }

                Request hopeless = calls.receive(one(0), 1, 3);
                assertFails(ErrorClass.PROC_FAILED, "has closed", () -> Request.awaitAny(hopeless));
                hopeless.cancel();
                assertFails(ErrorClass.PROC_FAILED, "has closed", hopeless::test);
            });
        }
    }

    @Test
    void aSecondCloseWaitsForTheFirst() {
        try (Ranks ranks = Ranks.onNodes(0, 0)) {
            CompletableFuture<Void> second = new CompletableFuture<>();
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                int[] data = new int[100_000];
                if (world.rank() == 0) {
                    data[99_999] = 42;
                    world.send(Buffer.of(data), 1, 1, SendMode.BUFFERED);
                    new Thread(() -> {
                                mpi.close();
                                second.complete(null);
                            })
                            .start();
                    mpi.close();
                    assertThat(mpi.isClosed()).isTrue();
                    second.join();
                } else {
                    assertFails(ErrorClass.PROC_FAILED, "has closed", () -> world.probe(0, 0));
                    Thread.sleep(100);
                    assertThat(second).isNotDone();
                    world.receive(Buffer.of(data), 0, 1);
                    assertThat(data[99_999]).isEqualTo(42);
                }
            });
        }
    }

    @Test
    void aRankThatHasClosedCanStillFail() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 0)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 2) {
                    world.send(one(42), 0, 1);
                    mpi.close();
                    return;
                }
                assertFails(ErrorClass.PROC_FAILED, "has closed", () -> world.probe(2, 0));
                Request fromAny = world.nonBlocking().receive(one(0), Communicator.ANY_SOURCE, 0);
                Request fromIt = world.nonBlocking().receive(one(0), 2, 0);
                assertThat(world.recovery().failed().size()).isZero();
                assertThat(world.recovery().agree(1)).isEqualTo(1);
                world.sendReceive(one(0), 1 - world.rank(), 2, one(0), 1 - world.rank(), 2);
                if (world.rank() == 0) {
                    ranks.kill(2);
                }

                assertFails(ErrorClass.PROC_FAILED, "rank 2 is lost", fromAny::await);
                assertFails(ErrorClass.PROC_FAILED, "rank 2", fromIt::test);
                assertFails(ErrorClass.PROC_FAILED, "rank 2 is lost", () -> world.tryProbe(2, 0));
                assertFails(ErrorClass.PROC_FAILED, "rank 2 is lost", world::barrier);
                assertFails(
                        ErrorClass.PROC_FAILED,
                        "rank 2 is lost",
                        () -> world.recovery().agree(1));
                assertThat(world.recovery().failed()).isEqualTo(world.group().include(2));
                assertThat(world.recovery().shrink().allreduce(1, IntOp.SUM)).isEqualTo(2);
                if (world.rank() == 0) {
                    assertThat(receiveInt(world, 2, 1)).isEqualTo(42);
                }
            });
        }
    }

    @Test
    void anAgreementSpreadsAVerdictThatOnlySomeHaveHeard() {
        try (Ranks ranks = Ranks.onNodes(0, 0, 0)) {
            ranks.run(mpi -> {
                Communicator world = mpi.world();
                if (world.rank() == 2) {
                    mpi.close();
                    return;
                }
                assertFails(ErrorClass.PROC_FAILED, "has closed", () -> world.probe(2, 0));
                if (world.rank() == 1) {
                    world.context.instance().rank().peerTable().onFailed(2, "it threw");
                }
                assertFails(
                        ErrorClass.PROC_FAILED,
                        "rank 2 is lost",
                        () -> world.recovery().agree(1));
                assertThat(world.recovery().failed()).isEqualTo(world.group().include(2));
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
