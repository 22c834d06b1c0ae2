package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.Call;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Shape;
import java.util.stream.IntStream;

/**
 * What rules can ask about a call. Every rank must get the same answers, so sizes that only some ranks know count as
 * zero.
 *
 * @param average the bytes of the vector, or of one block
 * @param total the bytes of all ranks' vectors or blocks
 */
record Facts(Shape shape, Site site, long average, long total) {
    static Facts of(Call call, Site site) {
        Shape shape = call.shape();
        boolean root = shape.root() == call.team().rank();
        // On an intercommunicator, the blocks of a gather or scatter are those of the group without the root.
        int blocks =
                root && site.inter() ? call.layout().remoteSize() : call.team().size();
        long total =
                switch (shape.collective()) {
                    case GATHER -> (root ? shape.receive() : shape.send()).offset(blocks);
                    case SCATTER -> (root ? shape.send() : shape.receive()).offset(blocks);
                    case ALLGATHERV -> site.inter() ? 0 : shape.receive().offset(blocks);
                    case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> shape.receive().offset(blocks);
                    case ALLGATHER, ALLTOALL ->
                        Math.max(
                                shape.receive().offset(site.size()),
                                site.inter() ? shape.send().offset(site.size()) : 0);
                    case REDUCE ->
                        Math.max(call.in().length(), root ? call.out().length() : 0) * site.size();
                    case BCAST, ALLREDUCE, SCAN, EXSCAN -> shape.receive().offset(site.size());
                    default -> 0;
                };
        return new Facts(shape, site, total / site.size(), total);
    }

    /** The elements of the vector or of one block; of all blocks where they may differ. */
    long count() {
        Collective collective = shape.collective();
        boolean summed = collective == Collective.ALLGATHERV || collective == Collective.REDUCE_SCATTER;
        return (summed ? total : average) / shape.unit();
    }

    boolean hasEqualBlocks() {
        return site.inter()
                || IntStream.range(0, site.size())
                        .allMatch(rank -> shape.receive().size(rank) == average);
    }
}
