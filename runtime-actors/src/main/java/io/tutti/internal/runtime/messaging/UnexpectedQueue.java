package io.tutti.internal.runtime.messaging;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Messages that wait for their receive. Each is filed under all four patterns, so any receive finds it at once. */
final class UnexpectedQueue {
    private static final int MIN_CAPACITY = 64;

    /** Spare arrivals of one capacity hold at most about this much memory. */
    private static final int SPARE_BYTES = 1024 * 1024;

    private final EnvelopeTable<UnexpectedMessage> table = new EnvelopeTable<>();

    /** By the logarithm of their capacity. */
    private final List<Deque<UnexpectedMessage>> spares = Stream.<Deque<UnexpectedMessage>>generate(ArrayDeque::new)
            .limit(Integer.SIZE)
            .toList();

    int size;

    /** The greatest size since a tool last reset it. */
    int peak;

    /** Files the envelope of a frame, with room for {@code payloadLength} bytes that the caller fills in. */
    UnexpectedMessage add(int peer, long frame, int payloadLength) {
        int capacity = BitUtil.findNextPositivePowerOfTwo(Math.max(MIN_CAPACITY, payloadLength));
        UnexpectedMessage arrival = sparesOf(capacity).poll();
        if (arrival == null) {
            arrival = new UnexpectedMessage(capacity);
        }
        arrival.context = Frame.context(frame);
        arrival.peer = peer;
        arrival.tag = Frame.tag(frame);
        arrival.element = Frame.element(frame);
        arrival.fingerprint = Frame.fingerprint(frame);
        arrival.isAbandoned = false;
        peak = Math.max(peak, ++size);
        table.add(arrival.context, peer, arrival.tag, arrival.places.get(0));
        table.add(arrival.context, Envelope.ANY, arrival.tag, arrival.places.get(1));
        table.add(arrival.context, peer, Envelope.ANY, arrival.places.get(2));
        table.add(arrival.context, Envelope.ANY, Envelope.ANY, arrival.places.get(3));
        return arrival;
    }

    @Nullable
    UnexpectedMessage oldest(long context, int peer, int tag) {
        return table.isEmpty() ? null : table.oldest(context, peer, tag);
    }

    List<UnexpectedMessage> all() {
        return table.items().stream().distinct().toList();
    }

    void remove(UnexpectedMessage arrival) {
        size--;
        for (int i = 0; i < arrival.places.size(); i++) {
            table.remove(arrival.places.get(i));
        }
    }

    /** Takes back a removed arrival that nobody refers to any more. */
    void recycle(UnexpectedMessage arrival) {
        Deque<UnexpectedMessage> sameCapacity = sparesOf(arrival.payload.length);
        if (sameCapacity.size() * Credit.costOf(arrival.payload.length) < SPARE_BYTES) {
            sameCapacity.push(arrival);
        }
    }

    private Deque<UnexpectedMessage> sparesOf(int capacity) {
        return spares.get(Integer.numberOfTrailingZeros(capacity));
    }
}
