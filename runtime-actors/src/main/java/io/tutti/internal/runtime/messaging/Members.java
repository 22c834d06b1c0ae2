package io.tutti.internal.runtime.messaging;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;

/** An ordered set of peers, that is, of ranks of the job. A member's place in it is its rank there. */
public final class Members {
    public static final int ABSENT = -1;

    private final int[] peers;

    /** Null where every member's rank equals its peer number. */
    private final @Nullable Int2IntHashMap ranks;

    /** The peers must be distinct. */
    public Members(int... peers) {
        this.peers = peers.clone();
        if (IntStream.range(0, peers.length).allMatch(rank -> peers[rank] == rank)) {
            ranks = null;
        } else {
            ranks = new Int2IntHashMap(ABSENT);
            for (int rank = 0; rank < peers.length; rank++) {
                ranks.put(peers[rank], rank);
            }
        }
    }

    public static Members firstPeers(int count) {
        return new Members(IntStream.range(0, count).toArray());
    }

    public int size() {
        return peers.length;
    }

    public int peerAt(int rank) {
        return peers[rank];
    }

    /** The rank of a peer here, or {@link #ABSENT}. */
    public int rankOf(int peer) {
        if (ranks != null) {
            return ranks.get(peer);
        }
        return peer >= 0 && peer < peers.length ? peer : ABSENT;
    }

    public IntStream peers() {
        return Arrays.stream(peers);
    }
}
