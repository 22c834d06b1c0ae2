package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.BufferRange;
import java.util.ArrayList;
import java.util.List;

/** Receives terms and combines them, without a copy, and always in one order, so that all ranks get the same bits. */
final class Combiner {
    private final boolean bufferPerPeer;
    private final List<BufferRange> spares = new ArrayList<>();

    /** With a buffer per peer all receives overlap; without, they take turns in one. */
    Combiner(boolean bufferPerPeer) {
        this.bufferPerPeer = bufferPerPeer;
    }

    /**
     * Combines this rank's term with one from each other rank of {@code group}, from left to right. Sends of {@code
     * own} may be in flight: it is overwritten only if it is {@code home}, and after all transfers are done.
     *
     * @return where the result lies: {@code home}, or {@code own} if the rank is alone
     */
    BufferRange merge(Team group, BufferRange own, BufferRange home) {
        int me = group.rank();
        int last = group.size() - 1;
        if (last == 0) {
            return own;
        }
        int firstPeer = me == 0 ? 1 : 0;
        BufferRange running = own.equals(home) ? spare(group, 0, own) : home;
        BufferRange[] terms = new BufferRange[last + 1];
        int[] arrivals = new int[last + 1];
        int buffer = own.equals(home) ? 1 : 0;
        for (int peer = 0; peer <= last; peer++) {
            if (peer == me || peer == firstPeer) {
                terms[peer] = peer == me ? own : running;
            } else {
                terms[peer] = spare(group, bufferPerPeer ? buffer++ : buffer, own);
            }
            arrivals[peer] = peer != me && bufferPerPeer ? group.startReceive(terms[peer], peer) : Team.NOTHING;
        }
        for (int peer = 0; peer <= last; peer++) {
            int arrival = peer != me && !bufferPerPeer ? group.startReceive(terms[peer], peer) : arrivals[peer];
            if (peer == last) {
                group.awaitAll();
            } else if (last > 1) {
                group.await(arrival);
            }
            if (peer > 0) {
                group.combine(peer == 1 ? terms[0] : running, terms[peer], peer == last ? home : running);
            }
        }
        return home;
    }

    private BufferRange spare(Team team, int index, BufferRange model) {
        while (spares.size() <= index) {
            spares.add(BufferRange.EMPTY);
        }
        if (spares.get(index).length() < model.length()) {
            spares.set(index, team.scratchLike(model));
        }
        return spares.get(index).first(model.length());
    }
}
