package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.LayoutCodec;
import io.tutti.internal.data.Region;
import io.tutti.internal.data.TypeMap;
import io.tutti.internal.rma.RequestFrame.Kind;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.Progress;
import org.jspecify.annotations.Nullable;

/** A target that is reached by requests to its {@link WindowServer}, which serves them in the order sent. */
final class RemoteTarget extends Target {
    private static final byte[] NO_LAYOUT = {};

    /** How often a rank that waits for the lock has the target check on the holder. */
    private static final long REVIEW_NS = 50_000_000;

    /** Whether a request has been sent that no reply will confirm. */
    private boolean isUnconfirmed;

    private @Nullable TypeMap<?> encodedType;
    private byte[] encodedLayout = NO_LAYOUT;
    private long lastReviewNs;

    RemoteTarget(WindowState state, int rank, PartGeometry part) {
        super(state, rank, part);
    }

    @Override
    void put(Region<?> data, Extent extent) {
        state.runLocked(() -> {
            queue.awaitRoom();
            if (data.bytes() <= RequestFrame.SHORT_BYTES - RequestFrame.HEADER_BYTES) {
                queue.send(request(Kind.PUT, 0, extent, 0, data.bytes()).append(data, 0, data.bytes()));
            } else {
                queue.send(request(Kind.LONG_PUT, 0, extent, 0, 0));
                queue.sendPayload(data);
            }
            isUnconfirmed = true;
        });
    }

    @Override
    void get(Region<?> into, Extent extent) {
        state.runLocked(() -> {
            queue.awaitRoom();
            ask(request(Kind.GET, 0, extent, 0, 0), into, 0, extent.bytes());
        });
    }

    /** Goes in pieces, so that the target needs little room for operands. */
    @Override
    void accumulate(Update update) {
        int unit = update.reducer().unitBytes();
        long step = (long) RequestFrame.MAX_OPERAND_BYTES / unit * unit;
        state.runLocked(() -> {
            for (long from = 0; from < update.length(); from += step) {
                queue.awaitRoom();
                sendPiece(update, from, Math.min(step, update.length() - from));
                if (from + step < update.length()) {
                    state.progress.awaitUninterruptibly(queue::isQuiet, Progress.FOREVER);
                }
            }
        });
    }

    private void sendPiece(Update update, long from, long bytes) {
        int code = update.reducer().code();
        Region<?> result = update.result();
        if (result == null) {
            queue.send(
                    request(Kind.ACCUMULATE, code, update.extent(), from, bytes).append(update.operand(), from, bytes));
            isUnconfirmed = true;
        } else if (Update.needsOperand(update.reducer())) {
            RequestFrame request = request(Kind.GET_ACCUMULATE, code, update.extent(), from, bytes);
            ask(request.append(update.operand(), from, bytes), result, from, bytes);
        } else {
            ask(
                    request(Kind.ATOMIC_GET, code, update.extent(), from, Long.BYTES)
                            .append(bytes),
                    result,
                    from,
                    bytes);
        }
    }

    @Override
    long compareAndSwap(Extent cell, long expected, long value) {
        Region<?> old = Bits.cell(Long.BYTES, 0);
        state.runLocked(() -> {
            RequestFrame request = request(Kind.COMPARE_AND_SWAP, 0, cell, 0, 2 * Long.BYTES);
            ask(request.append(expected).append(value), old, 0, Long.BYTES);
            settle();
        });
        return Bits.of(old);
    }

    private RequestFrame request(Kind kind, int detail, Extent extent, long from, long payloadBytes) {
        byte[] layout = layoutOf(extent.type());
        state.mayBeBusy = true;
        return state.frame(layout.length + payloadBytes).begin(kind, detail).address(extent, layout, from);
    }

