package io.tutti.internal.rma;

import io.tutti.internal.data.Region;
import io.tutti.op.Operator;
import java.lang.invoke.VarHandle;

/** A target whose memory is mapped here. Operations are done when they return, and only a wait takes the lock. */
final class MappedTarget extends Target {
    final MappedStore store;

    private final SyncState sync;

    /** The ranks whose claims the target's actor keeps. It has to be told when their turn may have come. */
    private final int[] farRanks;

    MappedTarget(WindowState state, int rank, PartGeometry part, MappedStore store, int[] farRanks) {
        super(state, rank, part);
        this.store = store;
        this.farRanks = farRanks;
        sync = store.sync;
    }

    @Override
    void put(Region<?> data, Extent extent) {
        Region.copy(data, 0, store.view(extent), 0, data.bytes());
    }

    @Override
    void get(Region<?> into, Extent extent) {
        Region.copy(store.view(extent), 0, into, 0, extent.bytes());
    }

    @Override
    void accumulate(Update update) {
        store.accumulate(update);
        wakeSignalWaiters();
    }

    @Override
    long compareAndSwap(Extent cell, long expected, long value) {
        long old = store.compareAndSwap(cell, expected, value);
        wakeSignalWaiters();
        return old;
    }

    /** The caller has checked the offset's range and alignment. */
    long compareAndSwap(long offset, int width, long expected, long value) {
        long old = store.compareAndSwap(offset, width, expected, value);
        wakeSignalWaiters();
        return old;
    }

    @Override
    long fetchAndOp(long offset, AtomicType word, Operator operator, long operand) {
        long old = Bits.isAligned(offset, word.bytes())
                ? word.fetchAndOp(store, store.memory.address() + offset, operator, operand)
                : super.fetchAndOp(offset, word, operator, operand);
        wakeSignalWaiters();
        return old;
    }

    private void wakeSignalWaiters() {
        if (sync.hasSignalWaiters()) {
            state.wake(rank);
        }
    }

    @Override
    void flush() {
        VarHandle.fullFence();
        wakeSignalWaiters();
        state.checkNotFailed(rank);
    }

    @Override
    void flushLocal() {}

    @Override
    boolean lock(LockMode mode, boolean mayWait) {
        state.checkNotFailed(rank);
        sync.claim(state.self, mode);
        boolean isHeld = sync.blockerOf(state.self) == SyncState.NOBODY;
        try {
            if (!isHeld && mayWait) {
                awaitTurn();
                isHeld = true;
            }
            return isHeld;
        } finally {
            if (!isHeld) {
                unlock();
            }
        }
    }

    private void awaitTurn() {
        // Others may have seen this claim before its ticket, and taken it for an earlier one.
        alertClaimants();
        state.runLocked(() -> state.await(
                () -> sync.blockerOf(state.self) == SyncState.NOBODY, () -> state.lostHolder(sync, state.self)));
    }

    @Override
    void unlock() {
        sync.withdraw(state.self);
        alertClaimants();
    }

    private void alertClaimants() {
        state.wakeClaimants(sync);
        for (int far : farRanks) {
            if (sync.hasClaim(far)) {
                state.runLocked(() -> {
                    queue.send(RequestFrame.Kind.REVIEW_LOCK, 0);
                    state.messaging.flush();
                });
                return;
            }
        }
    }

    @Override
    void tell(SyncMessage notice) {
        sync.record(notice, state.self);
        state.wake(rank);
    }
}
