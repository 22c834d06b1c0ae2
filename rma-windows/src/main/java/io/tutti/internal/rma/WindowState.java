package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.diagnosis.CloseGuard;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Messaging;
import io.tutti.internal.runtime.messaging.Send;
import io.tutti.internal.runtime.progress.Progress;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import io.tutti.internal.runtime.recovery.Agreements;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** This rank's end of a window: what all its parts need. Ranks are those of the window. */
final class WindowState {
    /** A wait that never falls idle still looks for an obstacle after this many polls. */
    private static final int POLLS_PER_REVIEW = 4096;

    final Progress progress;
    final Messaging messaging;
    final long context;
    final Members members;
    final int self;

    final CloseGuard closeGuard;
    final Agreements agreements;

    /** Both are replaced when the window retires, so that a handle that is kept does not keep its memory. */
    SyncState sync;

    private WindowStore store;
    /** False only if no operation on a far target is incomplete, so that a release or fence can skip the lock. */
    volatile boolean mayBeBusy;

    private RequestFrame spareFrame = new RequestFrame(RequestFrame.SHORT_BYTES);
    private Send spareSend;

    /** Guarded by the progress lock. */
    long requestsSent;

    boolean isRetired;

    /** The file of this rank's part, if it has one. */
    @Nullable
    Segment segment;

    WindowState(Rank rank, long context, Members members, SyncState sync, WindowStore store) {
        this.context = context;
        this.members = members;
        this.sync = sync;
        this.store = store;
        progress = rank.progress();
        messaging = rank.messaging();
        self = members.rankOf(rank.number());
        closeGuard = rank.closeGuard();
        agreements = rank.agreements();
        spareSend = new Send(messaging);
    }

    int size() {
        return members.size();
    }

    /** This rank's memory. It needs the progress lock, and so never waits for a {@link AccumulateLock}. */
    WindowStore store() {
        return store;
    }

    /** No rank will use the window again. Needs the progress lock. */
    void retire() {
        // A rank that has not closed the window may go on using its mapping, even if it has left or counts as failed.
        boolean isUnused =
                !sync.isLent() && IntStream.range(0, size()).allMatch(rank -> sync.count(SyncMessage.CLOSE, rank) > 0);
        if (segment != null) {
            segment.close(isUnused ? SyncState.bytes(size()) : Long.MAX_VALUE);
        }
        isRetired = true;
        messaging.retireContext(context);
        sync = sync.copy();
        store = new PrivateStore();
    }

    /** A frame to fill and then {@link #send}, all under the progress lock. */
    RequestFrame frame(long bytesAfterHeader) {
        long bytes = RequestFrame.HEADER_BYTES + bytesAfterHeader;
        return bytes <= RequestFrame.SHORT_BYTES ? spareFrame : new RequestFrame((int) bytes);
    }

    /** Returns the send, or null if it has succeeded already. Needs the progress lock. */
    @Nullable
    Send send(int rank, RequestFrame request) {
        Send unfinished = send(rank, RequestFrame.REQUEST_TAG, 0, request.region, request.length());
        if (unfinished != null && request == spareFrame) {
            spareFrame = new RequestFrame(RequestFrame.SHORT_BYTES);
        }
        return unfinished;
    }

    /** The same for the first bytes of any region, which travel untyped: the origin has compared the types. */
    @Nullable
    Send send(int rank, int tag, long stamp, Region<?> data, long length) {
        Send send = spareSend.to(context, members.peerAt(rank), tag, Region.EMPTY, false);
        send.carry(data, 0, length);
        send.stamp(stamp);
        send.start();
        if (send.isReached() && send.failure() == null) {
            send.release();
            return null;
        }
        spareSend = new Send(messaging);
        return send;
    }

    /** Answers a request. If that fails, the origin is gone and nobody needs to know. */
    void reply(int origin, int tag, Region<?> data) {
        send(origin, tag, 0, data, data.bytes());
    }

    /** Answers a request with nothing, or with why it has failed. */
    void conclude(int origin, int tag, @Nullable MpiException failure) {
        Region<?> text = failure == null ? Region.EMPTY : Reply.textOf(failure);
        send(origin, tag, failure == null ? 0 : failure.errorClass().code(), text, text.bytes());
    }

    /** Whether a rank has closed the window, left the job or failed. Needs the progress lock. */
    boolean isGone(int rank) {
        return isRetired
                || sync.count(SyncMessage.CLOSE, rank) > 0
                || messaging.obstacle(context, members.peerAt(rank)) != null;
    }

