package io.tutti;

import static io.tutti.Checks.assertFails;
import static io.tutti.Checks.one;
import static io.tutti.Checks.receiveInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.attribute.AttributeKey;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.op.IntOp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A rank that sends to itself decides exactly when each operation ends. */
class RequestTest {
    private static Mpi mpi;
    private Communicator self;

    @BeforeAll
    static void start() {
        mpi = Mpi.init();
    }

    @AfterAll
    static void stop() {
        mpi.close();
    }

    @BeforeEach
    void open() {
        self = mpi.self().duplicate();
    }

    private Request[] receives(int count) {
        return IntStream.range(0, count)
                .mapToObj(tag -> self.nonBlocking().receive(one(0), 0, tag))
                .toArray(Request[]::new);
    }

    /** Returns once all that was sent has arrived. */
    private void deliver() {
        self.sendReceiveReplace(one(0), 0, 99, 0, 99);
    }

    @Test
    void closingDeletesTheAttributesOfSelfWhileCallsStillWork() {
        Mpi own = Mpi.init();
        int[] sum = new int[1];
        own.self()
                .attributes()
                .set(
                        AttributeKey.of(
                                "hook",
                                (owner, n) -> Optional.empty(),
                                (owner, n) -> sum[0] = own.world().allreduce(5, IntOp.SUM)),
                        true);
        double before = own.time();
        own.close();
        assertThat(sum).containsExactly(5);
        assertThat(own.isClosed()).isTrue();
        assertThat(own.time()).isGreaterThan(before);
        assertFails(ErrorClass.OTHER, "closed", own.world()::duplicate);
        assertFails(ErrorClass.OTHER, "closed", () -> own.world().nonBlocking().send(one(0), 0, 0));
    }

    @Test
    void anyAndSomeReportEachRequestOnce() {
        Request[] requests = receives(4);
        assertThat(Request.testAny(requests)).isEmpty();
        assertThat(Request.awaitSome(Duration.ofMillis(1), requests)).isEmpty();
        assertThat(Request.awaitAll(Duration.ofMillis(1), requests)).isFalse();
        self.send(one(0), 0, 2);
        assertThat(Request.awaitAny(requests)).hasValue(2);
        self.send(one(0), 0, 3);
        self.send(one(0), 0, 0);
        deliver();
        assertThat(Request.awaitSome(requests)).containsExactly(0, 3);
        assertThat(Request.testAll(requests)).isFalse();
        self.send(one(0), 0, 1);
        deliver();
        assertThat(Request.testSome(requests)).containsExactly(1);
        assertThat(Request.awaitAny(requests)).isEmpty();
        assertThat(Request.testAll(requests)).isTrue();
        assertThat(requests[3].test()).contains(Status.of(0, 3, 4));
    }

    @Test
    void aFailureEndsTheWaitForAllAndCancelsTheRest() {
        Request[] requests = receives(3);
        self.send(Buffer.of(new int[2]), 0, 1);
        assertFails(ErrorClass.TRUNCATE, "tag 1", () -> Request.awaitAll(requests));
        assertThat(requests[0].await().isCancelled()).isTrue();
        assertThat(requests[1].failure()).isPresent();
        assertThat(requests[2].await().isCancelled()).isTrue();
    }

    @Test
    void aFailureAlsoStopsPartitionsThatWillNeverBeReady() {
        PartitionedSend send = self.persistent().sendPartitioned(Buffer.of(new int[2]), 2, 0, 0);
        PartitionedReceive receive = self.persistent().receivePartitioned(Buffer.of(new int[2]), 2, 0, 0);
        PersistentRequest.startAll(send, receive);
        send.markReady(1);
        Request misfit = receives(1)[0];
        self.send(Buffer.of(new int[2]), 0, 0);
        assertFails(ErrorClass.TRUNCATE, "8 bytes", () -> Request.awaitAll(send, receive, misfit));
        assertThat(send.failure()).isPresent();
        assertFails(ErrorClass.OTHER, "interrupted", () -> receive.hasArrived(0));
    }

    @Test
    void bufferedSendsStayWithinTheirLimit() {
        try (Ranks alone = new Ranks(Map.of("TUTTI_BUFFERED_SEND_LIMIT", "1MiB"), 0)) {
            alone.run(own -> {
                Buffer<byte[]> data = Buffer.of(new byte[600_000]);
                own.self().send(data, 0, 0, SendMode.BUFFERED);
                assertFails(
                        ErrorClass.BUFFER,
                        "buffered-send-limit",
                        () -> own.self().send(data, 0, 0, SendMode.BUFFERED));
                Request receive = own.self().nonBlocking().receive(data, 0, 0);
                own.flushBufferedSends();
                receive.await();
                own.self().send(data, 0, 0, SendMode.BUFFERED);
            });
        }
    }

    @Test
    void aFailureAmongSomeHidesNoOtherEnd() {
        Request[] requests = receives(2);
        self.send(one(0), 0, 0);
        self.send(Buffer.of(new int[2]), 0, 1);
        deliver();
        assertFails(ErrorClass.TRUNCATE, "tag 1", () -> Request.awaitSome(requests));
        assertThat(Request.awaitSome(requests)).containsExactly(0);
    }

    @Test
    void anInterruptEndsEveryFormOfWait() {
        List<Consumer<Request[]>> waits = List.of(
                Request::awaitAll, Request::awaitAny, Request::awaitSome, all -> all[0].await(Duration.ofDays(1)));
        for (Consumer<Request[]> wait : waits) {
            Request[] requests = receives(1);
            Thread.currentThread().interrupt();
            assertFails(ErrorClass.OTHER, "interrupted", () -> wait.accept(requests));
            assertThat(Thread.interrupted()).isTrue();
            assertThat(requests[0].await().isCancelled()).isTrue();
        }
    }

