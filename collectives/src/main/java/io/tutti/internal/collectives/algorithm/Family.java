package io.tutti.internal.collectives.algorithm;

import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.BufferRange;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.PlanKey;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;

/** The algorithms. An id of the catalog is a name for one of them, with parameters. */
public enum Family {
    /** Not an algorithm: chooses by the built-in rules. */
    AUTO,
    /** Not an algorithm: chooses as for the non-blocking form. */
    NB,
    /** Not an algorithm: runs a node-aware composition. */
    SMP,
    RELEASE_GATHER,
    BARRIER_DISSEMINATION,
    BARRIER_RECEXCH,
    BCAST_BINOMIAL,
    BCAST_TREE,
    BCAST_CHAIN,
    BCAST_SCATTER_DOUBLING,
    BCAST_SCATTER_RING,
    BCAST_SCATTER_RECEXCH,
    GATHER_BINOMIAL,
    GATHER_TREE,
    SCATTER_BINOMIAL,
    SCATTER_TREE,
    LINEAR,
    NEIGHBOR_LINEAR,
    ALLGATHER_BRUCKS,
    ALLGATHER_DOUBLING,
    ALLGATHER_RING,
    ALLGATHER_RECEXCH,
    ALLGATHER_RECEXCH_HALVING,
    ALLTOALL_BRUCKS,
    ALLTOALL_BLOCKED,
    ALLTOALL_WINDOW,
    ALLTOALL_PAIRWISE,
    ALLTOALL_INPLACE,
    ALLTOALL_RING,
    REDUCE_BINOMIAL,
    REDUCE_TREE,
    REDUCE_CHAIN,
    REDUCE_RABENSEIFNER,
    ALLREDUCE_DOUBLING,
    ALLREDUCE_RABENSEIFNER,
    ALLREDUCE_NAIVE,
    ALLREDUCE_RECEXCH,
    ALLREDUCE_RECEXCH_OVERLAPPED,
    ALLREDUCE_RECEXCH_SPLIT,
    ALLREDUCE_TREE,
    ALLREDUCE_RING,
    REDUCE_SCATTER_HALVING,
    REDUCE_SCATTER_PAIRWISE,
    REDUCE_SCATTER_DOUBLING,
    REDUCE_SCATTER_NONCOMMUTATIVE,
    REDUCE_SCATTER_RECEXCH,
    SCAN_DOUBLING,
    INTER_BARRIER,
    INTER_BCAST,
    INTER_GATHER,
    INTER_SCATTER,
    INTER_REDUCE,
    INTER_ALLGATHER,
    INTER_ALLGATHERV,
    INTER_ALLREDUCE,
    INTER_REDUCE_SCATTER,
    INTER_ALLTOALL;

    /** Chunks grow beyond {@code chunk_size} rather than outnumber this, which bounds the size of a plan. */
    private static final int MAX_CHUNKS = 1 << 16;

