package io.tutti.internal.collectives.algorithm;

import java.util.ArrayDeque;
import java.util.Deque;

/** Bounds the transfers in flight by waiting for the oldest. */
final class InFlightLimit {
    private final Team team;
    private final Deque<Integer> transfers = new ArrayDeque<>();

    InFlightLimit(Team team) {
        this.team = team;
    }

    void add(int transfer) {
        transfers.add(transfer);
    }

    void shrinkTo(long limit) {
        while (transfers.size() > limit) {
            team.await(transfers.remove());
        }
    }
}
