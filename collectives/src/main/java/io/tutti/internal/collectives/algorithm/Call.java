package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Area;
import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.Layout;
import io.tutti.internal.collectives.schedule.Role;
import io.tutti.internal.collectives.schedule.Shape;
import io.tutti.internal.collectives.schedule.Slot;

/**
 * A collective call on a team: the user's, or a part of it. Calls in place need no code of their own, because {@code
 * in} is then the very slot of {@code out} that holds the data.
 *
 * @param parts runs the collectives that this one is built from
 */
public record Call(Team team, Layout layout, Shape shape, Slot in, Slot out, Parts parts) {
    /** Chooses an algorithm for a part of a call, and writes it if this rank is in the part's team. */
    @FunctionalInterface
    public interface Parts {
        /** A part for a node or the leaders is a phase; one with the role {@code WHOLE} continues the current phase. */
        void run(Role role, Call part);
    }

    /** The user's call, on the areas that {@link Shape} describes. */
    public static Call of(Program program, Layout layout, Shape shape, Parts parts) {
        Collective collective = shape.collective();
        int me = layout.rank();
        int peers = layout.isInter() ? layout.remoteSize() : layout.size();
        boolean root = shape.root() == me;
        int sent =
                switch (collective) {
                    case SCATTER, SCATTERV -> root ? peers : 0;
                    case GATHER, GATHERV, REDUCE -> root && layout.isInter() ? 0 : 1;
                    case ALLTOALL, ALLTOALLV, ALLTOALLW -> shape.inPlace() ? 0 : peers;
                    case NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                        layout.destinations().size();
                    case BARRIER, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> 0;
                    default -> 1;
                };
        int received =
                switch (collective) {
                    case GATHER, GATHERV -> root ? peers : 0;
                    case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW -> peers;
                    case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> layout.size();
                    case BARRIER -> 0;
                    default -> collective.isNeighborhood() ? layout.sources().size() : 1;
                };
        Slot in = new Slot(Area.INPUT, 0, shape.send().offset(sent));
        Slot out = new Slot(Area.OUTPUT, 0, shape.receive().offset(received));
        if (collective == Collective.REDUCE_SCATTER || collective == Collective.REDUCE_SCATTER_BLOCK) {
            in = shape.inPlace() ? out : new Slot(Area.INPUT, 0, out.length());
            out = out.first(shape.receive().size(me));
        } else if (shape.inPlace() && (root || !collective.isRooted())) {
            switch (collective) {
                case SCATTER, SCATTERV -> out = shape.send().in(in, me);
                case GATHER, GATHERV, ALLGATHER, ALLGATHERV ->
                    in = shape.receive().in(out, me);
                default -> in = out;
            }
        }
        return new Call(new Team(program, me, layout.size()), layout, shape, in, out, parts);
    }

    /** The same call under the name of its non-blocking form. */
    public Call nonBlocking() {
        return new Call(team, layout, shape.withBlocking(false), in, out, parts);
    }

    int root() {
        return shape.root();
    }

    boolean isRoot() {
        return root() == team.rank();
    }

    /** The remote group of an intercommunicator. */
    Team remote() {
        return team.part(Team.OUTSIDE, layout.remoteSize(), rank -> team.size() + rank);
    }

    /** A part that sends and receives these blocks, with this call's operator. */
    Call part(Team on, Collective collective, int root, Blocks send, Blocks receive, Slot from, Slot to) {
        long unit = collective.isReduction() ? shape.unit() : 1;
        Shape part = new Shape(
                collective,
                shape.blocking(),
                root,
                send,
                receive,
                unit,
                shape.commutative(),
                shape.predefined(),
                false);
        // A part runs within one group.
        return new Call(on, layout.isInter() ? layout.withRemoteSize(0) : layout, part, from, to, parts);
    }

    /** A part whose vector or blocks have the size of {@code bytes}. */
    Call part(Team on, Collective collective, int root, long bytes, Slot from, Slot to) {
        return part(on, collective, root, Blocks.each(bytes), Blocks.each(bytes), from, to);
    }

    Call barrier(Team on) {
        return part(on, Collective.BARRIER, Shape.NO_ROOT, 0, Slot.EMPTY, Slot.EMPTY);
    }

    Call bcast(Team on, int root, Slot data) {
        return part(on, Collective.BCAST, root, data.length(), data, data);
    }

    Call reduce(Team on, int root, Slot from, Slot to) {
        return part(on, Collective.REDUCE, root, from.length(), from, to);
    }

    Call gather(Team on, Slot block, Slot all) {
        return part(on, Collective.GATHER, 0, block.length(), block, all);
    }

    Call scatter(Team on, Slot all, Slot block) {
        return part(on, Collective.SCATTER, 0, block.length(), all, block);
    }

    void run(Role role) {
        parts.run(role, this);
    }

    /** Scratch memory on rank 0 of a team; nothing on the other ranks, which do not use it. */
    static Slot scratchAtFirst(Team team, long bytes) {
        return team.rank() == 0 ? team.scratch(bytes) : Slot.EMPTY;
    }
}
