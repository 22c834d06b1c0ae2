package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.TeamCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import java.util.stream.IntStream;

/**
 * What rules can ask about a call. Every rank must get the same answers, so sizes that only some ranks know count as
 * zero.
 *
 * @param average the bytes of the vector, or of one block
 * @param total the bytes of all ranks' vectors or blocks
 */
record CallProperties(PlanKey planKey, TeamProperties site, long average, long total) {
    static CallProperties of(TeamCall call, TeamProperties site) {
        PlanKey planKey = call.planKey();
        boolean root = planKey.root() == call.team().rank();
        // On an intercommunicator, the blocks of a gather or scatter are those of the group without the root.
        int blocks =
                root && site.inter() ? call.layout().remoteSize() : call.team().size();
        long total =
                switch (planKey.collective()) {
                    case GATHER -> (root ? planKey.receive() : planKey.send()).offset(blocks);
                    case SCATTER -> (root ? planKey.send() : planKey.receive()).offset(blocks);
                    case ALLGATHERV -> site.inter() ? 0 : planKey.receive().offset(blocks);
                    case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
                        planKey.receive().offset(blocks);
                    case ALLGATHER, ALLTOALL ->
                        Math.max(
                                planKey.receive().offset(site.size()),
                                site.inter() ? planKey.send().offset(site.size()) : 0);
                    case REDUCE ->
                        Math.max(call.in().length(), root ? call.out().length() : 0) * site.size();
                    case BCAST, ALLREDUCE, SCAN, EXSCAN -> planKey.receive().offset(site.size());
                    default -> 0;
                };
        return new CallProperties(planKey, site, total / site.size(), total);
    }

    /** The elements of the vector or of one block; of all blocks where they may differ. */
    long count() {
        Collective collective = planKey.collective();
        boolean summed = collective == Collective.ALLGATHERV || collective == Collective.REDUCE_SCATTER;
        return (summed ? total : average) / planKey.unit();
    }

    boolean hasEqualBlocks() {
        return site.inter()
                || IntStream.range(0, site.size())
                        .allMatch(rank -> planKey.receive().size(rank) == average);
    }
}
