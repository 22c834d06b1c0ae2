package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.BufferRange;

/** Barriers. Costs are for p ranks and latency α. */
final class Barrier {
    private Barrier() {}

    /** Each round doubles the ranks that one has heard from: ⌈lg p⌉ α. */
    static void dissemination(Team team) {
        for (long distance = 1; distance < team.size(); distance *= 2) {
            team.exchange(BufferRange.EMPTY, team.ahead(distance), BufferRange.EMPTY, team.ahead(-distance));
        }
    }
}
