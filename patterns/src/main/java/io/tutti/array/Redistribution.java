package io.tutti.array;

import io.tutti.Blocks;
import io.tutti.Communicator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Moves an array from one division among ranks to another, from block to block with no copy between. */
final class Redistribution {
    private Redistribution() {}

    /** This rank's memory, and the cells that each rank owns. */
    record Side(LocalBlock<?> block, IntFunction<Box> owned) {
        Side transposed(int[] axes) {
            return new Side(block.transposed(axes), rank -> owned.apply(rank).transposed(axes));
        }

        private Blocks sharedWith(Side other, Communicator ranks) {
            Box own = owned.apply(ranks.rank());
            return Blocks.of(IntStream.range(0, ranks.size())
                    .mapToObj(rank -> block.view(own.intersection(other.owned.apply(rank))))
                    .toList());
        }
    }

    static void copy(Communicator ranks, Side from, Side to) {
        ranks.alltoallw(from.sharedWith(to, ranks), to.sharedWith(from, ranks));
    }
}
