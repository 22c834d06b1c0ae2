package io.tutti;

import io.tutti.buffer.Buffer;
import io.tutti.internal.api.Partitioned;
import io.tutti.internal.collectives.protocol.CollectiveCall;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.tracing.record.Location;

/** The calls of a communicator that describe an operation, to be {@linkplain PersistentRequest#start started} later. */
public final class Persistent extends Operations<PersistentRequest> {

    Persistent(Communicator communicator) {
        super(communicator);
    }

    @Override
    PersistentRequest submit(String call, Operation operation) {
        Location at = communicator.context.tracer().enterPersist(call, operation);
        try (at) {
            if (operation instanceof CollectiveCall collective) {
                communicator.context.progress().enter();
                try {
                    collective.persist();
                } finally {
                    communicator.context.progress().exit();
                }
            }
            return new PersistentRequest(communicator, call, operation);
        }
    }

    /**
     * Describes a send in equal partitions. It pairs with a {@link #receivePartitioned} of the same total length; those
     * with one source, destination and tag pair in the order in which they are described.
     */
    public PartitionedSend sendPartitioned(Buffer<?> data, int partitions, int destination, int tag) {
        return communicator.context.call(
                "sendPartitioned",
                () -> new PartitionedSend(
                        communicator,
                        Partitioned.newSend(communicator.context, data, partitions, destination, tag),
                        partitions));
    }

    /** Describes a receive in equal partitions, whose number need not be the sender's. It takes no wildcards. */
    public PartitionedReceive receivePartitioned(Buffer<?> into, int partitions, int source, int tag) {
        return communicator.context.call(
                "receivePartitioned",
                () -> new PartitionedReceive(
                        communicator,
                        Partitioned.newReceive(communicator.context, into, partitions, source, tag),
                        partitions));
    }
}
