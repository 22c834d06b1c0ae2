package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Step;

/** {@code release_gather}: the ranks of one node gather up a narrow tree, and are released down a wide one. */
final class SharedMemory {
    private static final Tree.Form GATHER = Tree.kary(4);
    private static final Tree.Form RELEASE = Tree.kary(64);

    private SharedMemory() {}

    /** Up to 65 ranks, a bcast of n bytes in c chunks is one copy in and one out, overlapped: (c + 1)(α + β n/c). */
    static void releaseGather(TeamCall call) {
        Collective collective = call.planKey().collective();
        Team team = call.team();
        int root = collective.isRooted() ? call.root() : 0;
        if (collective != Collective.BCAST) {
            long unit = call.planKey().unit();
            long chunkBytes = Math.max(1, Step.Share.MAX_BYTES / unit) * unit;
            Reduce.tree(call.reduce(team, root, call.in(), call.out()), GATHER, chunkBytes, true);
        }
        if (collective != Collective.REDUCE) {
            Bcast.tree(team, root, call.out(), RELEASE, Step.Share.MAX_BYTES, true);
        }
    }
}
