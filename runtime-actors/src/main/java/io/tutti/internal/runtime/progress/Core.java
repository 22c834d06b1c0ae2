package io.tutti.internal.runtime.progress;

/**
 * Whether another thread wants the core that a waiter runs on. That may be the very rank it waits for, as when the
 * compiler or another job takes a core, and then spinning only delays the answer.
 */
final class Core {
    /** A yield that takes longer has let another thread run. */
    private static final long SWITCH_NS = 2_000;

    /** The scheduler does not switch on every yield, so it takes this many quick ones in a row to be sure. */
    private static final int QUICK_YIELDS = 16;

    private final boolean isOversubscribed;
    private int doubts;

    Core(boolean isOversubscribed) {
        this.isOversubscribed = isOversubscribed;
    }

    boolean isShared() {
        return isOversubscribed || doubts > 0;
    }

    void onYielded(long durationNs) {
        doubts = durationNs > SWITCH_NS ? QUICK_YIELDS : Math.max(0, doubts - 1);
    }
}
