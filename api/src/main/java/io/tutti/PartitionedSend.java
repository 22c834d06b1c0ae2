package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Partitioned;
import io.tutti.internal.runtime.progress.Operation;
import java.util.BitSet;

/**
 * A persistent send whose buffer is cut into equal partitions. After each {@link #start}, mark every partition ready
 * once, from any thread and in any order. Each leaves as soon as it is ready and the receive has started.
 */
public final class PartitionedSend extends PersistentRequest {
    private final int partitions;
    private final BitSet unready = new BitSet();

    PartitionedSend(Communicator communicator, Operation operation, int partitions) {
        super(communicator, "sendPartitioned", operation);
        this.partitions = partitions;
    }

    @Override
    void onStart() {
        unready.set(0, partitions);
    }

    /** Says that a partition may be sent. Do not change it until the request has ended. */
    public void markReady(int partition) {
        markReady(partition, partition);
    }

    /** Marks the partitions from {@code first} to {@code last}, inclusive. */
    public void markReady(int first, int last) {
        underLock("markReady", () -> {
            Partitioned.checkPartition(first, partitions);
            Partitioned.checkPartition(last, partitions);
            if (last < first) {
                throw new MpiException(ErrorClass.ARG, "there are no partitions from %d to %d".formatted(first, last));
            }
            int marked = unready.nextClearBit(first);
            if (marked <= last) {
                throw new MpiException(
                        ErrorClass.REQUEST, "partition " + marked + " is ready already, or the send was not started");
            }
            unready.clear(first, last + 1);
            if (operation instanceof Partitioned.Sender sender) {
                sender.onReady(first, last + 1);
            }
            return progress.poll();
        });
    }
}
