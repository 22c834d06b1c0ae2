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
 * The end of a stream that deals a publisher's elements to its wires.
 *
 * <p>No timer is involved in batching. An element leaves at once if the receiver has taken up all that went before.
 * Otherwise it has something to work on, and elements gather until it takes that up or they fill a batch.
 *
 * @param <T> the type of the elements
 */
final class Sending<T> extends Upstream<T> implements StreamSender<T> {
    static final int ALL_WIRES = -1;

    /** The queues together hold two full batches for each wire, but no more than this many. */
    private static final int MAX_QUEUED_BATCHES = 16;

    private final Fate fate;
    private final Batches<T> batches;
    private final List<Wire> wires;
    private final List<Lane> lanes;
    private final ToIntFunction<T> router;
    private final Loop loop;

    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private long taken;
    private boolean hasTakenAll;

    Sending(Fate fate, Batches<T> batches, List<Wire> wires, ToIntFunction<T> router) {
        super(fate);
        this.fate = fate;
        this.batches = batches;
        this.wires = wires;
        this.router = router;
        lanes = wires.stream().map(Lane::new).toList();
        loop = fate.newLoop("send", this::step);
    }

    Sending<T> start() {
        fate.open(wires, loop);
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

    private Loop.Wait step() {
        try {
            if (!fate.isStopped()) {
                advance();
            }
        } catch (Throwable thrown) {
            fate.stop(fate.failure(thrown));
        }
        boolean isDelivered = hasTakenAll && error() == null && lanes.stream().allMatch(lane -> lane.isConfirmed);
        if (isDelivered) {
            done.complete(null);
        } else if (fate.isStopped() && wires.stream().allMatch(Wire::isSettled)) {
            done.completeExceptionally(fate.errorForSender());
        }
        if (done.isDone()) {
            return Loop.Wait.NONE;
        }
        return hasTakenAll || lanes.stream().anyMatch(Lane::isBusy) ? Loop.Wait.PEER : Loop.Wait.PROGRAM;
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
                lane.wire.send(Note.END);
            }
            queued += lane.queue.size();
        }
        if (error != null) {
            fate.stop(fate.usersFailure(error));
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
        final Wire wire;
        final Deque<T> queue = new ArrayDeque<>();
        int credit;
        int maxBytes;
        boolean isConfirmed;

        Lane(Wire wire) {
            this.wire = wire;
        }

        void listen() {
            MpiException failure = wire.failure();
            for (Note note; (note = wire.poll()) != null; ) {
                switch (note.kind()) {
                    case CREDIT -> {
                        credit += note.batches();
                        maxBytes = note.maxBytes();
                    }
                    case END -> isConfirmed = true;
                    default -> fate.stop(Fate.heard(note));
                }
            }
            if (failure != null) {
                throw failure;
            }
        }

        /** Whether credit is still to come back. */
        boolean isBusy() {
            return credit < Receiving.WINDOW;
        }

        private boolean hasBatch() {
            return credit > 0 && (!isBusy() || hasTakenAll || queue.size() >= batches.length());
        }

        void flush(boolean ignoresCredit) {
            for (; !queue.isEmpty() && (ignoresCredit || hasBatch()); credit--) {
                wire.send(new Note(Note.Kind.BATCH, batches.encode(queue, maxBytes)));
            }
        }
    }
}