    private byte[] layoutOf(TypeMap<?> type) {
        if (type.isPredefined() && type.size() > 0) {
            return NO_LAYOUT;
        }
        if (type != encodedType) {
            byte[] layout = LayoutCodec.encode(type);
            if (layout.length > RequestFrame.MAX_LAYOUT_BYTES) {
                throw new MpiException(
                        ErrorClass.TYPE,
                        "describing the target type %s takes %d bytes, and the limit is %d"
                                .formatted(type, layout.length, RequestFrame.MAX_LAYOUT_BYTES));
            }
            encodedLayout = layout;
            encodedType = type;
        }
        return encodedLayout;
    }

    private void ask(RequestFrame request, Region<?> into, long from, long bytes) {
        queue.track(queue.expect(RequestFrame.REPLY_TAG, into, from, bytes));
        queue.send(request);
    }

    /** Needs the lock. */
    boolean isBusy() {
        return isUnconfirmed || !queue.isIdle();
    }

    /** Asks for a confirmation if one is due, and returns whether there is anything to wait for. Needs the lock. */
    boolean beginFlush() {
        if (isUnconfirmed) {
            isUnconfirmed = false;
            ask(state.frame(0).begin(Kind.FLUSH, 0), Region.EMPTY, 0, 0);
        }
        return !queue.isIdle();
    }

    @Override
    void flush() {
        state.runLocked(() -> {
            beginFlush();
            settle();
        });
    }

    @Override
    void flushLocal() {
        state.runLocked(this::settle);
    }

    /** Waits for all that is under way. An interrupt is kept for later, since buffers are in use. Needs the lock. */
    void settle() {
        Operation completion = queue.completion();
        completion.start();
        state.progress.finish(completion);
        MpiException failure = completion.failure();
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    boolean lock(LockMode mode, boolean mayWait) {
        return lock(mode, mayWait, Kind.REVIEW_LOCK);
    }

    /**
     * Takes a shared lock for a rank that holds others, in no agreed order. Two such ranks could wait for each other
     * through the exclusive claims in their queues, so a long wait goes past those.
     */
    void lockOutOfOrder() {
        lock(LockMode.SHARED, true, Kind.PROMOTE_LOCK);
    }

    @SuppressWarnings("EnumOrdinal") // all ranks run the same version
    private boolean lock(LockMode mode, boolean mayWait, Kind reminder) {
        Region<?> isHeld = Bits.cell(1, 0);
        state.runLocked(() -> {
            Reply answer = queue.expect(RequestFrame.LOCK_TAG, isHeld, 0, 1);
            queue.send(mayWait ? Kind.LOCK : Kind.TRY_LOCK, mode.ordinal());
            lastReviewNs = System.nanoTime();
            try {
                state.await(answer::isReached, () -> remind(reminder));
            } catch (MpiException interrupted) {
                beginUnlock();
                throw interrupted;
            }
            MpiException problem = answer.problem();
            if (problem != null) {
                throw problem;
            }
        });
        return Bits.of(isHeld) != 0;
    }

    /** Finds no obstacle itself: one comes as the target's answer. */
    private @Nullable MpiException remind(Kind reminder) {
        if (System.nanoTime() - lastReviewNs > REVIEW_NS) {
            lastReviewNs = System.nanoTime();
            queue.send(reminder, 0);
        }
        return null;
    }

    @Override
    void unlock() {
        state.runLocked(() -> {
            // A long get reads the target's memory until its reply is complete.
            state.progress.awaitUninterruptibly(queue::isQuiet, Progress.FOREVER);
            beginUnlock();
            settle();
        });
    }

    /** The answer confirms all earlier requests too. */
    private void beginUnlock() {
        isUnconfirmed = false;
        queue.track(queue.expect(RequestFrame.LOCK_TAG, Region.EMPTY, 0, 0));
        queue.send(Kind.UNLOCK, 0);
        state.messaging.flush();
    }

    @Override
    void tell(SyncMessage notice) {
        state.runLocked(() -> {
            queue.send(notice);
            state.messaging.flush();
        });
    }
}
