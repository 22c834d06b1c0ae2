package io.tutti.internal.runtime.progress;

/**
 * Who else wants the core that a waiter runs on, as told by how long its yields take. If that is the very rank it waits
 * for, spinning only delays the answer. If it is a thread that keeps the core, such as the compiler's, each yield costs
 * a whole time slice.
 */
final class Core {
    /** A yield that takes longer has let another thread run. */
    private static final long SWITCH_NS = 2_000;

    /** And one that takes longer than this has met a thread that does not give the core back. */
    private static final long SLICE_NS = 500_000;

    /** The scheduler does not switch on every yield, so it takes this many quick ones in a row to be sure. */
    private static final int QUICK_YIELDS = 16;

    private static final long SPIN_NS = 20_000;
    /** Less than {@link #SLICE_NS}, or two ranks on one core would each take the other for a hog, for good. */
    private static final long SPIN_BESIDE_HOG_NS = 300_000;

    private final boolean isOversubscribed;
    private int doubts;
    private int hogDoubts;

    Core(boolean isOversubscribed) {
        this.isOversubscribed = isOversubscribed;
    }

    /** Whether the awaited rank may need this core. */
    boolean isShared() {
        return isOversubscribed || doubts > 0;
    }

    /** How long to spin before the first yield, on a core that is not shared. */
    long spinNs() {
        return hogDoubts > 0 ? SPIN_BESIDE_HOG_NS : SPIN_NS;
    }

    void onYielded(long durationNs) {
        if (durationNs > SLICE_NS) {
            doubts = 0;
            hogDoubts = QUICK_YIELDS;
        } else if (durationNs > SWITCH_NS) {
            doubts = QUICK_YIELDS;
            hogDoubts = 0;
        } else {
            doubts = Math.max(0, doubts - 1);
            hogDoubts = Math.max(0, hogDoubts - 1);
        }
    }
}
