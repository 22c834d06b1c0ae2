package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import java.util.List;

/** Broadcasts. Costs are for p ranks, n bytes, latency α and time β per byte. */
final class Bcast {
    /** Chunks that a rank may be ahead of its children. */
    private static final int CHUNKS_IN_FLIGHT = 4;

    private Bcast() {}

    /**
     * Sends each of c chunks down a tree as it arrives: (depth + c - 1)(α + k β n/c), and lg p (α + β n) for the
     * binomial tree. If {@code shared}, a rank writes a chunk once for all its children.
     */
    static void tree(Team all, int root, BufferRange data, Tree.Form form, long chunkBytes, boolean shared) {
        Team team = all.from(root);
        Tree tree = form.placeIn(team);
        List<BufferRange> chunks = data.chunks(chunkBytes);
        InFlightLimit sends = new InFlightLimit(team);
        int next = tree.isRoot() ? Team.NOTHING : team.startReceive(chunks.get(0), tree.parent());
        for (int index = 0; index < chunks.size(); index++) {
            int arrival = next;
            if (!tree.isRoot() && index + 1 < chunks.size()) {
                next = team.startReceive(chunks.get(index + 1), tree.parent());
            }
            team.await(arrival);
            BufferRange chunk = chunks.get(index);
            if (shared && chunk.length() > 0) {
                sends.shrinkTo(CHUNKS_IN_FLIGHT - 1);
                sends.add(team.startShare(chunk, tree.children()));
            } else {
                sends.shrinkTo((CHUNKS_IN_FLIGHT - 1L) * tree.children().size());
                tree.children().forEach(child -> sends.add(team.startSend(chunk, child)));
            }
        }
        team.awaitAll();
    }

    /** Scatters p pieces, then gathers them everywhere by recursive exchange: 2 log p α + 2 β n (p - 1)/p. */
    static void scatterExchange(TeamCall call, Tree.Form form, int k) {
        Team team = call.team().sparing(call.root()).from(call.root());
        Allgather.exchange(team, call.out(), scatter(team, call.out(), form), k, false);
    }

    /** Scatters p pieces, then passes them round the ring: (lg p + p - 1) α + 2 β n (p - 1)/p. */
    static void scatterRing(TeamCall call) {
        Team team = call.team().sparing(call.root()).from(call.root());
        Allgather.ring(team, call.out(), scatter(team, call.out(), Tree.BINOMIAL), Long.MAX_VALUE);
    }

    private static Blocks scatter(Team team, BufferRange data, Tree.Form form) {
        Blocks pieces = Blocks.split(data.length(), team.size(), 1);
        Tree tree = form.placeIn(team);
        if (!tree.isRoot()) {
            team.receive(pieces.in(data, team.rank(), tree.end()), tree.parent());
        }
        tree.children().forEach(child -> team.startSend(pieces.in(data, child, tree.endOf(child)), child));
        team.awaitAll();
        return pieces;
    }
}
