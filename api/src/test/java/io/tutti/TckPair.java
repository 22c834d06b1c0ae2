package io.tutti;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.TestEnvironment;

/** Two ranks, on whose streams one thread runs the Reactive Streams TCK. */
final class TckPair implements AutoCloseable {
    private static final long SIGNAL_MILLIS = 10_000;
    private static final long NO_SIGNAL_MILLIS = 20;
    private static final long POLL_MILLIS = 5;
    private static final long LONGEST_SLEEP_MILLIS = 200;

    private final Ranks ranks = Ranks.onNodes(0, 0);
    private final Streams[] streams = new Streams[2];

    TckPair() {
        ranks.run(mpi -> streams[mpi.world().rank()] = mpi.world().streams());
    }

    static TestEnvironment environment() {
        return new TestEnvironment(SIGNAL_MILLIS, NO_SIGNAL_MILLIS, POLL_MILLIS) {
            /** One test waits for no signal, but for as long as the others wait for one. */
            @Override
            public void verifyNoAsyncErrors(long millis) {
                super.verifyNoAsyncErrors(Math.min(millis, LONGEST_SLEEP_MILLIS));
            }

            @Override
            public <T> ManualSubscriber<T> newManualSubscriber(Publisher<T> publisher, long millis)
                    throws InterruptedException {
                ManualSubscriber<T> subscriber = new PatientSubscriber<>(this);
                subscribe(publisher, subscriber, millis);
                return subscriber;
            }
        };
    }

    /** What rank 1 receives when rank 0 sends these. */
    Flow.Publisher<Long> carry(Flow.Publisher<Long> elements) {
        elements.subscribe(streams[0].send(Long.class, 1, 0));
        return streams[1].receive(Long.class, 0, 0);
    }

    /** A channel whose publisher has failed. */
    Flow.Publisher<Long> failed() {
        return carry(Flows.generate(1, index -> {
            throw new IllegalStateException("no element");
        }));
    }

    /** A sender on rank 0, to a subscriber that takes everything. */
    Flow.Subscriber<Long> sender() {
        Flows.collect(streams[1].receive(Long.class, 0, 0));
        return streams[0].send(Long.class, 1, 0);
    }

    /** Rank 0's part of a shuffle in which it has all the elements and all the keys. */
    Flow.Processor<Long, Long> shuffle() {
        int key = IntStream.iterate(0, next -> next + 1)
                .filter(candidate -> streams[0].rankOf(candidate) == 0)
                .findFirst()
                .orElseThrow();
        Flow.Processor<Long, Long> other = streams[1].shuffle(Long.class, element -> key, 0);
        Flows.of(List.<Long>of()).subscribe(other);
        Flows.collect(other);
        return streams[0].shuffle(Long.class, element -> key, 0);
    }

    @Override
    public void close() {
        ranks.close();
    }

    /** The TCK's own gives up on an error after one poll, whatever its time-out. This one waits for the time-out. */
    private static final class PatientSubscriber<T> extends TestEnvironment.ManualSubscriberWithSubscriptionSupport<T> {
        private final CountDownLatch failed = new CountDownLatch(1);

        PatientSubscriber(TestEnvironment environment) {
            super(environment);
        }

        @Override
        public void onError(Throwable error) {
            try {
                super.onError(error);
            } finally {
                failed.countDown();
            }
        }

        @Override
        public <E extends Throwable> E expectError(Class<E> expected, long millis, long pollMillis, String message)
                throws Exception {
            failed.await(millis, TimeUnit.MILLISECONDS);
            return super.expectError(expected, millis, pollMillis, message);
        }
    }
}
