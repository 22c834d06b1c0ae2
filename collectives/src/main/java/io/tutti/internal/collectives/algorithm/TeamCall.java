package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferArea;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.collectives.schedule.Role;

/**
 * A collective call on a team: the user's, or a part of it. Calls in place need no code of their own, because {@code
 * in} is then the very slot of {@code out} that holds the data.
 *
 * @param parts runs the collectives that this one is built from
 */
public record TeamCall(Team team, RankLayout layout, PlanKey planKey, BufferRange in, BufferRange out, Parts parts) {
    /** Chooses an algorithm for a part of a call, and writes it if this rank is in the part's team. */
    @FunctionalInterface
    public interface Parts {
        /** A part for a node or the leaders is a phase; one with the role {@code WHOLE} continues the current phase. */
        void run(Role role, TeamCall part);
    }

    /** The user's call, on the areas that {@link PlanKey} describes. */
    public static TeamCall of(PlanBuilder program, RankLayout layout, PlanKey planKey, Parts parts) {
        Collective collective = planKey.collective();
        int me = layout.rank();
        int peers = layout.isInter() ? layout.remoteSize() : layout.size();
        boolean root = planKey.root() == me;
        int sent =
                switch (collective) {
                    case SCATTER, SCATTERV -> root ? peers : 0;
                    case GATHER, GATHERV, REDUCE -> root && layout.isInter() ? 0 : 1;
                    case ALLTOALL, ALLTOALLV, ALLTOALLW -> planKey.inPlace() ? 0 : peers;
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
        BufferRange in = new BufferRange(BufferArea.INPUT, 0, planKey.send().offset(sent));
        BufferRange out =
                new BufferRange(BufferArea.OUTPUT, 0, planKey.receive().offset(received));
        if (collective == Collective.REDUCE_SCATTER || collective == Collective.REDUCE_SCATTER_BLOCK) {
            in = planKey.inPlace() ? out : new BufferRange(BufferArea.INPUT, 0, out.length());
            out = out.first(planKey.receive().size(me));
        } else if (planKey.inPlace() && (root || !collective.isRooted())) {
            switch (collective) {
                case SCATTER, SCATTERV -> out = planKey.send().in(in, me);
                case GATHER, GATHERV, ALLGATHER, ALLGATHERV ->
                    in = planKey.receive().in(out, me);
                default -> in = out;
            }
        }
        return new TeamCall(new Team(program, me, layout.size()), layout, planKey, in, out, parts);
    }

    /** The same call under the name of its non-blocking form. */
    public TeamCall nonBlocking() {
        return new TeamCall(team, layout, planKey.withBlocking(false), in, out, parts);
    }

    int root() {
        return planKey.root();
    }

    boolean isRoot() {
        return root() == team.rank();
    }

    /** The remote group of an intercommunicator. */
    Team remote() {
        return team.part(Team.OUTSIDE, layout.remoteSize(), rank -> team.size() + rank);
    }

    /** A part that sends and receives these blocks, with this call's operator. */
    TeamCall part(
            Team on, Collective collective, int root, Blocks send, Blocks receive, BufferRange from, BufferRange to) {
        long unit = collective.isReduction() ? planKey.unit() : 1;
        PlanKey part = new PlanKey(
                collective,
                planKey.blocking(),
                root,
                send,
                receive,
                unit,
                planKey.commutative(),
                planKey.predefined(),
                false);
        // A part runs within one group.
        return new TeamCall(on, layout.isInter() ? layout.withRemoteSize(0) : layout, part, from, to, parts);
    }

    /** A part whose vector or blocks have the size of {@code bytes}. */
    TeamCall part(Team on, Collective collective, int root, long bytes, BufferRange from, BufferRange to) {
        return part(on, collective, root, Blocks.each(bytes), Blocks.each(bytes), from, to);
    }

    TeamCall barrier(Team on) {
        return part(on, Collective.BARRIER, PlanKey.NO_ROOT, 0, BufferRange.EMPTY, BufferRange.EMPTY);
    }

    TeamCall bcast(Team on, int root, BufferRange data) {
        return part(on, Collective.BCAST, root, data.length(), data, data);
    }

    TeamCall reduce(Team on, int root, BufferRange from, BufferRange to) {
        return part(on, Collective.REDUCE, root, from.length(), from, to);
    }

    TeamCall gather(Team on, BufferRange block, BufferRange all) {
        return part(on, Collective.GATHER, 0, block.length(), block, all);
    }

    TeamCall scatter(Team on, BufferRange all, BufferRange block) {
        return part(on, Collective.SCATTER, 0, block.length(), all, block);
    }

    void run(Role role) {
        parts.run(role, this);
    }

    /** Scratch memory on rank 0 of a team; nothing on the other ranks, which do not use it. */
    static BufferRange scratchAtFirst(Team team, long bytes) {
        return team.rank() == 0 ? team.scratch(bytes) : BufferRange.EMPTY;
    }
}
