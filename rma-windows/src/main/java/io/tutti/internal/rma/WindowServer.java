package io.tutti.internal.rma;

import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.rma.RequestFrame.Kind;
import io.tutti.internal.runtime.actors.Actors;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.Receive;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.agrona.collections.Int2ObjectHashMap;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;

/**
 * Serves the requests of origins that cannot reach this rank's memory themselves, one at a time, on whichever thread
 * polls. It moves data itself, and hands synchronisation to the window's actor.
 */
final class WindowServer extends Receive {
    private static final List<LockMode> LOCK_MODES = List.of(LockMode.values());
    private static final List<SyncMessage> NOTICES = List.of(SyncMessage.values());

    /**
     * How long a request that has found the {@link AccumulateLock} taken waits for its next try. Later ones wait behind
     * it.
     */
    private static final long RETRY_MS = 2;

    private final WindowState state;
    private final ActorRef<SyncActor.Command> synchronizer;
    private final RequestFrame shortFrame = new RequestFrame(RequestFrame.SHORT_BYTES);
    private final Receive payload;

    /** For each origin, the first failure of a request that has no reply. Its next flush reports it. */
    private final Int2ObjectHashMap<MpiException> unreported = new Int2ObjectHashMap<>();

    private RequestFrame frame = shortFrame;
    private boolean isPayloadDue;
    private boolean isRetryDue;
    private boolean isResuming;
    private boolean isStopped;
    private boolean isClosed;

    /** Needs the progress lock. */
    WindowServer(WindowState state, Actors actors) {
        super(state.messaging);
        this.state = state;
        payload = new Receive(state.messaging);
        payload.listen(ended -> resume());
        synchronizer = actors.spawn(SyncActor.create(state, this::retire), "window");
        listen(ended -> onRequest());
    }

    private void retire() {
        isStopped = true;
        cancel();
        state.retire();
    }

    /** The members have agreed that each has closed the window, or is gone. */
    void onAllClosed() {
        for (int rank = 0; rank < state.size() && !state.isRetired; rank++) {
            if (rank != state.self && !state.isGone(rank)) {
                state.sync.record(SyncMessage.CLOSE, rank);
            }
        }
        onClosed();
    }

    /** Ranks that are gone send no notice, and a revoked window takes none, so this looks whether it can stop. */
    void onClosed() {
        isClosed = true;
        if (!state.isRetired && state.messaging.faults().end() == null) {
            synchronizer.tell(new SyncActor.Noticed(state.self, SyncMessage.CLOSE));
        }
    }

    /** Takes requests until one has to be waited for. It loops, since recursing through a backlog would overflow. */
    void resume() {
        if (isResuming) {
            return;
        }
        isResuming = true;
        try {
            while (isReached() && payload.isReached() && !isRetryDue && !isStopped) {
                if (isPayloadDue) {
                    isPayloadDue = false;
                    payload.start();
                } else {
                    payload.release();
                    frame = shortFrame;
                    from(state.context, ANY, RequestFrame.REQUEST_TAG, frame.region)
                            .start();
                }
            }
        } finally {
            isResuming = false;
        }
    }

    @Override
    protected void onMatched() {
        RequestFrame.require(length() <= RequestFrame.MAX_BYTES, "length", length());
        if (length() > RequestFrame.SHORT_BYTES) {
            frame = new RequestFrame((int) length());
            carry(frame.region, 0, length());
        }
    }

    private void onRequest() {
        isRetryDue = false;
        isStopped |= isCancelled() || state.messaging.obstacle(state.context, ANY) != null;
        if (isStopped && isClosed) {
            onClosed();
        }
        int origin = isStopped || failure() != null ? Members.ABSENT : state.members.rankOf(peer());
        if (origin != Members.ABSENT) {
            try {
                frame.received((int) length());
                serve(frame.kind(), origin);
            } catch (MpiException failure) {
                unreported.putIfAbsent(origin, refusal(failure));
            } catch (AccumulateLock.Taken taken) {
                isRetryDue = true;
                CompletableFuture.delayedExecutor(RETRY_MS, TimeUnit.MILLISECONDS, state.progress.tasks()::add)
                        .execute(this::onRequest);
            }
        }
        resume();
    }

    private void serve(Kind kind, int origin) {
        switch (kind) {
            case PUT -> {
                Region<?> data = frame.payload();
                Region.copy(data, 0, state.store().view(frame.extent()), 0, data.bytes());
            }
            case LONG_PUT -> receivePayload();
            case ACCUMULATE -> accumulate(frame.payload(), null);
            case GET, GET_ACCUMULATE, ATOMIC_GET, COMPARE_AND_SWAP -> {
                try {
                    state.reply(origin, RequestFrame.REPLY_TAG, fetch(kind));
                } catch (MpiException failure) {
                    state.conclude(origin, RequestFrame.REPLY_TAG, refusal(failure));
                }
            }
            case FLUSH -> state.conclude(origin, RequestFrame.REPLY_TAG, unreported.remove(origin));
            case LOCK, TRY_LOCK ->
                synchronizer.tell(new SyncActor.Lock(origin, frame.detail(LOCK_MODES), kind == Kind.LOCK));
            case UNLOCK -> synchronizer.tell(new SyncActor.Unlock(origin, unreported.remove(origin)));
            case REVIEW_LOCK -> synchronizer.tell(new SyncActor.Review());
            case PROMOTE_LOCK -> synchronizer.tell(new SyncActor.Promote(origin));
            case NOTICE -> synchronizer.tell(new SyncActor.Noticed(origin, frame.detail(NOTICES)));
        }
    }

    private void receivePayload() {
        // The payload of a put that is refused is taken too, into nothing, so that its sender can go on.
        Region<?> into = Region.EMPTY;
        try {
            into = state.store().view(frame.extent());
        } finally {
            payload.from(state.context, peer(), RequestFrame.PAYLOAD_TAG, into);
            isPayloadDue = true;
        }
    }

    private Region<?> fetch(Kind kind) {
        return switch (kind) {
            case GET -> state.store().view(frame.extent());
            case COMPARE_AND_SWAP -> {
                Extent cell = frame.extent();
                RequestFrame.require(cell.isOneWord(), "count", cell.count());
                yield Bits.cell(
                        Long.BYTES, state.store().compareAndSwap(cell, frame.payloadLong(0), frame.payloadLong(1)));
            }
            default -> {
                long bytes = kind == Kind.ATOMIC_GET
                        ? frame.payloadLong(0)
                        : frame.payload().bytes();
                RequestFrame.require(bytes <= RequestFrame.MAX_OPERAND_BYTES, "operand length", bytes);
                Region<?> old = Region.allocate(bytes);
                accumulate(kind == Kind.ATOMIC_GET ? old : frame.payload(), old);
                yield old;
            }
        };
    }

    private void accumulate(Region<?> operand, @Nullable Region<?> result) {
        Extent extent = frame.extent();
        long from = frame.from();
        RequestFrame.require(from >= 0 && from <= state.store().view(extent).bytes() - operand.bytes(), "start", from);
        state.store().accumulate(new Update(extent, from, operand.bytes(), frame.reducer(extent), operand, result));
    }

    private MpiException refusal(MpiException failure) {
        return new MpiException(failure.errorClass(), "rank " + state.self + " refused: " + failure.getMessage());
    }
}
