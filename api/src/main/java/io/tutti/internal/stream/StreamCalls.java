package io.tutti.internal.stream;

import io.tutti.PointToPoint;
import io.tutti.StreamSender;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.api.StreamContexts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a communicator's streams, and puts their ends together. */
public final class StreamCalls {
    public static final Object EVERY_RANK = new Object();

    private final CommunicatorState context;
    private final StreamContexts contexts;

    public StreamCalls(CommunicatorState context) {
        this.context = context;
        contexts = new StreamContexts(context);
    }

    public <T> StreamSender<T> send(Class<? super T> type, int destination, int tag) {
        Batches<T> batches = new Batches<>(context, type);
        StreamTermination termination = new StreamTermination(context, "streams.send");
        return new SendingEnd<>(termination, batches, channelTo(destination, true, tag), element -> 0).start();
    }

    public <T> Flow.Publisher<T> receive(Class<? super T> type, int source, int tag) {
        Batches<T> batches = new Batches<>(context, type);
        StreamTermination termination = new StreamTermination(context, "streams.receive");
        return new ReceivingEnd<>(
                        termination, batches, channelTo(source, false, tag), CompletableFuture.completedFuture(null))
                .start();
    }

    public <T> Flow.Processor<T, T> shuffle(
            Class<? super T> type, Function<? super T, ? extends @Nullable Object> key, int tag) {
        Batches<T> batches = new Batches<>(context, type);
        Arguments.present(key, "key function");
        Arguments.tag(tag);
        int ranks = shufflers();
        ToIntFunction<T> router = element -> {
            Object value = key.apply(element);
            return value == EVERY_RANK ? SendingEnd.ALL_WIRES : Keys.rankOf(value, ranks);
        };
        List<StreamChannel> out;
        List<StreamChannel> in;
        synchronized (this) {
            out = channelsToAll(true, tag);
            in = channelsToAll(false, tag);
        }
        StreamTermination termination = new StreamTermination(context, "streams.shuffle");
        SendingEnd<T> sending = new SendingEnd<>(termination, batches, out, router).start();
        return new Shuffle<>(sending, new ReceivingEnd<>(termination, batches, in, sending.done()).start());
    }

    public int rankOf(@Nullable Object key) {
        return Keys.rankOf(key, shufflers());
    }

    private int shufflers() {
        if (context.isInter()) {
            throw new MpiException(ErrorClass.COMM, "an intercommunicator has no shuffle");
        }
        return context.size();
    }

    private List<StreamChannel> channelTo(int rank, boolean isSending, int tag) {
        Arguments.tag(tag);
        return rank == PointToPoint.PROC_NULL
                ? List.of()
                : List.of(new StreamChannel(context, contexts.next(false, isSending, rank, tag)));
    }

    private List<StreamChannel> channelsToAll(boolean isSending, int tag) {
        return IntStream.range(0, context.size())
                .mapToObj(rank -> new StreamChannel(context, contexts.next(true, isSending, rank, tag)))
                .toList();
    }

    private record Shuffle<T>(Flow.Subscriber<T> input, BatchPublisher<T> output)
            implements Flow.Processor<T, T>, BatchPublisher<T> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            input.onSubscribe(subscription);
        }

        @Override
        public void onNext(T element) {
            input.onNext(element);
        }

        @Override
        public void onError(Throwable error) {
            input.onError(error);
        }

        @Override
        public void onComplete() {
            input.onComplete();
        }

        @Override
        public void subscribe(Flow.Subscriber<? super T> subscriber) {
            output.subscribe(subscriber);
        }

        @Override
        public void subscribeToBatches(Flow.Subscriber<List<T>> subscriber) {
            output.subscribeToBatches(subscriber);
        }
    }
}
