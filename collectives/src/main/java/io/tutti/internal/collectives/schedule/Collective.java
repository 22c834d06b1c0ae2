package io.tutti.internal.collectives.schedule;

import java.util.Locale;

/** The collective operations. */
public enum Collective {
    BARRIER,
    BCAST,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    EXSCAN,
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLGATHERV,
    NEIGHBOR_ALLTOALL,
    NEIGHBOR_ALLTOALLV,
    NEIGHBOR_ALLTOALLW;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The name in rules and messages, such as {@code bcast} or {@code ibcast}. */
    public String label(boolean blocking) {
        return blocking ? label : "i".concat(label);
    }

    public boolean isNeighborhood() {
        return compareTo(NEIGHBOR_ALLGATHER) >= 0;
    }

    public boolean isReduction() {
        return switch (this) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN -> true;
            default -> false;
        };
    }

    public boolean isAlltoall() {
        return this == ALLTOALL || this == ALLTOALLV || this == ALLTOALLW;
    }

    /** Whether a rank knows only the sizes of its own messages, and so nothing that all ranks could choose by. */
    public boolean hasPrivateSizes() {
        return this == GATHERV || this == SCATTERV || this == ALLTOALLV || this == ALLTOALLW || isNeighborhood();
    }

    public boolean isRooted() {
        return switch (this) {
            case BCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE -> true;
            default -> false;
        };
    }
}
