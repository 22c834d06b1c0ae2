package io.tutti;

import static io.tutti.Flows.await;
import static io.tutti.Flows.collect;
import static io.tutti.Flows.failureOf;
import static io.tutti.Flows.generate;
import static io.tutti.Flows.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Flows.Collector;
import io.tutti.op.IntOp;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ShuffleTest {
    private static final int SIZE = 3;
    private static Ranks ranks;

    record Event(int origin, long number) {}

    @BeforeAll
    static void start() {
        ranks = Ranks.onNodes(0, 0, 1);
    }

    @AfterAll
    static void stop() {
        ranks.close();
    }

    private static Flow.Publisher<Event> shuffle(Mpi mpi, Flow.Publisher<Event> input, Function<Event, ?> key) {
        Flow.Processor<Event, Event> shuffle = mpi.world().streams().shuffle(Event.class, key, 0);
        input.subscribe(shuffle);
        return shuffle;
    }

    private static Flow.Publisher<Event> events(Mpi mpi, long count) {
        int rank = mpi.world().rank();
        return generate(count, number -> new Event(rank, number));
    }

    @Test
    void eachElementReachesTheRankOfItsKeyInOrderAndAllMayCloseAtOnce() {
        try (Ranks own = Ranks.onNodes(0, 0, 1)) {
            own.run(mpi -> {
                Streams streams = mpi.world().streams();
                int rank = mpi.world().rank();
                Function<Long, Object> key = number -> number % 100 == 0 ? Streams.EVERY_RANK : (Object) number;
                List<Long> owned = upTo(10_000L * SIZE).stream()
                        .filter(number -> key.apply(number) == Streams.EVERY_RANK || streams.rankOf(number) == rank)
                        .toList();

                List<Event> received = collect(shuffle(mpi, events(mpi, 10_000L * rank), key.compose(Event::number)))
                        .all();
                mpi.close();

                for (int origin = 0; origin < SIZE; origin++) {
                    int from = origin;
                    assertThat(received.stream()
                                    .filter(event -> event.origin == from)
                                    .map(Event::number)
                                    .toList())
                            .isEqualTo(owned.stream()
                                    .filter(number -> number < 10_000L * from)
                                    .toList());
                }
            });
        }
    }

    @Test
    void oneRankThatTakesNothingHoldsBackEveryPublisher() {
        ranks.run(mpi -> {
            Communicator world = mpi.world();
            AtomicLong made = new AtomicLong();
            Flow.Publisher<Event> input = generate(100_000, number -> new Event(0, made.incrementAndGet()));
            Collector<Event> received =
                    collect(shuffle(mpi, input, Event::number), world.rank() == 2 ? 0 : Long.MAX_VALUE);
            for (long before = -1; before != made.get(); Thread.sleep(100)) {
                before = made.get();
            }

            // Six batches wait at the sender and eight at the receiver.
            assertThat(upTo(made.get()).stream()
                            .filter(n -> world.streams().rankOf(n + 1) == 2)
                            .count())
                    .isLessThanOrEqualTo(14 * 1024);
            world.barrier();
            await(received.subscription).request(Long.MAX_VALUE);
            assertThat(world.allreduce(received.all().size(), IntOp.SUM)).isEqualTo(SIZE * 100_000);
        });
    }

    @Test
    void everyRankLearnsTheFirstCauseOfAFailure() {
        ranks.run(mpi -> {
            boolean isCulprit = mpi.world().rank() == 1;
            Function<Event, Long> key = event -> 1_000 / (isCulprit ? 1_000 - event.number : 1);

            Throwable failure = failureOf(collect(shuffle(mpi, events(mpi, Long.MAX_VALUE), key)).end);

            if (isCulprit) {
                assertThat(failure).isInstanceOf(ArithmeticException.class);
            } else {
                assertThat(failure)
                        .hasMessageStartingWith(
                                "streams.shuffle on rank %d: the stream failed on rank 1: java.lang.Arithmetic",
                                mpi.world().rank());
            }
        });
    }

    @Test
    void aRankThatCancelsFailsTheOthers() {
        ranks.run(mpi -> {
            Collector<Event> received = collect(shuffle(mpi, events(mpi, Long.MAX_VALUE), Event::number), 0);
            if (mpi.world().rank() == 2) {
                await(received.subscription).cancel();
            } else {
                assertThat(received.failure()).hasMessageEndingWith("rank 2 cancelled the stream");
            }
        });
    }
}
