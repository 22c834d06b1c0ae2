package io.tutti.internal.api.trace;

import io.tutti.internal.api.CommunicatorState;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Blocks;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.CollectiveOp;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A collective call in the terms of the format. Its sizes are those of the data that this rank gives and gets. */
final class CollectiveFacts {
    private static final Map<Collective, CollectiveOp> OPS = Stream.of(Collective.values())
            .filter(collective -> !collective.isNeighborhood())
            .collect(Collectors.toUnmodifiableMap(each -> each, each -> CollectiveOp.valueOf(each.name())));

    private CollectiveFacts() {}

    static int op(Collective collective) {
        return Objects.requireNonNull(OPS.get(collective)).code();
    }

    static int root(CollectiveCall call, CommunicatorState context) {
        if (!call.collective().isRooted()) {
            return Otf2.UNDEFINED;
        }
        if (!context.isInter()) {
            return call.root();
        }
        if (call.root() >= context.size()) {
            return call.root() - context.size();
        }
        return isRoot(call, context) ? Otf2.ROOT_SELF : Otf2.ROOT_THIS_GROUP;
    }

    static long sent(CollectiveCall call, CommunicatorState context) {
        return switch (call.collective()) {
            case BCAST -> isRoot(call, context) ? call.sendBlocks().size(0) : 0;
            case GATHER, GATHERV, REDUCE ->
                contributes(call, context) ? call.sendBlocks().size(0) : 0;
            case SCATTER, SCATTERV -> isRoot(call, context) ? call.sendBlocks().offset(peers(context)) : 0;
            case ALLGATHER, ALLGATHERV, ALLREDUCE, SCAN, EXSCAN ->
                call.sendBlocks().size(0);
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> call.sendBlocks().offset(peers(context));
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> call.receiveBlocks().offset(context.size());
            default -> 0;
        };
    }

    static long received(CollectiveCall call, CommunicatorState context) {
        Blocks blocks = call.receiveBlocks();
        return switch (call.collective()) {
            case BCAST -> contributes(call, context) && !isRoot(call, context) ? blocks.size(0) : 0;
            case SCATTER, SCATTERV -> contributes(call, context) ? blocks.size(0) : 0;
            case GATHER, GATHERV -> isRoot(call, context) ? blocks.offset(peers(context)) : 0;
            case REDUCE -> isRoot(call, context) ? blocks.size(0) : 0;
            case ALLREDUCE, SCAN -> blocks.size(0);
            case EXSCAN -> context.rank() > 0 ? blocks.size(0) : 0;
            case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW -> blocks.offset(peers(context));
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> blocks.size(context.rank());
            default -> 0;
        };
    }

    private static boolean isRoot(CollectiveCall call, CommunicatorState context) {
        return call.root() == context.rank();
    }

    /** In the root's group of an intercommunicator no rank has a block of its own. */
    private static boolean contributes(CollectiveCall call, CommunicatorState context) {
        return !context.isInter() || call.root() >= context.size();
    }

    private static int peers(CommunicatorState context) {
        return context.addressees().size();
    }
}
