package io.tutti.internal.tracing.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Pairs sends with receives, and finds late senders and late receivers. */
final class MessageMatcher {
    /** Those that the timeline shows. */
    final List<Arrow> arrows = new ArrayList<>();

    private final Map<Envelope, Channel> channels = new HashMap<>();
    private final Map<Request, Send> activeSends = new HashMap<>();
    private final Waits waits;
    private final Traffic traffic;
    private final Excerpt excerpt;
    private final IntPredicate isTraced;
    private long orphanedSends;
    private long orphanedReceives;

    record Envelope(int from, int to, int comm, int tag) {}

    record Arrow(int fromLane, long sent, int toLane, long received, long bytes, Envelope envelope) {}

    private record Request(int rank, long id) {}

    private record Receive(EventTime start, EventTime end) {}

    /** Messages with one envelope do not overtake each other. */
    private record Channel(Deque<Send> sends, Deque<Receive> receives) {}

    private static final class Send {
        final Envelope envelope;
        final EventTime start;
        final long bytes;
        /** Where the sender waited for the send. */
        @Nullable
        EventTime end;

        /** A blocking send ends with its call, which may be left only after the receive is seen. */
        LongSupplier endedBy = () -> 0;

        @Nullable
        Receive receive;

        Send(Envelope envelope, EventTime start, long bytes) {
            this.envelope = envelope;
            this.start = start;
            this.bytes = bytes;
        }
    }

    MessageMatcher(Waits waits, Traffic traffic, Excerpt excerpt, IntPredicate isTraced) {
        this.waits = waits;
        this.traffic = traffic;
        this.excerpt = excerpt;
        this.isTraced = isTraced;
    }

    void send(Envelope envelope, EventTime now, long bytes) {
        Send send = new Send(envelope, now, bytes);
        Span call = now.call();
        if (call != null) {
            send.end = now;
            send.endedBy = () -> call.end;
        }
        post(send);
    }

    void startSend(Envelope envelope, EventTime now, long bytes, long request) {
        Send send = new Send(envelope, now, bytes);
        activeSends.put(new Request(now.rank(), request), send);
        post(send);
    }

    void endSend(EventTime now, long request) {
        Send send = activeSends.remove(new Request(now.rank(), request));
        if (send != null) {
            send.end = now;
            send.endedBy = now::time;
            blameReceiver(send);
        }
    }

    void cancelSend(EventTime now, long request) {
        Send send = activeSends.remove(new Request(now.rank(), request));
        if (send != null && channel(send.envelope).sends.removeLastOccurrence(send)) {
            count(send, -1);
        }
    }

    /** The receives of a rank must come in the order of their starts. */
    void receive(Envelope envelope, EventTime start, EventTime end) {
        if (!isTraced.test(envelope.from)) {
            orphanedReceives++;
            return;
        }
        Channel channel = channel(envelope);
        channel.receives.add(new Receive(start, end));
        match(envelope, channel);
    }

    long sendsWithoutReceive() {
        return orphanedSends
                + channels.values().stream()
                        .mapToLong(channel -> channel.sends.size())
                        .sum();
    }

    long receivesWithoutSend() {
        return orphanedReceives
                + channels.values().stream()
                        .mapToLong(channel -> channel.receives.size())
                        .sum();
    }

    private void post(Send send) {
        count(send, 1);
        if (!isTraced.test(send.envelope.to)) {
            orphanedSends++;
            return;
        }
        Channel channel = channel(send.envelope);
        channel.sends.add(send);
        match(send.envelope, channel);
    }

    private void count(Send send, int sign) {
        traffic.between(send.envelope.from, send.envelope.to).messages().add(sign, send.bytes);
    }

    private Channel channel(Envelope envelope) {
        return channels.computeIfAbsent(envelope, unused -> new Channel(new ArrayDeque<>(1), new ArrayDeque<>(1)));
    }

    private void match(Envelope envelope, Channel channel) {
        while (!channel.sends.isEmpty() && !channel.receives.isEmpty()) {
            Receive receive = channel.receives.removeFirst();
            EventTime sent = channel.sends.getFirst().start;
            // A receive that ends before its send is a small error of the clocks, unless sends went unrecorded.
            if (receive.end.time() < sent.arrival() && !sent.timeline().pauses.isEmpty()) {
                orphanedReceives++;
            } else {
                pair(channel.sends.removeFirst(), receive);
            }
        }
        if (channel.sends.isEmpty() && channel.receives.isEmpty()) {
            channels.remove(envelope);
        }
    }

    private void pair(Send send, Receive receive) {
        send.receive = receive;
        waits.blame(receive.end, send.start, Cause.LATE_SENDER);
        blameReceiver(send);
        long sent = send.start.time();
        long received = receive.end.time();
        if (excerpt.admit(sent, received)) {
            arrows.add(new Arrow(
                    send.start.timeline().index,
                    sent,
                    receive.end.timeline().index,
                    received,
                    send.bytes,
                    send.envelope));
        }
    }

    /** A send that ended before its receive began was buffered, and waited for nobody. */
    private void blameReceiver(Send send) {
        if (send.end != null && send.receive != null && send.receive.start.arrival() < send.endedBy.getAsLong()) {
            waits.blame(send.end, send.receive.start, Cause.LATE_RECEIVER);
        }
    }
}
