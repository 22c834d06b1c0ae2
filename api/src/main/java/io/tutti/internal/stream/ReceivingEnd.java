package io.tutti.internal.stream;

import io.tutti.error.MpiException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The end of a stream that hands what its channels bring to one subscriber. A batch is decoded, and its credit
 * returned, only when the subscriber asks for its first element.
 *
 * @param <T> the type of the elements
 */
final class ReceivingEnd<T> implements BatchPublisher<T>, Flow.Subscription {
    /** The batches that a sender may be ahead. */
    static final int WINDOW = 8;

    private final StreamTermination termination;
    private final Batches<T> batches;
    private final List<StreamChannel> channels;
    private final List<Lane> lanes;
    private final CompletionStage<?> ownSending;
    private final StreamMeter meter;
    private final DrainLoop loop;
    private final AtomicBoolean isTaken = new AtomicBoolean();

    /** A total since the start, which stops at the largest long. */
    private final AtomicLong requested = new AtomicLong();

    private volatile Flow.@Nullable Subscriber<Object> subscriber;
    private volatile boolean takesBatches;
    private volatile boolean isCancelled;
    private volatile boolean isOwnSendingSettled;

    /** The lane of each batch that waits, in the order in which they were seen. */
    private final Queue<Lane> turns = new ArrayDeque<>();

    private Iterator<?> current = Collections.emptyIterator();
    private long delivered;
    private long waitingBytes;
    private boolean isGreeted;

    /** The subscriber hears of the end only after {@code ownSending}, since it may then close the rank. */
    ReceivingEnd(
            StreamTermination termination,
            Batches<T> batches,
            List<StreamChannel> channels,
            CompletionStage<?> ownSending,
            StreamMeter meter) {
        this.termination = termination;
        this.batches = batches;
        this.channels = channels;
        this.ownSending = ownSending;
        this.meter = meter;
        lanes = channels.stream().map(Lane::new).toList();
        loop = termination.newLoop("receive", this::step);
    }

    ReceivingEnd<T> start() {
        termination.open(channels, loop);
        channels.forEach(channel -> channel.send(StreamSignal.credit(WINDOW, batches.acceptedBytes())));
        ownSending.whenComplete((nothing, error) -> {
            isOwnSendingSettled = true;
            loop.signal();
        });
        return this;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super T> candidate) {
        admit(candidate, false);
    }

    @Override
    public void subscribeToBatches(Flow.Subscriber<List<T>> candidate) {
        admit(candidate, true);
    }

