package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** Publishers and subscribers for the tests of streams. */
public final class Flows {
    static final long PATIENCE_SECONDS = 30;

    private Flows() {}

    /** Makes each element when it is requested, on the requester's thread. It fails if {@code element} throws. */
    public static <T> Flow.Publisher<T> generate(long count, LongFunction<T> element) {
        return subscriber -> subscriber.onSubscribe(new Flow.Subscription() {
            private long next;
            private volatile boolean isOver;

            @Override
            public void request(long more) {
                try {
                    for (long left = more; left > 0 && next < count && !isOver; left--) {
                        subscriber.onNext(element.apply(next++));
                    }
                    if (next == count && !isOver) {
                        isOver = true;
                        subscriber.onComplete();
                    }
                } catch (RuntimeException e) {
                    isOver = true;
                    subscriber.onError(e);
                }
            }

            @Override
            public void cancel() {
                isOver = true;
            }
        });
    }

    static <T> Flow.Publisher<T> of(List<T> elements) {
        return generate(elements.size(), index -> elements.get((int) index));
    }

    static List<Long> upTo(long count) {
        return LongStream.range(0, count).boxed().toList();
    }

    public static <T> CompletionStage<Void> pipe(Flow.Publisher<T> publisher, StreamSender<T> sender) {
        publisher.subscribe(sender);
        return sender.done();
    }

    static <T> T await(CompletionStage<T> stage) throws Exception {
        return stage.toCompletableFuture().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    static Throwable failureOf(CompletionStage<?> stage) throws Exception {
        Throwable failure = await(stage.handle((value, error) -> error));
        assertThat(failure).as("the failure").isNotNull();
        return failure instanceof CompletionException ? failure.getCause() : failure;
    }

    public static <T> Collector<T> collect(Flow.Publisher<T> publisher) {
        return collect(publisher, Long.MAX_VALUE);
    }

    static <T> Collector<T> collect(Flow.Publisher<T> publisher, long demand) {
        Collector<T> collector = new Collector<>(demand);
        publisher.subscribe(collector);
        return collector;
    }

    public static class Collector<T> implements Flow.Subscriber<T> {
        public final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
        public final BlockingQueue<T> elements = new LinkedBlockingQueue<>();
        public final CompletableFuture<Void> end = new CompletableFuture<>();
        private final long demand;

        public Collector(long demand) {
            this.demand = demand;
        }

        T next() throws InterruptedException {
            T element = elements.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            assertThat(element).as("the next element").isNotNull();
            return element;
        }

        List<T> all() throws Exception {
            await(end);
            return new ArrayList<>(elements);
        }

        MpiException failure() throws Exception {
            return (MpiException) failureOf(end);
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription.complete(given);
            if (demand > 0) {
                given.request(demand);
            }
        }

        @Override
        public void onNext(T element) {
            elements.add(element);
        }

        @Override
        public void onError(Throwable error) {
            end.completeExceptionally(error);
        }

        @Override
        public void onComplete() {
            end.complete(null);
        }
    }
}
