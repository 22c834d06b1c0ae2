package io.tutti.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.Flows;
import io.tutti.Flows.Collector;
import io.tutti.Streams;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.stream.LongStream;

/** Steps of streams. */
final class StreamSteps {
    static final String PLANNED_FAILURE = "the publisher's planned failure";

    private enum End {
        COMPLETES,
        FAILS,
        IS_CANCELLED
    }

    private StreamSteps() {}

    /** Each rank streams to the next. */
    static Step channel(Generator choose) {
        Payload data = choose.payload(choose.below(1 << choose.below(12)));
        End end = choose.oneOf(End.class);
        return new Step("a channel of %s that %s".formatted(data, end), self -> {
            Streams streams = self.ranks.streams();
            Flow.Publisher<Long> own = Flows.generate(end == End.COMPLETES ? data.count() : Long.MAX_VALUE, index -> {
                if (end == End.FAILS && index == data.count()) {
                    throw new IllegalStateException(PLANNED_FAILURE);
                }
                return data.valueAt(self.rank, index);
            });
            CompletionStage<Void> sent = Flows.pipe(own, streams.send(Long.class, self.neighbor(1), data.tag()));
            self.checkpoint();
            Flow.Publisher<Long> incoming = streams.receive(Long.class, self.neighbor(-1), data.tag());
            Collector<Long> got =
                    end == End.IS_CANCELLED ? cancelAfter(incoming, data.count()) : Flows.collect(incoming);
            self.checkpoint();
            assertThat(endOf(got.end)).isEqualTo(end == End.FAILS ? end : End.COMPLETES);
            assertThat(endOf(sent)).isEqualTo(end);
            long[] elements = got.elements.stream().mapToLong(Long::longValue).toArray();
            // An error does not wait for a subscriber that has yet to ask for the elements before it.
            Payload due = end == End.FAILS && elements.length == 0 ? new Payload(data.tag(), 0) : data;
            due.check(elements, self.neighbor(-1));
        });
    }

    private static Collector<Long> cancelAfter(Flow.Publisher<Long> publisher, int count) {
        Collector<Long> collector = new Collector<>(count) {
            @Override
            public void onSubscribe(Flow.Subscription given) {
                super.onSubscribe(given);
                cancelIfSatisfied();
            }

            @Override
            public void onNext(Long element) {
                super.onNext(element);
                cancelIfSatisfied();
            }

            private void cancelIfSatisfied() {
                if (elements.size() == count) {
                    subscription.join().cancel();
                    end.complete(null);
                }
            }
        };
        publisher.subscribe(collector);
        return collector;
    }

    /** Throws any error that was not planned. */
    private static End endOf(CompletionStage<Void> stage) {
        try {
            Member.join(stage);
            return End.COMPLETES;
        } catch (CancellationException e) {
            return End.IS_CANCELLED;
        } catch (RuntimeException e) {
            if (!String.valueOf(e.getMessage()).contains(PLANNED_FAILURE)) {
                throw e;
            }
            return End.FAILS;
        }
    }

    static Step shuffle(Generator choose) {
        Payload data = choose.payload(choose.below(1 << choose.below(10)));
        return new Step("a shuffle of " + data, self -> {
            Streams streams = self.ranks.streams();
            Flow.Processor<Long, Long> shuffle = streams.shuffle(Long.class, value -> value, data.tag());
            Collector<Long> got = Flows.collect(shuffle);
            Flows.generate(data.count(), index -> data.valueAt(self.rank, index))
                    .subscribe(shuffle);
            self.checkpoint();
            Member.join(got.end);
            int expected = 0;
            for (int rank = 0; rank < self.size; rank++) {
                int source = rank;
                List<Long> ours = LongStream.of(data.of(source))
                        .boxed()
                        .filter(value -> streams.rankOf(value) == self.rank)
                        .toList();
                assertThat(got.elements.stream().filter(value -> data.rankOf(value) == source))
                        .isEqualTo(ours);
                expected += ours.size();
            }
            assertThat(got.elements).hasSize(expected);
        });
    }
}
