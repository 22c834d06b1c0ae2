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
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a communicator's streams, and puts their ends together. */
public final class StreamCalls {
    public static final Object EVERY_RANK = new Object();

    private final CommunicatorState context;
    private final StreamContexts contexts;
    private final Supplier<String> communicatorName;

    /** Those of the ranks, once a consistent placement has needed them. */
    private volatile long @Nullable [] identities;

    public StreamCalls(CommunicatorState context, Supplier<String> communicatorName) {
        this.context = context;
        this.communicatorName = communicatorName;
        contexts = new StreamContexts(context);
    }

    public <T> StreamSender<T> send(Class<? super T> type, int destination, int tag) {
        Batches<T> batches = new Batches<>(context, type);
        StreamTermination termination = new StreamTermination(context, "streams.send");
        return new SendingEnd<>(
                        termination, batches, channelTo(destination, true, tag), element -> 0, meter("channel", tag))
                .start();
    }

    public <T> Flow.Publisher<T> receive(Class<? super T> type, int source, int tag) {
        Batches<T> batches = new Batches<>(context, type);
        StreamTermination termination = new StreamTermination(context, "streams.receive");
        return new ReceivingEnd<>(
                        termination,
                        batches,
                        channelTo(source, false, tag),
                        CompletableFuture.completedFuture(null),
                        meter("channel", tag))
                .start();
    }

    /** Brings each element to the rank that {@code placement} gives for its key. */
    public <T> Flow.Processor<T, T> shuffle(
            Class<? super T> type,
            Function<? super T, ? extends @Nullable Object> key,
            int tag,
            ToIntFunction<@Nullable Object> placement) {
        Batches<T> batches = new Batches<>(context, type);
        Arguments.present(key, "key function");
        Arguments.tag(tag);
        ToIntFunction<T> router = element -> {
            Object value = key.apply(element);
            return value == EVERY_RANK ? SendingEnd.ALL_WIRES : placement.applyAsInt(value);
        };
        List<StreamChannel> out;
        List<StreamChannel> in;
        synchronized (this) {
            out = channelsToAll(true, tag);
            in = channelsToAll(false, tag);
        }
        StreamTermination termination = new StreamTermination(context, "streams.shuffle");
        StreamMeter meter = meter("shuffle", tag);
        SendingEnd<T> sending = new SendingEnd<>(termination, batches, out, router, meter).start();
        return new Shuffle<>(sending, new ReceivingEnd<>(termination, batches, in, sending.done(), meter).start());
    }

    public ToIntFunction<@Nullable Object> placement() {
        int ranks = shufflers();
        return key -> Keys.rankOf(key, ranks);
    }

    public ToIntFunction<@Nullable Object> consistentPlacement() {
        long[] known = identities;
        long[] all = known != null
                ? known
                : IntStream.range(0, shufflers())
                        .map(context.members()::peerAt)
                        .mapToLong(context.instance().rank().peerTable()::identityOf)
                        .toArray();
        identities = all;
        return key -> Keys.consistentRankOf(key, all);
    }

    /** The name leaves out all that a program does not choose, and so is the same from one run to the next. */
    private StreamMeter meter(String kind, int tag) {
        String name = communicatorName.get();
        return context.instance().monitor().streams().named(kind + " " + tag + (name.isEmpty() ? "" : " on " + name));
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
