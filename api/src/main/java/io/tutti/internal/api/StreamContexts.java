package io.tutti.internal.api;

import io.tutti.buffer.ObjectPolicy;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.PeerTable;
import io.tutti.internal.runtime.messaging.Envelope;
import io.tutti.internal.runtime.messaging.Receive;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Pairs the ends of a communicator's streams. The n-th sending end for a peer and tag goes with the n-th such receiving
 * end, in contexts that no other message uses.
 */
public final class StreamContexts {
    /** Apart from the numbers of {@link PartitionPairing}, which are positive. */
    private static final int SERIES = -1;

    /** Where one end sends, and where it listens. */
    public record Route(int peer, long outbound, long inbound) {}

    private record End(boolean isShuffle, boolean isSending, int peer, int tag) {}

    private final CommunicatorState context;
    private final Map<End, Long> counts = new HashMap<>();

    public StreamContexts(CommunicatorState context) {
        this.context = context;
    }

    public synchronized Route next(boolean isShuffle, boolean isSending, int addressee, int tag) {
        int peer = context.peerOf(addressee, isSending ? "destination" : "source");
        long number = counts.merge(new End(isShuffle, isSending, peer, tag), 1L, Long::sum);
        PeerTable peerTable = context.instance.rank.peerTable();
        long own = peerTable.identityOf(context.instance.rank.number());
        long other = peerTable.identityOf(peer);
        long stream = LongStream.of(
                        SERIES, isShuffle ? 1 : 0, isSending ? own : other, isSending ? other : own, tag, number)
                .reduce(context.id + ContextIds.PARTITIONED, ContextIds::derive);
        long forward = ContextIds.derive(stream, 0) + ContextIds.INTERNAL;
        long back = ContextIds.derive(stream, 1) + ContextIds.INTERNAL;
        return isSending ? new Route(peer, forward, back) : new Route(peer, back, forward);
    }

    /** A receive for {@link PointToPointCalls#bytesOf} that takes the route's next message, and is not yet started. */
    public static Receive newReceive(CommunicatorState context, Route route, ObjectPolicy policy) {
        return new ArrayReceive(context.messaging, policy).from(route.inbound, route.peer, Envelope.ANY, Region.EMPTY);
    }
}