    @Test
    void aScopeWhoseBodyThrowsLeavesItsBuffersAlone() {
        int[] buffer = new int[1];
        assertThatThrownBy(() -> self.withRequests(pending -> {
                    pending.receive(Buffer.of(buffer), 0, 0);
                    throw new IllegalStateException("mine");
                }))
                .hasMessage("mine");
        self.send(one(9), 0, 0);
        assertThat(receiveInt(self, 0, 0)).isEqualTo(9);
        assertThat(buffer).containsExactly(0);
    }

    @Test
    void persistentRequestsRunManyTimes() {
        int[] cells = new int[3];
        PersistentRequest send = self.persistent().send(Buffer.of(cells, 0, 1), 0, 0);
        PersistentRequest receive = self.persistent().receive(Buffer.of(cells, 1, 1), 0, 0);
        PersistentRequest sum = self.persistent().allreduce(Buffer.of(cells, 0, 1), Buffer.of(cells, 2, 1), IntOp.SUM);
        assertThat(receive.await()).isEqualTo(Status.EMPTY);
        assertThat(Request.awaitAny(send, receive)).isEmpty();
        for (int round = 1; round < 4; round++) {
            cells[0] = round;
            receive.start();
            assertFails(ErrorClass.REQUEST, "still active", receive::start);
            PersistentRequest.startAll(send, sum);
            Request.awaitAll(send, receive, sum);
            assertThat(cells).containsOnly(round);
        }
        send.close();
        assertFails(ErrorClass.REQUEST, "closed", send::start);
    }

    @Test
    void aFutureIsARequest() {
        assertThat(mpi.request(CompletableFuture.supplyAsync(() -> Status.of(3, 2, 1)))
                        .await())
                .isEqualTo(Status.of(3, 2, 1));
        assertFails(
                ErrorClass.OTHER, "disk", mpi.request(CompletableFuture.failedFuture(new IOException("disk")))::await);
        CompletableFuture<Status> work = new CompletableFuture<>();
        Request request = mpi.request(work);
        assertThat(request.test()).isEmpty();
        request.cancel();
        assertThat(request.await().isCancelled()).isTrue();
        assertThat(work).isCancelled();
    }

    @Test
    void aDroppedRequestKeepsItsBufferThroughACollection() {
        int length = 100_000;
        self.nonBlocking().send(Buffer.of(ByteBuffer.allocateDirect(length).put(length - 1, (byte) 7)), 0, 0);
        self.nonBlocking().receive(Buffer.of(ByteBuffer.allocateDirect(length)), 0, 1);
        System.gc();
        byte[] got = new byte[length];
        self.receive(Buffer.of(got), 0, 0);
        assertThat(got[length - 1]).isEqualTo((byte) 7);
        self.send(Buffer.of(got), 0, 1, SendMode.SYNCHRONOUS);
    }

    @Test
    void badArgumentsFailBeforeAnythingIsSent() {
        assertFails(ErrorClass.RANK, "source is 1", () -> self.sendReceive(one(0), 0, 0, one(0), 1, 0));
        assertFails(ErrorClass.TAG, "-7", () -> self.sendReceiveReplace(one(0), 0, 0, 0, -7));
        assertFails(ErrorClass.BUFFER, "null", () -> self.send(null, 0, 0));
        assertFails(ErrorClass.ARG, "mode", () -> self.send(one(0), 0, 0, null));
        assertFails(ErrorClass.TYPE, "null", () -> self.receiveObject(null, 0, 0));
        assertFails(ErrorClass.REQUEST, "null", () -> Request.awaitAll(new Request[1]));
        assertFails(ErrorClass.COUNT, "2 equal", () -> self.persistent().sendPartitioned(one(0), 2, 0, 0));
        assertFails(ErrorClass.GROUP, "null", () -> self.create(null));
        assertFails(ErrorClass.INFO, "null", () -> self.setInfo(null));
        assertFails(ErrorClass.ERRHANDLER, "null", () -> self.setErrorHandler(null));
        assertFails(ErrorClass.ARG, "-2", () -> self.split(-2, 0));
        self.send(one(0), 0, 9);
        assertThat(self.probe(0, Communicator.ANY_TAG).tag()).isEqualTo(9);
    }

    @Test
    void aCollectionIsAwaitedLikeAnArray() {
        List<ValueRequest<byte[]>> both = List.of(
                self.nonBlocking().receiveBytes(0, 0), self.nonBlocking().receiveBytes(0, 1));
        self.send(one(1), 0, 0);
        assertThat(Request.awaitAll(Duration.ofMillis(1), both)).isFalse();
        self.send(one(1), 0, 1);
        Request.awaitAll(both);
        assertThat(Request.awaitAny(both.get(0), both.get(1))).isEmpty();
        assertFails(ErrorClass.REQUEST, "collection", () -> Request.awaitAll((List<Request>) null));
    }

    @Test
    void bytesOfUnknownLengthAreReceivedWithoutARequest() {
        self.send(Buffer.of(new byte[] {1, 2, 3}), 0, 4);
        assertThat(self.receiveBytes(Communicator.ANY_SOURCE, 4)).containsExactly(1, 2, 3);
        assertThat(self.receiveBytes(Communicator.PROC_NULL, 4)).isEmpty();
        assertFails(ErrorClass.RANK, "receiveBytes", () -> self.receiveBytes(1, 4));
    }
}
