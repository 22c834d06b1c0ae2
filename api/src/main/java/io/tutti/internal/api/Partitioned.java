package io.tutti.internal.api;

import io.tutti.PointToPoint;
import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Receive;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.progress.Operation;
import java.util.Arrays;
import java.util.BitSet;

/** Messages whose equal parts travel one by one. The methods of the two ends need the progress lock. */
public final class Partitioned {
    private Partitioned() {}

    private static long lengthOfPart(Region<?> data, int partitions) {
        if (partitions < 1 || data.count() % partitions != 0) {
            throw new MpiException(
                    ErrorClass.COUNT, "cannot cut %s into %d equal partitions".formatted(data, partitions));
        }
        return data.bytes() / partitions;
    }

    public static void checkPartition(int partition, int partitions) {
        if (partition < 0 || partition >= partitions) {
            throw new MpiException(
                    ErrorClass.ARG, "the partition is %d, but they are 0 to %d".formatted(partition, partitions - 1));
        }
    }

    /** A {@link Sender} that is not yet started, or nothing for the null process. */
    public static Operation newSend(
            CommunicatorState context, Buffer<?> data, int partitions, int destination, int tag) {
        Region<?> region = Region.of(data);
        Sender sender = new Sender(context.messaging, lengthOfPart(region, partitions));
        Arguments.tag(tag);
        if (destination == PointToPoint.PROC_NULL) {
            return PointToPointCalls.nothing();
        }
        int peer = context.peerOf(destination, "destination");
        sender.stamp(context.id);
        // Synchronous, since an eager send would take partitions that are not ready.
        return sender.to(pair(context, true, peer, tag), peer, tag, region, true);
    }

    /** A {@link Receiver} that is not yet started, or nothing for the null process. */
    public static Operation newReceive(CommunicatorState context, Buffer<?> into, int partitions, int source, int tag) {
        Region<?> region = CommunicatorState.writable(into);
        Receiver receiver = new Receiver(context.messaging, lengthOfPart(region, partitions), partitions);
        Arguments.tag(tag);
        if (source == PointToPoint.PROC_NULL) {
            return PointToPointCalls.nothing();
        }
        int peer = context.peerOf(source, "source");
        receiver.stamp(context.id);
        return receiver.from(pair(context, false, peer, tag), peer, tag, region).among(context.addressees);
    }

    /** The context of the next pair of ends, which is revoked with the communicator. */
    private static long pair(CommunicatorState context, boolean isSend, int peer, int tag) {
        long pair = context.pairings.next(isSend, peer, tag);
        context.progress.enter();
        try {
            context.messaging.faults().tie(pair, context.id);
        } finally {
            context.progress.exit();
        }
        return pair;
    }

    /** Sends partitions in the order in which they become ready. */
    public static final class Sender extends Send {
        private final long partLength;
        private final BitSet unsent = new BitSet();

        private Sender(Messaging messaging, long partLength) {
            super(messaging);
            this.partLength = partLength;
        }

        @Override
        protected void begin() {
            unsent.clear();
            super.begin();
        }

        public void onReady(int from, int to) {
            unsent.set(from, to);
            onRangeReady();
        }

        /** Neighboring partitions go as one range, so that small ones share frames. */
        @Override
        protected boolean nextRange() {
            int from = unsent.nextSetBit(0);
            if (from >= 0) {
                int to = unsent.nextClearBit(from);
                unsent.clear(from, to);
                sendRange(from * partLength, to * partLength);
            }
            return from >= 0;
        }

        /** The missing partitions may never become ready, so there is no finishing. */
        @Override
        public void interrupt() {
            abandon(CommunicatorState.interrupted());
        }
    }

    /** Counts what has arrived of each partition. The sender's partitions may have another size. */
    public static final class Receiver extends Receive {
        private final long partLength;
        private final long[] arrived;

        private Receiver(Messaging messaging, long partLength, int partitions) {
            super(messaging);
            this.partLength = partLength;
            arrived = new long[partitions];
        }

        @Override
        protected void begin() {
            Arrays.fill(arrived, 0);
            super.begin();
        }

        @Override
        protected void onMatched() {
            if (length() < capacity()) {
                throw new MpiException(
                        ErrorClass.COUNT,
                        "the partitioned send has %d bytes, but the receive has %d".formatted(length(), capacity()));
            }
        }

        @Override
        protected void onRangeArrived(long from, long bytes) {
            long to = from + bytes;
            for (int part = (int) (from / partLength); part * partLength < to; part++) {
                arrived[part] += Math.min(to, (part + 1) * partLength) - Math.max(from, part * partLength);
            }
        }

        public boolean hasArrived(int partition) {
            return arrived[partition] == partLength;
        }

        @Override
        public void interrupt() {
            abandon(CommunicatorState.interrupted());
        }
    }
}
