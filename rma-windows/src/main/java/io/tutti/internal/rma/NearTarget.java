package io.tutti.internal.rma;

import io.tutti.internal.data.Region;
import io.tutti.op.Operator;
import java.lang.invoke.VarHandle;

/** A target whose memory is mapped here. Operations are done when they return, and only a wait takes the lock. */
final class NearTarget extends Target {
    final MappedStore store;

    private final Control control;

    /** The ranks whose claims the target's actor keeps. It has to be told when their turn may have come. */
    private final int[] farRanks;

    NearTarget(Home home, int rank, Part part, MappedStore store, int[] farRanks) {
        super(home, rank, part);
        this.store = store;
        this.farRanks = farRanks;
        control = store.control;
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
    long fetchAndOp(long offset, Word word, Operator operator, long operand) {
        long old = Bits.isAligned(offset, word.bytes())
                ? word.fetchAndOp(store, store.memory.address() + offset, operator, operand)
                : super.fetchAndOp(offset, word, operator, operand);
        wakeSignalWaiters();
        return old;
    }

    private void wakeSignalWaiters() {
        if (control.hasSignalWaiters()) {
            home.wake(rank);
        }
    }

    @Override
    void flush() {
        VarHandle.fullFence();
        wakeSignalWaiters();
        home.checkNotFailed(rank);
    }

    @Override
    void flushLocal() {}

    @Override
    boolean lock(LockMode mode, boolean mayWait) {
        home.checkNotFailed(rank);
        control.claim(home.self, mode);
        boolean isHeld = control.blockerOf(home.self) == Control.NOBODY;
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
        home.runLocked(() -> home.await(
                () -> control.blockerOf(home.self) == Control.NOBODY, () -> home.lostHolder(control, home.self)));
    }

    @Override
    void unlock() {
        control.withdraw(home.self);
        alertClaimants();
    }

    private void alertClaimants() {
        home.wakeClaimants(control);
        for (int far : farRanks) {
            if (control.hasClaim(far)) {
                home.runLocked(() -> {
                    line.send(RequestFrame.Kind.REVIEW_LOCK, 0);
                    home.messaging.flush();
                });
                return;
            }
        }
    }

    @Override
    void tell(Notice notice) {
        control.record(notice, home.self);
        home.wake(rank);
    }
}
