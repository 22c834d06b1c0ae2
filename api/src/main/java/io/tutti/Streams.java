package io.tutti;

import io.tutti.error.MpiException;
import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.stream.StreamCalls;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that carry streams of objects between the ranks of a communicator, with back-pressure from end to end.
 *
 * <pre>{@code
 * StreamSender<Event> sender = world.streams().send(Event.class, 1, TAG);  // on rank 0
 * events.subscribe(sender);
 * sender.done().toCompletableFuture().join();
 *
 * world.streams().receive(Event.class, 0, TAG).subscribe(subscriber);      // on rank 1
 * }</pre>
 *
 * <p>No call waits. The n-th {@link #send} to a rank with a tag goes with that rank's n-th {@link #receive} from this
 * one with that tag, and shuffles pair up likewise. Their tags have nothing to do with those of messages.
 *
 * <p>Elements are copied as {@link PointToPoint#sendObject} copies them, but some time after {@code onNext}, so do not
 * change one that was published. The receiver's {@linkplain Communicator#setObjectPolicy policy} at the time of its
 * call applies. Publishers and subscribers are called on threads of the stream's own; they may block and call Tutti.
 */
public final class Streams {
    /** As the key of an element in a {@link #shuffle}: each rank gets a copy. It suits watermarks. */
    public static final Object EVERY_RANK = StreamCalls.EVERY_RANK;

    private final CommunicatorState context;
    private final StreamCalls channels;

    Streams(CommunicatorState context, Supplier<String> communicatorName) {
        this.context = context;
        channels = new StreamCalls(context, communicatorName);
    }

    /**
     * Opens the sending end of a channel. Subscribe it to one publisher.
     *
     * @param destination a rank, or {@link PointToPoint#PROC_NULL} to discard the elements
     * @param tag any number from 0 up
     */
    public <T> StreamSender<T> send(Class<? super T> type, int destination, int tag) {
        return context.call("streams.send", () -> channels.send(type, destination, tag));
    }

    /**
     * Opens the receiving end of a channel, for one subscriber. It gets the elements in order, and then either
     * completion or an {@link MpiException}: the sender's publisher has failed, its rank has failed or closed, or an
     * element was refused.
     *
     * @param type the type that the sender gave, or a supertype
     * @param source a rank, or {@link PointToPoint#PROC_NULL} for an empty stream
     */
    public <T> Flow.Publisher<T> receive(Class<? super T> type, int source, int tag) {
        return context.call("streams.receive", () -> channels.receive(type, source, tag));
    }

    /**
     * Opens this rank's part of a shuffle, which all ranks open. What any of them publishes to it comes out on the
     * {@linkplain #rankOf rank of its key}, and elements from one rank stay in order. It completes once all inputs
     * have, and this rank's elements have all been delivered. If a rank fails or cancels, it fails on those that still
     * need that rank.
     */
    public <T> Flow.Processor<T, T> shuffle(
            Class<? super T> type, Function<? super T, ? extends @Nullable Object> key, int tag) {
        return context.call("streams.shuffle", () -> channels.shuffle(type, key, tag, channels.placement()));
    }

    /**
     * Like {@link #shuffle}, but an element comes out on the {@linkplain #consistentRankOf consistent rank} of its key.
     * All ranks open the same kind of shuffle.
     */
    public <T> Flow.Processor<T, T> consistentShuffle(
            Class<? super T> type, Function<? super T, ? extends @Nullable Object> key, int tag) {
        return context.call(
                "streams.consistentShuffle", () -> channels.shuffle(type, key, tag, channels.consistentPlacement()));
    }

    /**
     * Returns the rank to which a shuffle sends a key. It depends on the key's value and the number of ranks alone.
     *
     * @param key null, a string, a boxed primitive, a big number, a UUID, a value of {@code java.time}, an enum or a
     *     class; or a record, list, set, map, entry, optional or array of these. Any other is refused, since its hash
     *     code may differ from one JVM to the next.
     */
    public int rankOf(@Nullable Object key) {
        return context.call("streams.rankOf", () -> channels.placement().applyAsInt(key));
    }

    /**
     * Returns the rank to which a {@link #consistentShuffle} sends a key. It depends on the key's value and on which
     * processes are in the communicator, but not on their order. In a communicator with one more process, about 1/n of
     * the keys go to that one and no others move; in one with a process less, only that one's keys move. A later job
     * places the keys anew. The time that it takes grows with the number of ranks.
     *
     * @param key as for {@link #rankOf}
     */
    public int consistentRankOf(@Nullable Object key) {
        return context.call(
                "streams.consistentRankOf", () -> channels.consistentPlacement().applyAsInt(key));
    }
}