    @SuppressWarnings("unchecked") // it gets elements or lists of them, whichever it takes
    private void admit(Flow.Subscriber<?> candidate, boolean wantsBatches) {
        Objects.requireNonNull(candidate, "subscriber");
        if (isTaken.getAndSet(true)) {
            candidate.onSubscribe(new Refusal());
            candidate.onError(new IllegalStateException("a stream between ranks takes only one subscriber"));
        } else {
            takesBatches = wantsBatches;
            subscriber = (Flow.Subscriber<Object>) candidate;
            loop.signal();
        }
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            termination.stop(termination.usersFailure(
                    new IllegalArgumentException("rule 3.9 forbids a non-positive subscription request: " + count)));
        } else {
            requested.accumulateAndGet(count, (total, more) -> total + Math.min(more, Long.MAX_VALUE - total));
            loop.signal();
        }
    }

    @Override
    public void cancel() {
        isCancelled = true;
        subscriber = null;
        termination.stop(termination.cancellation());
        loop.signal();
    }

    private DrainLoop.Wait step() {
        Flow.Subscriber<Object> target = subscriber;
        try {
            if (target != null && !isGreeted) {
                isGreeted = true;
                greet(target);
            }
            if (!termination.isStopped()) {
                advance(target);
            }
        } catch (Throwable thrown) {
            termination.stop(termination.failure(thrown));
        }
        boolean wasCancelled = isCancelled;
        if (wasCancelled || termination.isStopped()) {
            tellMeter(0, -waitingBytes);
        }
        // A channel settles only after this end's last note, which confirms the delivery or tells of a stop.
        boolean isOver = isOwnSendingSettled && channels.stream().allMatch(StreamChannel::isSettled);
        boolean isComplete = lanes.stream().allMatch(lane -> lane.isConfirmed);
        if (wasCancelled) {
            return DrainLoop.Wait.NONE;
        } else if (target == null || !isOver || !(isComplete || termination.isStopped())) {
            return current.hasNext() || !turns.isEmpty() ? DrainLoop.Wait.PROGRAM : DrainLoop.Wait.PEER;
        }
        subscriber = null;
        if (termination.isStopped()) {
            target.onError(termination.error());
        } else {
            target.onComplete();
        }
        return DrainLoop.Wait.NONE;
    }

    private void tellMeter(int elements, long moreBytes) {
        waitingBytes += moreBytes;
        meter.onReceiverBatch(elements, moreBytes);
    }

    private void greet(Flow.Subscriber<Object> target) {
        try {
            target.onSubscribe(this);
        } catch (Throwable thrown) {
            termination.stop(termination.usersFailure(thrown));
        }
    }

    private void advance(Flow.@Nullable Subscriber<Object> target) {
        StreamTermination.Stop trouble = null;
        for (Lane lane : lanes) {
            StreamTermination.Stop found = lane.listen();
            trouble = trouble == null ? found : trouble;
        }
        // What came before the trouble is delivered first, but only as far as the subscriber has asked.
        while (target != null && delivered < requested.get() && !termination.isStopped() && hasElement()) {
            delivered++;
            try {
                target.onNext(current.next());
            } catch (Throwable thrown) {
                termination.stop(termination.usersFailure(thrown));
            }
        }
        if (trouble != null) {
            termination.stop(trouble);
        } else if (!current.hasNext() && !termination.isStopped()) {
            lanes.forEach(Lane::confirmIfDelivered);
        }
    }

    /** Opens the next batch if the current one is used up. */
    private boolean hasElement() {
        for (Lane lane; !current.hasNext() && (lane = turns.poll()) != null; ) {
            byte[] bytes = lane.waiting.remove();
            List<T> batch = List.of(batches.decode(bytes));
            tellMeter(batch.size(), -bytes.length);
            current = (takesBatches ? List.of(batch) : batch).iterator();
            if (!lane.hasEnded) {
                lane.channel.send(StreamSignal.credit(1, batches.acceptedBytes()));
            }
        }
        return current.hasNext();
    }

    /** What has come from one sender. */
    private final class Lane {
        final StreamChannel channel;
        final Queue<byte[]> waiting = new ArrayDeque<>();
        boolean hasEnded;
        boolean isConfirmed;

        Lane(StreamChannel channel) {
            this.channel = channel;
        }

        /** Takes in the notes that have arrived, and returns the reason to stop if there is one. */
        StreamTermination.@Nullable Stop listen() {
            MpiException failure = channel.failure();
            for (StreamSignal note; (note = channel.poll()) != null; ) {
                switch (note.kind()) {
                    case BATCH -> {
                        waiting.add(note.payload());
                        turns.add(this);
                        tellMeter(0, note.payload().length);
                    }
                    case END -> hasEnded = true;
                    default -> {
                        return StreamTermination.heard(note);
                    }
                }
            }
            return failure == null ? null : termination.failure(failure);
        }

        void confirmIfDelivered() {
            if (hasEnded && waiting.isEmpty() && !isConfirmed) {
                isConfirmed = true;
                channel.send(StreamSignal.END);
            }
        }
    }

    /** What a second subscriber gets before its error. */
    private static final class Refusal implements Flow.Subscription {
        @Override
        public void request(long count) {}

        @Override
        public void cancel() {}
    }
}
