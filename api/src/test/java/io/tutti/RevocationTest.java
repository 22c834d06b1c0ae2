package io.tutti;

import static io.tutti.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    void aRevocationFailsTheCallsThatMakeSomething(@TempDir Path directory) {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            int side = world.rank() == 0 ? 0 : 1;
            try (Communicator all = world.duplicate();
                    Communicator half = world.split(side, 0);
                    Intercommunicator both = half.intercommunicator(0, world, 1 - side, 0);
                    Communicator bridge = world.duplicate()) {
                world.barrier();
                // Rank 1 is the leader of its half, and makes none of the calls.
                if (world.rank() == 1) {
                    Stream.of(all, half, both, bridge)
                            .forEach(each -> each.recovery().revoke());
                } else {
                    Stream.<Runnable>of(
                                    () -> all.files()
                                            .open(directory.resolve("f"), FileMode.CREATE, FileMode.WRITE_ONLY),
                                    () -> all.createAmong(all.group().include(1, 0, 2), ""),
                                    () -> both.merge(false),
                                    () -> half.intercommunicator(0, bridge, 1 - side, 0))
                            .forEach(call -> assertFails(ErrorClass.REVOKED, "has revoked", call));
                }
                world.barrier();
            }
            assertNothingWaits(mpi);
        });
    }

    @Test
    void aWindowOrFileThatOnlySomeRanksGetClosesAndLeavesNothing(@TempDir Path directory) {
        ranks.run(mpi -> {
            for (int round = 0; round < 150; round++) {
                try (Communicator doomed = mpi.world().duplicate()) {
                    mpi.world().barrier();
                    CompletableFuture<Void> revocation = CompletableFuture.runAsync(() -> {
                        if (doomed.rank() == 0) {
                            doomed.recovery().revoke();
                        }
                    });
                    try {
                        makeAndCloseUntilRevoked(doomed, round % 3, directory.resolve("f"));
                    } catch (MpiException e) {
                        assertThat(e).hasMessageContaining("has revoked");
                    }
                    revocation.join();
                }
            }
            assertNothingWaits(mpi);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRankKeepsNothingOfStreamsAndPartitionedSendsThatItNeverOpened(boolean closesFirst) {
        ranks.run(mpi -> {
            Communicator doomed = mpi.world().duplicate();
            if (closesFirst && doomed.rank() == 1) {
                doomed.close();
            }
            mpi.world().barrier();
            if (mpi.world().rank() == 0) {
                Flows.collect(doomed.streams().receive(Long.class, 1, 0));
                try (PartitionedSend send = doomed.persistent().sendPartitioned(Checks.one(0), 1, 1, 0)) {
                    send.start();
                }
                mpi.world().send(Checks.one(0), 1, 0);
                doomed.recovery().revoke();
            } else if (mpi.world().rank() == 1) {
                Checks.receiveInt(mpi.world(), 0, 0);
            }
            doomed.close();
            assertNothingWaits(mpi);
        });
    }

    private static void makeAndCloseUntilRevoked(Communicator doomed, int kind, Path path) {
        while (true) {
            switch (kind) {
                case 0 -> doomed.windows().create(Checks.one(0)).free();
                case 1 -> doomed.windows().allocate(Datatype.INT, 1).free();
                default ->
                    doomed.files()
                            .open(path, FileMode.CREATE, FileMode.WRITE_ONLY)
                            .close();
            }
        }
    }

    private static void assertNothingWaits(Mpi mpi) {
        try (PerformanceSession session = mpi.tools().session()) {
            List<PerformanceHandle> queues =
                    List.of(session.handle("posted-queue"), session.handle("unexpected-queue"));
            long endNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
            while (queues.stream().anyMatch(queue -> queue.read() > 0)) {
                assertThat(System.nanoTime() - endNs)
                        .as("the time past the deadline")
                        .isNegative();
                mpi.self().tryProbe(0, 0);
            }
        }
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
