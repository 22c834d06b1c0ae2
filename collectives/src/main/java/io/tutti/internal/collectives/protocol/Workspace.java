package io.tutti.internal.collectives.protocol;

import io.tutti.buffer.Datatype;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.messaging.Transfer;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The scratch memory and transfers that a run needs. A rank keeps a few, so that calls need not allocate them. */
final class Workspace {
    private static final long MAX_KEPT_SCRATCH_BYTES = 64L * 1024 * 1024;

    private final Messaging messaging;
    private final Deque<Send> spareSends = new ArrayDeque<>();
    private final Deque<Mismatches.Tolerant> spareReceives = new ArrayDeque<>();
    private final List<Transfer> started = new ArrayList<>();
    private final Operation.Listener listener;

    private Region<?> scratch = Region.EMPTY;
    private @Nullable Datatype<?> scratchType;

    Workspace(Messaging messaging, Operation.Listener listener) {
        this.messaging = messaging;
        this.listener = listener;
    }

    Region<?> scratch() {
        return scratch;
    }

    /** Operators run fastest on their own kind of array, so a reduction names its type. */
    void reserveScratch(long bytes, @Nullable Datatype<?> type) {
        if (bytes > scratch.bytes() || (bytes > 0 && type != null && type != scratchType)) {
            scratch = type == null ? Region.allocate(bytes) : Region.allocate(type, bytes);
            scratchType = type;
        }
    }

    Send nextSend() {
        return enlist(spareSends.isEmpty() ? new Send(messaging) : spareSends.pop());
    }

    Mismatches.Tolerant nextReceive() {
        return enlist(spareReceives.isEmpty() ? new Mismatches.Tolerant(messaging) : spareReceives.pop());
    }

    private <T extends Transfer> T enlist(T transfer) {
        transfer.listen(listener);
        started.add(transfer);
        return transfer;
    }

    int startedCount() {
        return started.size();
    }

    /** Whether the transfers that were started as numbers {@code from} up to {@code to} have all ended. */
    boolean haveEnded(int from, int to) {
        for (int i = from; i < to; i++) {
            if (!started.get(i).isReached()) {
                return false;
            }
        }
        return true;
    }

    /** Takes back all transfers, which have ended. */
    void reclaimTransfers() {
        for (int i = 0; i < started.size(); i++) {
            Transfer transfer = started.get(i);
            transfer.release();
            if (transfer instanceof Send send) {
                spareSends.push(send);
            } else {
                spareReceives.push((Mismatches.Tolerant) transfer);
            }
        }
        started.clear();
    }

    List<WaitDependency> dependencies() {
        return WaitDependency.ofAll(started.stream());
    }

    void abandonTransfers(MpiException cause) {
        started.stream().filter(transfer -> !transfer.isReached()).forEach(transfer -> transfer.abandon(cause));
    }

    boolean isWorthKeeping() {
        return scratch.bytes() <= MAX_KEPT_SCRATCH_BYTES;
    }
}
