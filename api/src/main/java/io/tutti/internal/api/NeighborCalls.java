package io.tutti.internal.api;

import static io.tutti.internal.api.Operands.INPUT;
import static io.tutti.internal.api.Operands.OUTPUT;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.collectives.schedule.Collective;
import io.tutti.internal.collectives.schedule.RankLayout;
import io.tutti.internal.data.Region;
import org.jspecify.annotations.Nullable;

/** The {@link CollectiveCalls} between the neighbors of a topology. None works in place. */
public final class NeighborCalls {
    private final CollectiveCalls calls;

    NeighborCalls(CollectiveCalls calls) {
        this.calls = calls;
    }

    public CollectiveCall allgather(CollectiveCall call, Buffer<?> own, Buffer<?> all) {
        Region<?> in = Operands.region(own, INPUT);
        Region<?> out = Operands.region(all, OUTPUT);
        return checked(Operands.describe(call, Collective.NEIGHBOR_ALLGATHER, in, out)
                .sized(in.bytes(), Operands.bytesPerBlock(out, sources())));
    }

    public CollectiveCall allgatherv(CollectiveCall call, Buffer<?> own, @Nullable DividedBuffer all) {
        Region<?> in = Operands.region(own, INPUT);
        DividedBuffer out = Operands.divided(all, sources(), OUTPUT).withoutNull(layout().sources());
        return checked(
                Operands.describe(call, Collective.NEIGHBOR_ALLGATHERV, DividedBuffer.single(in, in.bytes()), out));
    }

    public CollectiveCall alltoall(CollectiveCall call, Buffer<?> send, Buffer<?> receive) {
        Region<?> in = Operands.region(send, INPUT);
        Region<?> out = Operands.region(receive, OUTPUT);
        return checked(Operands.describe(call, Collective.NEIGHBOR_ALLTOALL, in, out)
                .sized(Operands.bytesPerBlock(in, destinations()), Operands.bytesPerBlock(out, sources())));
    }

    public CollectiveCall alltoallv(
            CollectiveCall call, @Nullable DividedBuffer send, @Nullable DividedBuffer receive) {
        return alltoall(call, Collective.NEIGHBOR_ALLTOALLV, send, receive);
    }

    public CollectiveCall alltoallw(
            CollectiveCall call, @Nullable DividedBuffer send, @Nullable DividedBuffer receive) {
        return alltoall(call, Collective.NEIGHBOR_ALLTOALLW, send, receive);
    }

    private CollectiveCall alltoall(
            CollectiveCall call, Collective collective, @Nullable DividedBuffer send, @Nullable DividedBuffer receive) {
        DividedBuffer in = Operands.divided(send, destinations(), INPUT).withoutNull(layout().destinations());
        DividedBuffer out = Operands.divided(receive, sources(), OUTPUT).withoutNull(layout().sources());
        return checked(Operands.describe(call, collective, in, out));
    }

    /** Checks the blocks that a rank which is its own neighbor sends to itself. */
    private CollectiveCall checked(CollectiveCall call) {
        RankLayout layout = calls.layout();
        int sent = -1;
        for (int turn = 0; turn < layout.sources().size(); turn++) {
            int received = layout.cartesian() ? turn ^ 1 : turn;
            if (layout.sources().get(received) == layout.rank()) {
                long bytes = call.planKey().receive().size(received);
                do {
                    sent++;
                } while (sent < layout.destinations().size()
                        && layout.destinations().get(sent) != layout.rank());
                if (sent == layout.destinations().size()
                        || call.planKey().send().size(sent) != bytes) {
                    throw new MpiException(
                            ErrorClass.COUNT,
                            "this rank is its own neighbor, and sends itself no block of %d bytes for place %d"
                                    .formatted(bytes, received));
                }
            }
        }
        return call;
    }

    int sources() {
        return layout().sources().size();
    }

    int destinations() {
        return layout().destinations().size();
    }

    private RankLayout layout() {
        if (calls.context.neighbors() == null) {
            throw new MpiException(ErrorClass.TOPOLOGY, "the communicator has no topology, and so no neighbors");
        }
        return calls.layout();
    }
}
