package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.RankLayout;
import java.util.ArrayDeque;
import java.util.Deque;

/** The neighborhood collectives. */
final class Neighborhood {
    private Neighborhood() {}

    /** All messages at once, to d neighbors: α + d β n. */
    static void linear(TeamCall call) {
        Team team = call.team();
        RankLayout layout = call.layout();
        Collective collective = call.planKey().collective();
        boolean oneBlock = collective == Collective.NEIGHBOR_ALLGATHER || collective == Collective.NEIGHBOR_ALLGATHERV;
        Deque<BufferRange> toSelf = new ArrayDeque<>();
        for (int index = 0; index < layout.destinations().size(); index++) {
            int to = layout.destinations().get(index);
            BufferRange block = oneBlock ? call.in() : call.planKey().send().in(call.in(), index);
            if (to == team.rank()) {
                toSelf.add(block);
            } else if (to >= 0) {
                team.startSend(block, to);
            }
        }
        for (int turn = 0; turn < layout.sources().size(); turn++) {
            // What is sent downwards arrives from above. It shows when both neighbors in a dimension are one rank.
            int index = layout.cartesian() ? turn ^ 1 : turn;
            int from = layout.sources().get(index);
            BufferRange block = call.planKey().receive().in(call.out(), index);
            if (from == team.rank()) {
                team.copy(toSelf.remove(), block);
            } else if (from >= 0) {
                team.startReceive(block, from);
            }
        }
        team.awaitAll();
    }
}
