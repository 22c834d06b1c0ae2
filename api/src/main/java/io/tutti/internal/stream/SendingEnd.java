package io.tutti.internal.stream;

import io.tutti.StreamSender;
import io.tutti.error.MpiException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.ToIntFunction;

/**
 * The end of a stream that deals a publisher's elements to its channels.
 *
 * <p>No timer is involved in batching. An element leaves at once if the receiver has taken up all that went before.
 * Otherwise it has something to work on, and elements gather until it takes that up or they fill a batch.
 *
 * @param <T> the type of the elements
 */
final class SendingEnd<T> extends Upstream<T> implements StreamSender<T> {
    static final int ALL_WIRES = -1;

    /** The queues together hold two full batches for each channel, but no more than this many. */
    private static final int MAX_QUEUED_BATCHES = 16;

    private final StreamTermination termination;
    private final Batches<T> batches;
    private final List<StreamChannel> channels;
    private final List<Lane> lanes;
    private final ToIntFunction<T> router;
    private final StreamMeter meter;
    private final DrainLoop loop;

    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private long taken;
    private boolean hasTakenAll;

    // What the meter has yet to hear, and what it has heard last.
    private long newlySent;
    private long meteredQueued;
    private int meteredBlocked;

    SendingEnd(
            StreamTermination termination,
            Batches<T> batches,
            List<StreamChannel> channels,
            ToIntFunction<T> router,
            StreamMeter meter) {
        super(termination);
        this.termination = termination;
        this.batches = batches;
        this.channels = channels;
        this.router = router;
        this.meter = meter;
        lanes = channels.stream().map(Lane::new).toList();
        loop = termination.newLoop("send", this::step);
    }

    SendingEnd<T> start() {
        termination.open(channels, loop);
        loop.signal();
        return this;
    }

    @Override
    public CompletionStage<Void> done() {
        return done.copy();
    }

    @Override
    void onNews() {
        loop.signal();
    }

    private DrainLoop.Wait step() {
        try {
            if (!termination.isStopped()) {
                advance();
            }
        } catch (Throwable thrown) {
            termination.stop(termination.failure(thrown));
        }
        tellMeter();
        boolean isDelivered = hasTakenAll && error() == null && lanes.stream().allMatch(lane -> lane.isConfirmed);
        if (isDelivered) {
            done.complete(null);
        } else if (termination.isStopped() && channels.stream().allMatch(StreamChannel::isSettled)) {
            done.completeExceptionally(termination.errorForSender());
        }
        if (done.isDone()) {
            return DrainLoop.Wait.NONE;
        }
        return hasTakenAll || lanes.stream().anyMatch(Lane::isBusy) ? DrainLoop.Wait.PEER : DrainLoop.Wait.PROGRAM;
    }

    private void tellMeter() {
        long queued = 0;
        int blocked = 0;
        for (int i = 0; i < lanes.size() && !termination.isStopped(); i++) {
            Lane lane = lanes.get(i);
            queued += lane.queue.size();
            blocked |= lane.credit <= 0 && !lane.queue.isEmpty() ? 1 : 0;
        }
        meter.onSenderStep(newlySent, queued - meteredQueued, blocked - meteredBlocked);
        newlySent = 0;
        meteredQueued = queued;
        meteredBlocked = blocked;
    }

    private void advance() {
        lanes.forEach(Lane::listen);
        quietUntil(0);
        hasTakenAll = hasEnded();
        for (T element; (element = poll()) != null; taken++) {
            deal(element);
        }
        Throwable error = hasTakenAll ? error() : null;
        long queued = 0;
        for (Lane lane : lanes) {
            // An error waits for no credit, and neither do the few elements before it.
            lane.flush(error != null);
            if (hasTakenAll && error == null && lane.queue.isEmpty()) {
                lane.channel.send(StreamSignal.END);
            }
            queued += lane.queue.size();
        }
        if (error != null) {
            termination.stop(termination.usersFailure(error));
        }
        int capacity = lanes.isEmpty()
                ? Batches.MAX_ELEMENTS
                : batches.length() * Math.min(2 * lanes.size(), MAX_QUEUED_BATCHES);
        allow(taken + capacity - queued, capacity / 2);
        if (lanes.stream().allMatch(Lane::isBusy) && !lanes.isEmpty()) {
            quietUntil(taken + batches.length());
        }
    }

    private void deal(T element) {
        int index = lanes.isEmpty() ? ALL_WIRES : router.applyAsInt(element);
        if (index == ALL_WIRES) {
            lanes.forEach(lane -> lane.queue.add(element));
        } else {
            lanes.get(index).queue.add(element);
        }
    }

    /** What is bound for one receiver, and the credit that it has given. */
    private final class Lane {
        final StreamChannel channel;
        final Deque<T> queue = new ArrayDeque<>();
        int credit;
        int maxBytes;
        boolean isConfirmed;

        Lane(StreamChannel channel) {
            this.channel = channel;
        }

        void listen() {
            MpiException failure = channel.failure();
            for (StreamSignal note; (note = channel.poll()) != null; ) {
                switch (note.kind()) {
                    case CREDIT -> {
                        credit += note.batches();
                        maxBytes = note.maxBytes();
                    }
                    case END -> isConfirmed = true;
                    default -> termination.stop(StreamTermination.heard(note));
                }
            }
            if (failure != null) {
                throw failure;
            }
        }

        /** Whether credit is still to come back. */
        boolean isBusy() {
            return credit < ReceivingEnd.WINDOW;
        }

        private boolean hasBatch() {
            return credit > 0 && (!isBusy() || hasTakenAll || queue.size() >= batches.length());
        }

        void flush(boolean ignoresCredit) {
            for (; !queue.isEmpty() && (ignoresCredit || hasBatch()); credit--) {
                int before = queue.size();
                channel.send(new StreamSignal(StreamSignal.Kind.BATCH, batches.encode(queue, maxBytes)));
                newlySent += before - queue.size();
            }
        }
    }
}