    WaitDependency needOfOthers(String action) {
        IntStream others = IntStream.range(0, size()).filter(rank -> rank != self && !isGone(rank));
        return WaitDependency.joint(action, context, others.map(members::peerAt));
    }

    /** Why a step that needs all ranks cannot succeed; null if it still may. Needs the progress lock. */
    @Nullable
    MpiException loss() {
        return messaging.faults().failureAmong(members);
    }

    /** Throws if a rank has failed, whose mapped memory would go on working. It takes the lock only then. */
    void checkNotFailed(int rank) {
        int peer = members.peerAt(rank);
        if (messaging.faults().hasFailed(peer)) {
            throw locked(() -> Objects.requireNonNull(messaging.obstacle(context, peer)));
        }
    }

    /** Why a rank will never get to {@code event}; null if it still may. Needs the progress lock. */
    @Nullable
    MpiException absence(int rank, String event) {
        return sync.count(SyncMessage.CLOSE, rank) > 0
                ? new MpiException(ErrorClass.RMA_SYNC, "rank " + rank + " closed the window before " + event)
                : messaging.obstacle(context, members.peerAt(rank));
    }

    /** Why this rank's claim, or one that it keeps for another, will never get the lock; null if it still may. */
    @Nullable
    MpiException lostHolder(SyncState target, int claimant) {
        int blocker = target.blockerOf(claimant);
        MpiException absence = blocker == SyncState.NOBODY ? null : absence(blocker, "it released its lock");
        // It may have unlocked just before it left.
        return absence != null && target.hasClaim(blocker) ? absence : null;
    }

    /** Wakes a rank that may be waiting for what the caller has just stored in mapped memory. It needs no lock. */
    void wake(int rank) {
        messaging.wake(members.peerAt(rank));
    }

    /** Wakes the ranks whose turn at a lock may have come. It needs no lock. */
    void wakeClaimants(SyncState target) {
        for (int rank = 0; rank < size(); rank++) {
            if (target.hasClaim(rank)) {
                wake(rank);
            }
        }
    }

    /** Polls until a condition holds, or throws the obstacle that is found first. Needs the progress lock. */
    void await(BooleanSupplier condition, Supplier<@Nullable MpiException> obstacle) {
        await(new Wait(condition, obstacle, false), Progress.FOREVER);
    }

    /**
     * The same for a condition on the program's own data, which another rank may write without a call. Returns false if
     * the time ran out.
     */
    boolean awaitSignal(BooleanSupplier condition, Supplier<@Nullable MpiException> obstacle, long timeoutNs) {
        SyncState block = sync;
        block.addSignalWaiters(1);
        try {
            return await(new Wait(condition, obstacle, true), timeoutNs);
        } finally {
            block.addSignalWaiters(-1);
        }
    }

    private boolean await(Wait wait, long timeoutNs) {
        if (!progress.await(wait, timeoutNs)) {
            if (timeoutNs == Progress.FOREVER || Thread.currentThread().isInterrupted()) {
                throw new MpiException(ErrorClass.OTHER, "the thread was interrupted", new InterruptedException());
            }
            // A loop of waits that are too short to stall must also learn that its peer is gone.
            wait.onStall();
        }
        if (wait.failure != null) {
            throw wait.failure;
        }
        return wait.isOver;
    }

    <T extends @Nullable Object> T locked(Supplier<T> work) {
        progress.enter();
        try {
            return work.get();
        } finally {
            progress.exit();
        }
    }

    void runLocked(Runnable work) {
        progress.enter();
        try {
            work.run();
        } finally {
            progress.exit();
        }
    }

    private final class Wait implements WaitCondition {
        private final BooleanSupplier condition;
        private final Supplier<@Nullable MpiException> obstacle;
        private final boolean needsPolling;
        private boolean isOver;
        private int polls;
        private @Nullable MpiException failure;

        Wait(BooleanSupplier condition, Supplier<@Nullable MpiException> obstacle, boolean needsPolling) {
            this.condition = condition;
            this.obstacle = obstacle;
            this.needsPolling = needsPolling;
        }

        @Override
        public boolean needsPolling() {
            return needsPolling;
        }

        @Override
        public boolean isReached() {
            isOver = isOver || condition.getAsBoolean();
            if (++polls % POLLS_PER_REVIEW == 0) {
                onStall();
            }
            return isOver;
        }

        @Override
        public List<WaitDependency> dependencies() {
            return List.of(needOfOthers("a window's synchronization"));
        }

        @Override
        public void onStall() {
            MpiException found = isOver ? null : obstacle.get();
            if (found != null) {
                // A rank may have done its part just before it left.
                failure = condition.getAsBoolean() ? null : found;
                isOver = true;
            }
        }
    }
}
