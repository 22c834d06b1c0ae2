package io.tutti.internal.collectives.selection;

import io.tutti.internal.collectives.algorithm.Nodes;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.schedule.Role;

/**
 * What rules can ask about the ranks of a call or of one of its steps. All of them give the same answers, so both
 * groups of an intercommunicator count as the larger one.
 */
record TeamProperties(
        int size, int nodes, Standing standing, boolean consecutive, boolean inter, boolean multiThreaded) {
    /** The values of {@code comm_hierarchy}. */
    enum Standing {
        /** An intracommunicator in which some ranks share a node. */
        PARENT,
        NODE,
        NODE_ROOTS,
        FLAT
    }

    static TeamProperties of(RankLayout layout, Nodes nodes) {
        int size = Math.max(layout.size(), layout.remoteSize());
        if (layout.isInter() || nodes.count() == size) {
            return new TeamProperties(size, size, Standing.FLAT, false, layout.isInter(), layout.multiThreaded());
        }
        return new TeamProperties(
                size, nodes.count(), Standing.PARENT, nodes.areConsecutive(), false, layout.multiThreaded());
    }

    /** The site of a step on {@code ranks} of these ranks. */
    TeamProperties step(Role role, int ranks) {
        return switch (role) {
            case NODE -> new TeamProperties(ranks, 1, Standing.NODE, false, false, multiThreaded);
            case LEADERS -> new TeamProperties(ranks, ranks, Standing.NODE_ROOTS, false, false, multiThreaded);
            case WHOLE -> new TeamProperties(ranks, inter ? ranks : nodes, Standing.FLAT, false, false, multiThreaded);
        };
    }

    boolean isParent() {
        return standing == Standing.PARENT;
    }

    boolean isPowerOfTwo() {
        return Integer.bitCount(size) == 1;
    }
}
