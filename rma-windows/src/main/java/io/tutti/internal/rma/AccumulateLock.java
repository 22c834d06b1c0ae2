package io.tutti.internal.rma;

import io.tutti.error.ErrorClass;
import io.tutti.internal.runtime.Rank;
import io.tutti.internal.runtime.messaging.PeerFailure;
import io.tutti.internal.runtime.settings.Settings;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.locks.LockSupport;

/**
 * The lock, in mapped memory, of the elements that the processor cannot update atomically. Its word is 0, or one more
 * than the holder's rank in the job. A holder never waits, and one that dies keeps it: the data may be half written.
 *
 * <p>Whoever has the progress lock must not wait long for it. The holder may be frozen, and a rank that stopped polling
 * for as long would be taken for failed too. Such callers use an {@linkplain #impatient impatient} guard.
 */
@SuppressWarnings("ThreadPriorityCheck") // the holder may need this core
final class AccumulateLock {
    /** Says that an impatient guard was not entered. Nothing has been changed, so the caller can try again later. */
    static final class Taken extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Taken() {
            super(null, null, false, false);
        }
    }

    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final int SPINS = 100;
    private static final int YIELDS = 1000;
    private static final long NAP_NS = 1_000_000;

    private final ByteBuffer word;
    private final Rank rank;
    private final int self;
    private final long deadlineNs;
    private final boolean isPatient;

    AccumulateLock(ByteBuffer word, Rank rank) {
        this(word, rank, true);
    }

    private AccumulateLock(ByteBuffer word, Rank rank, boolean isPatient) {
        this.word = word;
        this.rank = rank;
        this.isPatient = isPatient;
        self = rank.number();
        deadlineNs = rank.settings().get(Settings.DEADLINE).toNanos();
    }

    /** The same lock, for a caller that gets {@link Taken} where this one would nap. */
    AccumulateLock impatient() {
        return new AccumulateLock(word, rank, false);
    }

    /** Throws {@code PROC_FAILED} if the holder is lost. It never polls. */
    void enter() {
        for (long attempt = 0; ; attempt++) {
            int holder = (int) INTS.getVolatile(word, 0) - 1;
            if (holder < 0) {
                if (INTS.compareAndSet(word, 0, 0, self + 1)) {
                    return;
                }
                attempt = Math.min(attempt, SPINS);
            } else if (attempt < SPINS) {
                Thread.onSpinWait();
            } else if (attempt < SPINS + YIELDS) {
                Thread.yield();
            } else {
                checkOn(holder, attempt - SPINS - YIELDS);
                if (!isPatient) {
                    throw new Taken();
                }
                nap();
            }
        }
    }

    /** Time is counted in naps, of which a pause of the whole job takes only one. */
    private void checkOn(int holder, long naps) {
        String cause = rank.peerTable().verdictOn(holder);
        if (cause == null && naps * NAP_NS > deadlineNs) {
            cause = "it has stood still for longer than the deadline";
        }
        if (cause != null && (int) INTS.getVolatile(word, 0) - 1 == holder) {
            throw new PeerFailure(
                    ErrorClass.PROC_FAILED,
                    holder,
                    "rank " + holder + " is lost in the middle of an accumulate: " + cause);
        }
    }

    /** An interrupt would cut every nap short. */
    private static void nap() {
        boolean wasInterrupted = Thread.interrupted();
        LockSupport.parkNanos(NAP_NS);
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void exit() {
        INTS.setRelease(word, 0, 0);
    }
}
