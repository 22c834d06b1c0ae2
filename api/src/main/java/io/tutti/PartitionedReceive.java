package io.tutti;

import io.tutti.error.MpiException;
import io.tutti.internal.api.Partitioned;
import io.tutti.internal.runtime.progress.Operation;

/** A persistent receive whose buffer is cut into equal partitions, each of which can be used once it has arrived. */
public final class PartitionedReceive extends PersistentRequest {
    private final int partitions;

    PartitionedReceive(Communicator communicator, Operation operation, int partitions) {
        super(communicator, "receivePartitioned", operation);
        this.partitions = partitions;
    }

    /** Returns whether a partition has arrived, and throws if the receive has failed. It does not wait. */
    public boolean hasArrived(int partition) {
        return underLock("hasArrived", () -> {
            Partitioned.checkPartition(partition, partitions);
            progress.poll();
            MpiException failure = operation.failure();
            if (failure != null) {
                throw failure;
            }
            return operation.isReached()
                    ? !operation.isCancelled()
                    : operation instanceof Partitioned.Receiver receiver && receiver.hasArrived(partition);
        });
    }
}
