package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.MpiException;
import io.tutti.op.IntOp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Requests as stages. A rank that joins a stage does not poll. */
class StageTest {
    private static Ranks pair;

    @BeforeAll
    static void start() {
        pair = Ranks.over("ring", 2);
    }

    @AfterAll
    static void stop() {
        pair.close();
    }

    private static <T> T join(CompletionStage<T> stage) {
        return stage.toCompletableFuture().join();
    }

    private static void onEachRank(ObjIntConsumer<Communicator> program) {
        pair.run(mpi -> {
            try (Communicator ranks = mpi.world().duplicate()) {
                program.accept(ranks, 1 - ranks.rank());
                mpi.world().barrier();
            }
        });
    }

    @Test
    void messagesObjectsAndCollectivesCompleteWithNobodyWaiting() {
        onEachRank((ranks, other) -> {
            int[] big = new int[200_000];
            int[] sum = {ranks.rank() + 1};
            NonBlocking later = ranks.nonBlocking();
            CompletionStage<Status> received =
                    later.receive(Buffer.of(big), other, 1).stage();
            CompletionStage<String> word =
                    later.receiveObject(String.class, other, 2).valueStage();
            CompletionStage<Status> sent =
                    later.send(Buffer.of(new int[big.length]), other, 1).stage();
            later.sendObject("from " + ranks.rank(), other, 2);
            join(later.allreduce(Buffer.of(sum.clone()), Buffer.of(sum), IntOp.SUM)
                    .stage());

            assertThat(sum).containsExactly(3);
            assertThat(join(received)).isEqualTo(Status.of(other, 1, 4L * big.length));
            assertThat(join(word)).isEqualTo("from " + other);
            assertThat(join(sent).isCancelled()).isFalse();
        });
    }

    @Test
    void dependentsRunOffTheProgressThreadAndMayBlockInTutti() {
        onEachRank((ranks, other) -> {
            CompletionStage<String> thread = ranks.nonBlocking()
                    .receive(Buffer.of(new int[1]), other, 1)
                    .stage()
                    .thenApply(status -> ranks.allreduce(1, IntOp.SUM) + " "
                            + Thread.currentThread().getName());
            ranks.sendReceive(Buffer.of(new int[1]), other, 0, Buffer.of(new int[1]), other, 0);
            ranks.send(Buffer.of(new int[1]), other, 1);
            CountDownLatch done = new CountDownLatch(1);
            thread.thenRun(done::countDown);
            await(done);
            assertThat(join(thread)).isEqualTo("2 tutti-stage");
        });
    }

    @Test
    void aDependentThatBlocksHoldsUpNoOther() {
        onEachRank((ranks, other) -> {
            CountDownLatch all = new CountDownLatch(20);
            for (int tag = 0; tag < 20; tag++) {
                ranks.nonBlocking()
                        .receive(Buffer.of(new int[1]), other, tag)
                        .stage()
                        .thenRun(() -> {
                            all.countDown();
                            await(all);
                        });
            }
            ranks.barrier();
            for (int tag = 0; tag < 20; tag++) {
                ranks.send(Buffer.of(new int[1]), other, tag);
            }
            await(all);
            assertThat(all.getCount()).isZero();
        });
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void eachRunOfAPersistentRequestHasItsOwnStage() {
        onEachRank((ranks, other) -> {
            PersistentRequest receive = ranks.persistent().receive(Buffer.of(new int[1]), other, PointToPoint.ANY_TAG);
            assertThat(join(receive.stage())).isEqualTo(Status.EMPTY);
            List<CompletionStage<Status>> runs = new ArrayList<>();
            for (int run = 0; run < 100; run++) {
                receive.start();
                runs.add(receive.stage());
                ranks.send(Buffer.of(new int[1]), other, run);
                receive.await();
            }
            for (int run = 0; run < 100; run++) {
                assertThat(join(runs.get(run)).tag()).isEqualTo(run);
            }
        });
    }

    @Test
    void partitionedRequestsHaveStages() {
        onEachRank((ranks, other) -> {
            int[] into = new int[2];
            PartitionedSend send = ranks.persistent().sendPartitioned(Buffer.of(new int[] {7, 8}), 2, other, 0);
            PartitionedReceive receive = ranks.persistent().receivePartitioned(Buffer.of(into), 2, other, 0);
            PersistentRequest.startAll(send, receive);
            CompletionStage<Status> both = send.stage().thenCombine(receive.stage(), (sent, received) -> received);
            send.markReady(0, 1);
            assertThat(join(both).source()).isEqualTo(other);
            assertThat(into).containsExactly(7, 8);
        });
    }

    @Test
    void cancellingAFutureLeavesTheRequestAndItsOtherStagesAlone() {
        onEachRank((ranks, other) -> {
            ValueRequest<byte[]> request = ranks.nonBlocking().receiveBytes(other, 0);
            CompletionStage<Status> kept = request.stage();
            CompletionStage<byte[]> value = request.valueStage();
            request.stage().toCompletableFuture().cancel(true);
            assertThat(request.isDone()).isFalse();

            request.cancel();
            assertThat(join(kept).isCancelled()).isTrue();
            assertThatThrownBy(() -> join(value)).hasMessageContaining("cancelled, so it has no value");
        });
    }

    @Test
    void aFailureReachesTheHandlerAndTheStage() {
        onEachRank((ranks, other) -> {
            AtomicInteger handled = new AtomicInteger();
            ranks.setErrorHandler((handle, error) -> handled.incrementAndGet());
            CompletionStage<Status> tooShort =
                    ranks.nonBlocking().receive(Buffer.of(new int[1]), other, 0).stage();
            ranks.send(Buffer.of(new int[2]), other, 0);
            assertThatThrownBy(() -> join(tooShort))
                    .cause()
                    .isInstanceOf(MpiException.class)
                    .hasMessageStartingWith("receive on rank " + ranks.rank());
            assertThat(handled).hasValue(1);
        });
    }

    @Test
    void collectivesThatDisagreeFailTheirStages() {
        onEachRank((ranks, other) -> {
            Request request = ranks.rank() == 0
                    ? ranks.nonBlocking().barrier()
                    : ranks.nonBlocking().allreduce(Buffer.of(new int[1]), Buffer.of(new int[1]), IntOp.SUM);
            assertThatThrownBy(() -> join(request.stage())).hasCauseInstanceOf(MpiException.class);
        });
    }

    @Test
    void closingFailsTheStagesThatAreLeft() {
        List<CompletionStage<Status>> left = new ArrayList<>();
        try (Mpi mpi = Mpi.init()) {
            left.add(mpi.world()
                    .nonBlocking()
                    .receive(Buffer.of(new int[1]), 0, 0)
                    .stage());
            left.add(mpi.request(new CompletableFuture<>()).stage());
        }
        assertThat(left)
                .allSatisfy(stage -> assertThatThrownBy(() -> join(stage)).hasMessageContaining("is closed"));
    }
}