    private static final long ALLGATHERV_PIECE_BYTES = 32 * 1024;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Writes this rank's steps. A parameter that is not given has its standard value, so a binary tree, radix 2. */
    public void write(TeamCall call, Map<Parameter, Integer> given) {
        ToIntFunction<Parameter> value = parameter -> given.getOrDefault(parameter, parameter.standard(this));
        Team team = call.team();
        Blocks blocks = call.planKey().receive();
        int k = value.applyAsInt(Parameter.K);
        int width = value.applyAsInt(Parameter.BBLOCK);
        long chunk = chunkBytes(call, value.applyAsInt(Parameter.CHUNK_SIZE));
        boolean perChild = value.applyAsInt(Parameter.BUFFER_PER_CHILD) == 1;
        Tree.Form tree =
                switch (this) {
                    case BCAST_TREE, REDUCE_TREE, ALLREDUCE_TREE ->
                        Tree.ofType(
                                value.applyAsInt(Parameter.TREE_TYPE),
                                k,
                                this != BCAST_TREE && !call.planKey().commutative());
                    case BCAST_CHAIN, REDUCE_CHAIN -> Tree.kary(1);
                    case GATHER_TREE, SCATTER_TREE -> Tree.largestFirst(k);
                    case BCAST_SCATTER_RECEXCH -> Tree.largestFirst(value.applyAsInt(Parameter.SCATTERV_K));
                    default -> Tree.BINOMIAL;
                };
        switch (this) {
            case AUTO, NB, SMP -> throw new IllegalStateException(label() + " only chooses other algorithms");
            case RELEASE_GATHER -> SharedMemory.releaseGather(call);
            case BARRIER_DISSEMINATION -> Barrier.dissemination(team);
            case BCAST_BINOMIAL, BCAST_TREE, BCAST_CHAIN ->
                Bcast.tree(team, call.root(), call.out(), tree, chunk, false);
            case BCAST_SCATTER_DOUBLING, BCAST_SCATTER_RECEXCH ->
                Bcast.scatterExchange(call, tree, value.applyAsInt(Parameter.ALLGATHERV_K));
            case BCAST_SCATTER_RING -> Bcast.scatterRing(call);
            case GATHER_BINOMIAL, GATHER_TREE -> GatherScatter.gatherTree(call, tree);
            case SCATTER_BINOMIAL, SCATTER_TREE -> GatherScatter.scatterTree(call, tree);
            case LINEAR -> GatherScatter.linear(call);
            case NEIGHBOR_LINEAR -> Neighborhood.linear(call);
            case ALLGATHER_BRUCKS -> Allgather.bruck(team, withOwnBlock(call), blocks, k);
            case ALLGATHER_DOUBLING, ALLGATHER_RECEXCH ->
                Allgather.exchange(team, withOwnBlock(call), blocks, k, false);
            case ALLGATHER_RECEXCH_HALVING -> Allgather.exchange(team, withOwnBlock(call), blocks, k, true);
            case ALLGATHER_RING -> Allgather.ring(team, withOwnBlock(call), blocks, pieceBytes(call.planKey()));
            case ALLTOALL_BRUCKS -> new Alltoall(call).bruck(k, value.applyAsInt(Parameter.BUFFER_PER_PHASE) == 1);
            case ALLTOALL_BLOCKED -> new Alltoall(call).window(width, width);
            case ALLTOALL_WINDOW -> new Alltoall(call).window(width, value.applyAsInt(Parameter.BATCH_SIZE));
            case ALLTOALL_PAIRWISE -> new Alltoall(call).pairwise();
            case ALLTOALL_INPLACE -> Alltoall.inPlace(call);
            case ALLTOALL_RING -> new Alltoall(call).ring();
            case REDUCE_BINOMIAL, REDUCE_TREE, REDUCE_CHAIN -> Reduce.tree(call, tree, chunk, perChild);
            case REDUCE_RABENSEIFNER -> Reduce.halveAndGather(call);
            case ALLREDUCE_DOUBLING, ALLREDUCE_RECEXCH -> Allreduce.exchange(call, k, false);
            case ALLREDUCE_RECEXCH_OVERLAPPED, BARRIER_RECEXCH -> Allreduce.exchange(call, k, true);
            case ALLREDUCE_RABENSEIFNER, ALLREDUCE_RECEXCH_SPLIT -> Allreduce.halveAndDouble(call, k);
            case ALLREDUCE_NAIVE -> Allreduce.reduceAndBcast(call);
            case ALLREDUCE_TREE -> Allreduce.tree(call, tree, chunk, perChild);
            case ALLREDUCE_RING -> Allreduce.ring(call);
            case REDUCE_SCATTER_HALVING, REDUCE_SCATTER_RECEXCH -> new ReduceScatter(call).halving(k);
            case REDUCE_SCATTER_PAIRWISE -> new ReduceScatter(call).pairwise();
            case REDUCE_SCATTER_DOUBLING -> new ReduceScatter(call).doubling();
            case REDUCE_SCATTER_NONCOMMUTATIVE -> new ReduceScatter(call).mirrored();
            case SCAN_DOUBLING -> Scan.doubling(call);
            case INTER_BARRIER -> Intergroup.barrier(call);
            case INTER_BCAST -> Intergroup.bcast(call);
            case INTER_GATHER -> Intergroup.gather(call);
            case INTER_SCATTER -> Intergroup.scatter(call);
            case INTER_REDUCE -> Intergroup.reduce(call);
            case INTER_ALLGATHER -> Intergroup.allgather(call);
            case INTER_ALLGATHERV -> Intergroup.allgatherv(call);
            case INTER_ALLREDUCE -> Intergroup.allreduce(call);
            case INTER_REDUCE_SCATTER -> Intergroup.reduceScatter(call);
            case INTER_ALLTOALL -> new Alltoall(call).betweenGroups(team);
        }
    }

    private static BufferRange withOwnBlock(TeamCall call) {
        call.team()
                .copy(
                        call.in(),
                        call.planKey().receive().in(call.out(), call.team().rank()));
        return call.out();
    }

    private static long pieceBytes(PlanKey planKey) {
        return planKey.blocking() && planKey.collective() == Collective.ALLGATHERV
                ? ALLGATHERV_PIECE_BYTES
                : Long.MAX_VALUE;
    }

    private static long chunkBytes(TeamCall call, int chunkSize) {
        long unit = call.planKey().unit();
        if (chunkSize < unit) {
            return Long.MAX_VALUE;
        }
        long units = call.planKey().receive().size(0) / unit;
        return Math.max(chunkSize / unit, units / MAX_CHUNKS + 1) * unit;
    }
}
