package io.tutti.pekko;

import io.tutti.Communicator;
import io.tutti.StreamSender;
import io.tutti.Streams;
import io.tutti.buffer.Buffer;
import io.tutti.buffer.Datatype;
import io.tutti.internal.stream.BatchPublisher;
import io.tutti.op.Op;
import java.lang.reflect.Array;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Processor;
import java.util.concurrent.Flow.Publisher;
import java.util.concurrent.Flow.Subscriber;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.javadsl.AsPublisher;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.JavaFlowSupport;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.jspecify.annotations.Nullable;

/**
 * Stages that join the Pekko Streams pipelines of several ranks. They run in the application's own actor system.
 *
 * <pre>{@code
 * events.via(PekkoStreams.shuffle(world, Event.class, Event::user, TAG))
 *         .via(countPerWindow)
 *         .via(PekkoStreams.allreduce(world, Datatype.LONG, LongOp.SUM))
 *         .runForeach(this::publish, system);
 * }</pre>
 *
 * <p>Like any stage these are blueprints: each run makes the call of {@link Streams} anew, before {@code run} returns.
 */
public final class PekkoStreams {
    private static final int BUFFERED_BATCHES = 4;

    private PekkoStreams() {}

    /** Returns a source of what another rank sends, as {@link Streams#receive} does. */
    public static <T> Source<T, NotUsed> source(Communicator communicator, Class<? super T> type, int source, int tag) {
        return PekkoStreams.<T>outlet()
                .mapMaterializedValue(output -> join(communicator.streams().receive(type, source, tag), output));
    }

    /** Returns a sink to another rank, as {@link Streams#send} does. Its value is {@link StreamSender#done}. */
    public static <T> Sink<T, CompletionStage<Done>> sink(
            Communicator communicator, Class<? super T> type, int destination, int tag) {
        return JavaFlowSupport.Sink.<T>asPublisher(AsPublisher.WITHOUT_FANOUT).mapMaterializedValue(publisher -> {
            StreamSender<T> sender = communicator.streams().send(type, destination, tag);
            publisher.subscribe(sender);
            return sender.done().thenApply(nothing -> Done.getInstance());
        });
    }

    /** Returns a flow that brings each element to the rank of its key, as {@link Streams#shuffle} does. */
    public static <T> Flow<T, T, NotUsed> shuffle(
            Communicator communicator,
            Class<? super T> type,
            Function<? super T, ? extends @Nullable Object> key,
            int tag) {
        return flowOf(() -> communicator.streams().shuffle(type, key, tag));
    }

    /** Like {@link #shuffle}, with the placement of {@link Streams#consistentShuffle}. */
    public static <T> Flow<T, T, NotUsed> consistentShuffle(
            Communicator communicator,
            Class<? super T> type,
            Function<? super T, ? extends @Nullable Object> key,
            int tag) {
        return flowOf(() -> communicator.streams().consistentShuffle(type, key, tag));
    }

    private static <T> Flow<T, T, NotUsed> flowOf(Supplier<Processor<T, T>> opener) {
        return Flow.fromSinkAndSourceMat(
                JavaFlowSupport.Sink.<T>asPublisher(AsPublisher.WITHOUT_FANOUT),
                PekkoStreams.<T>outlet(),
                (input, output) -> {
                    Processor<T, T> shuffle = opener.get();
                    input.subscribe(shuffle);
                    return join(shuffle, output);
                });
    }

    /**
     * Returns a flow whose n-th element is a new array that combines the n-th arrays of all ranks. If the stream of one
     * rank ends, fails or is cancelled while others go on, theirs fail.
     *
     * <p>Each run works on a {@linkplain Communicator#duplicate duplicate} of the communicator, so all ranks must run
     * it in the same order among their calls that create communicators.
     */
    public static <A> Flow<A, A, NotUsed> allreduce(Communicator communicator, Datatype<A> type, Op<A> op) {
        return Flow.fromGraph(new CollectiveStage<A>(communicator, (ranks, own) -> {
            Buffer<A> input = Buffer.of(own, type);
            @SuppressWarnings("unchecked") // an array like the one given
            A result = (A) Array.newInstance(own.getClass().componentType(), Array.getLength(own));
            ranks.allreduce(input, Buffer.of(result, type), op);
            return result;
        }));
    }

    /** Like {@link #allreduce}, for objects, which are combined in rank order. */
    public static <T> Flow<T, T, NotUsed> allreduceObjects(
            Communicator communicator, Class<? super T> type, BinaryOperator<T> op) {
        return Flow.fromGraph(
                new CollectiveStage<T>(communicator, (ranks, own) -> ranks.allreduceObjects(own, type, op)));
    }

    /** Takes whole batches, since whatever enters a pipeline is a message to its actor. */
    private static <T> Source<T, Subscriber<List<T>>> outlet() {
        return JavaFlowSupport.Source.<List<T>>asSubscriber()
                .via(Flow.<List<T>>create()
                        .<T>mapConcat(batch -> batch)
                        .addAttributes(Attributes.inputBuffer(BUFFERED_BATCHES, BUFFERED_BATCHES)));
    }

    private static <T> NotUsed join(Publisher<T> receivingEnd, Subscriber<List<T>> outlet) {
        ((BatchPublisher<T>) receivingEnd).subscribeToBatches(outlet);
        return NotUsed.getInstance();
    }
}
