package io.tutti;

import static io.tutti.Flows.await;
import static io.tutti.Flows.collect;
import static io.tutti.Flows.failureOf;
import static io.tutti.Flows.generate;
import static io.tutti.Flows.pipe;
import static io.tutti.Flows.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.Flows.Collector;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No call of a stream waits, so one thread plays all ranks. Ranks 0 and 1 share a node, and rank 2 has its own. */
class ChannelTest {
    private static final int TAG = 7;
    private static Ranks ranks;

    private final Communicator[] on = new Communicator[3];

    record Event(String user, long time) {}

    @BeforeAll
    static void start() {
        ranks = Ranks.onNodes(0, 0, 1);
    }

    @AfterAll
    static void stop() {
        ranks.close();
    }

    ChannelTest() {
        ranks.run(mpi -> on[mpi.world().rank()] = mpi.world().duplicate());
    }

    private <T> CompletionStage<Void> send(Class<T> type, Flow.Publisher<T> elements) {
        return pipe(elements, on[0].streams().send(type, 1, TAG));
    }

    private <T> Flow.Publisher<T> receive(Class<T> type) {
        return on[1].streams().receive(type, 0, TAG);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void elementsArriveInOrderOverEveryLink(int destination) throws Exception {
        List<Event> events =
                upTo(20_000).stream().map(n -> new Event("user" + n % 7, n)).toList();
        CompletionStage<Void> done = pipe(Flows.of(events), on[0].streams().send(Event.class, destination, TAG));

        assertThat(collect(on[destination].streams().receive(Event.class, 0, TAG))
                        .all())
                .isEqualTo(events);
        await(done);
    }

    @Test
    void largeElementsKeepTheirPlaceAmongSmallOnes() throws Exception {
        LongFunction<String> text = n -> n + "x".repeat(n % 500 == 499 ? 100_000 : 1);
        send(String.class, generate(2_000, text));

        assertThat(collect(receive(String.class)).all())
                .isEqualTo(upTo(2_000).stream().map(text::apply).toList());
    }

    @Test
    void aLoneElementLeavesWhileItsPublisherBlocksForTheNext() throws Exception {
        CompletableFuture<Long> last = new CompletableFuture<>();
        send(Long.class, generate(5_001, n -> n < 5_000 ? n : last.join()));
        Collector<Long> received = collect(receive(Long.class));

        for (long n = 0; n < 5_000; n++) {
            assertThat(received.next()).isEqualTo(n);
        }
        last.complete(-1L);
        assertThat(received.all()).containsExactly(-1L);
    }

    @Test
    void aStreamThatHasFallenQuietHoldsNoThreadAndWakesUp() throws Exception {
        try (SubmissionPublisher<Long> publisher = new SubmissionPublisher<>()) {
            send(Long.class, publisher);
            Collector<Long> received = collect(receive(Long.class));
            while (Thread.getAllStackTraces().keySet().stream()
                    .anyMatch(thread -> thread.getName().startsWith("tutti-stream"))) {
                Thread.sleep(20);
            }
            publisher.submit(1L);
            assertThat(received.next()).isEqualTo(1);
        }
    }

    /** Two batches wait at the sender, eight at the receiver, and one is being delivered. */
    @ParameterizedTest
    @CsvSource({"0, 40000, 11264", "100000, 60, 11"})
    void aSlowSubscriberBoundsTheElementsInFlight(int bytes, int count, long bound) throws Exception {
        AtomicLong made = new AtomicLong();
        AtomicLong most = new AtomicLong();
        CompletionStage<Void> done = send(byte[].class, generate(count, n -> {
            made.incrementAndGet();
            return new byte[bytes];
        }));
        Collector<byte[]> slow = new Collector<>(1) {
            private long seen;

            @Override
            public void onNext(byte[] element) {
                if (seen++ % (count / 4) == 0) {
                    LockSupport.parkNanos(50_000_000);
                }
                most.accumulateAndGet(made.get() - seen, Math::max);
                subscription.join().request(1);
            }
        };
        receive(byte[].class).subscribe(slow);

        await(done);
        assertThat(made).hasValue(count);
        assertThat(most.get()).isBetween(1L, bound);
    }

    @Test
    void aSenderIsDoneOnlyWhenAllIsDelivered() throws Exception {
        CompletionStage<Void> done = send(Long.class, Flows.of(upTo(2)));
        Collector<Long> received = collect(receive(Long.class), 1);

        assertThat(received.next()).isZero();
        assertThat(done.toCompletableFuture()).isNotDone();
        await(received.subscription).request(1);
        await(done);
        assertThat(received.all()).containsExactly(1L);
    }

    @Test
    void channelsMeetNeitherMessagesNorEachOther() throws Exception {
        ValueRequest<String> message =
                on[1].nonBlocking().receiveObject(String.class, PointToPoint.ANY_SOURCE, PointToPoint.ANY_TAG);
        send(String.class, Flows.of(List.of("first")));
        send(String.class, Flows.of(List.of("second")));
        pipe(Flows.of(List.of("other tag")), on[0].streams().send(String.class, 1, TAG + 1));
        pipe(Flows.of(List.of("back")), on[1].streams().send(String.class, 0, TAG));

        assertThat(collect(on[1].streams().receive(String.class, 0, TAG + 1)).all())
                .containsExactly("other tag");
        assertThat(collect(receive(String.class)).all()).containsExactly("first");
        assertThat(collect(receive(String.class)).all()).containsExactly("second");
        assertThat(collect(on[0].streams().receive(String.class, 1, TAG)).all()).containsExactly("back");
        on[0].sendObject("message", 1, TAG);
        assertThat(message.get()).isEqualTo("message");
    }

    @Test
    void channelsCrossAnIntercommunicatorBothWays() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            if (world.rank() < 2) {
                Streams streams = mpi.self()
                        .intercommunicator(0, world, 1 - world.rank(), 0)
                        .streams();
                CompletionStage<Void> done = pipe(Flows.of(List.of(world.rank())), streams.send(int.class, 0, TAG));
                assertThat(collect(streams.receive(int.class, 0, TAG)).all()).containsExactly(1 - world.rank());
                await(done);
                assertThatThrownBy(() -> streams.shuffle(Long.class, n -> n, TAG))
                        .hasMessageContaining("intercommunicator");
            }
        });
    }

    @Test
    void theNullProcessDiscardsAndIsEmpty() throws Exception {
        await(pipe(Flows.of(upTo(5_000)), on[0].streams().send(Long.class, PointToPoint.PROC_NULL, TAG)));
        assertThat(collect(on[0].streams().receive(Long.class, PointToPoint.PROC_NULL, TAG))
                        .all())
                .isEmpty();
    }

    @Test
    void aSubscriberRunsOnItsOwnThreadAndMayCallTutti() throws Exception {
        send(Long.class, Flows.of(upTo(100)));
        receive(Long.class).subscribe(new Collector<>(Long.MAX_VALUE) {
            @Override
            public void onNext(Long element) {
                on[1].sendObject(Thread.currentThread().getName(), 2, TAG);
            }
        });

        for (int n = 0; n < 100; n++) {
            assertThat(on[2].receiveObject(String.class, 1, TAG)).isEqualTo("tutti-stream-receive-1");
        }
    }

    @Test
    void cancellationReachesThePublisher() throws Exception {
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        CompletionStage<Void> done = send(
                Long.class,
                subscriber -> subscriber.onSubscribe(new Flow.Subscription() {
                    @Override
                    public void request(long count) {}

                    @Override
                    public void cancel() {
                        cancelled.complete(null);
                    }
                }));
        await(collect(receive(Long.class)).subscription).cancel();

        await(cancelled);
        assertThat(failureOf(done)).isInstanceOf(CancellationException.class).hasMessage("rank 1 cancelled the stream");
    }

    @Test
    void aPublishersErrorFollowsItsElements() throws Exception {
        RuntimeException boom = new IllegalStateException("boom");
        Collector<Long> received = collect(receive(Long.class));
        await(received.subscription);
        CompletionStage<Void> done = send(Long.class, generate(Long.MAX_VALUE, n -> {
            if (n == 5_000) {
                throw boom;
            }
            return n;
        }));

        assertThat(received.failure()).hasMessage("streams.receive on rank 1: the stream failed on rank 0: " + boom);
        assertThat(new ArrayList<>(received.elements)).isEqualTo(upTo(5_000));
        assertThat(failureOf(done)).isSameAs(boom);
    }

    @Test
    void aSubscriberThatThrowsFailsBothEnds() throws Exception {
        CompletionStage<Void> done = send(Long.class, generate(Long.MAX_VALUE, Long::valueOf));
        Collector<Long> broken = new Collector<>(1) {
            @Override
            public void onNext(Long element) {
                throw new AssertionError("boom");
            }
        };
        receive(Long.class).subscribe(broken);

        assertThat(failureOf(broken.end)).isInstanceOf(AssertionError.class);
        assertThat(failureOf(done)).hasMessageContaining("failed on rank 1: java.lang.AssertionError: boom");
    }

    @Test
    void anElementThatCannotBeEncodedFailsBothEndsAfterThoseBeforeIt() throws Exception {
        Runnable lambda = () -> {};
        Collector<Object> received = collect(receive(Object.class));
        await(received.subscription);
        CompletionStage<Void> done = send(Object.class, generate(2_000, n -> n == 1_000 ? lambda : (Object) n));

        assertThat(failureOf(done)).hasMessageContaining("a lambda cannot be sent");
        assertThat(received.failure().errorClass()).isEqualTo(ErrorClass.TYPE);
        assertThat(received.elements).hasSize(1_000);
    }

    @Test
    void theReceiversTypeAndPolicyDecideWhatItTakes() throws Exception {
        CompletionStage<Void> done = send(String.class, Flows.of(List.of("text")));
        assertThat(collect(receive(Long.class)).failure()).hasMessageContaining("holds java.lang.String");
        assertThat(failureOf(done)).hasMessageContaining("failed on rank 1");

        List<Object> events = List.of(new Event("ann", 1));
        send(Object.class, Flows.of(events));
        assertThat(collect(receive(Object.class)).failure()).hasMessageContaining("Event is not on the allow-list");

        on[1].setObjectPolicy(ObjectPolicy.DEFAULT.allowClasses(Event.class));
        send(Object.class, Flows.of(events));
        assertThat(collect(receive(Object.class)).all()).isEqualTo(events);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 100_000})
    void aSizeLimitRefusesLargeElementsButNoBatchOfSmallOnes(int tooLarge) throws Exception {
        on[1].setObjectPolicy(ObjectPolicy.DEFAULT.withMaxBytes(200));
        Collector<byte[]> received = collect(receive(byte[].class));
        await(received.subscription);
        CompletionStage<Void> done = send(byte[].class, generate(600, n -> new byte[n == 500 ? tooLarge : 10]));

        assertThat(received.failure().errorClass()).isEqualTo(ErrorClass.VALUE_TOO_LARGE);
        assertThat(received.failure()).hasMessageEndingWith("size limit of 200");
        assertThat(received.elements).hasSize(500);
        assertThat(failureOf(done)).hasMessageContaining("size limit");
    }

    @Test
    void revokingTheCommunicatorFailsBothEndsThroughTheErrorHandler() throws Exception {
        CompletableFuture<MpiException> handled = new CompletableFuture<>();
        on[1].setErrorHandler((communicator, error) -> handled.complete(error));
        CompletionStage<Void> done = send(Long.class, generate(Long.MAX_VALUE, Long::valueOf));
        Collector<Long> received = collect(receive(Long.class), 1);
        received.next();
        on[2].recovery().revoke();

        assertThat(received.failure().errorClass()).isEqualTo(ErrorClass.REVOKED);
        assertThat(await(handled)).isSameAs(received.failure());
        assertThat(((MpiException) failureOf(done)).errorClass()).isEqualTo(ErrorClass.REVOKED);
    }

    @Test
    void badArgumentsAreNamed() {
        Streams streams = on[0].streams();

        assertThatThrownBy(() -> streams.send(Long.class, 3, TAG))
                .hasMessage("streams.send on rank 0: the destination is 3, but the ranks are 0 to 2");
        assertThatThrownBy(() -> streams.receive(Long.class, PointToPoint.ANY_SOURCE, TAG))
                .hasMessageContaining("the source is -2");
        assertThatThrownBy(() -> streams.receive(Long.class, 1, -1)).hasMessageContaining("the tag is -1");
        assertThatThrownBy(() -> streams.send(null, 1, TAG)).hasMessageContaining("the class is null");
        assertThatThrownBy(() -> streams.shuffle(Long.class, null, TAG))
                .hasMessageContaining("the key function is null");
        on[0].close();
        assertThatThrownBy(() -> streams.send(Long.class, 1, TAG)).hasMessageContaining("the communicator is closed");
    }

    @Test
    void aRankThatIsKilledOrClosesFailsEveryStreamThatNeedsIt() throws Exception {
        Mpi[] mpis = new Mpi[3];
        try (Ranks doomed = Ranks.onNodes(0, 0, 0)) {
            doomed.run(mpi -> mpis[mpi.world().rank()] = mpi);
            Streams survivor = mpis[0].world().streams();
            for (int victim = 1; victim <= 2; victim++) {
                Streams theirs = mpis[victim].world().streams();
                CompletionStage<Void> theirSender =
                        pipe(generate(Long.MAX_VALUE, Long::valueOf), theirs.send(Long.class, 0, TAG));
                Collector<Long> theirReceiver = collect(theirs.receive(Long.class, 0, TAG), 1);
                CompletionStage<Void> sender =
                        pipe(generate(Long.MAX_VALUE, Long::valueOf), survivor.send(Long.class, victim, TAG));
                Collector<Long> receiver = collect(survivor.receive(Long.class, victim, TAG), 1);
                Collector<Long> unmatched = collect(survivor.receive(Long.class, victim, TAG + 1), 0);
                receiver.next();
                theirReceiver.next();

                String cause = victim == 1 ? "rank 1 of the job has closed" : "rank 2 is lost";
                if (victim == 1) {
                    mpis[victim].close();
                } else {
                    doomed.kill(victim);
                }

                assertThat(failureOf(sender)).hasMessageContaining(cause);
                assertThat(receiver.failure().errorClass()).isEqualTo(ErrorClass.PROC_FAILED);
                assertThat(unmatched.failure()).hasMessageContaining(cause);
                assertThat(collect(survivor.receive(Long.class, victim, TAG)).failure())
                        .hasMessageContaining(cause);
                assertThat(failureOf(theirSender)).isInstanceOf(MpiException.class);
                assertThat(failureOf(theirReceiver.end)).isInstanceOf(MpiException.class);
            }
            assertThat(collect(survivor.shuffle(Long.class, n -> n, TAG))
                            .failure()
                            .errorClass())
                    .isEqualTo(ErrorClass.PROC_FAILED);
        }
    }
}
