package io.tutti.internal.runtime.progress;

/**
 * Whether a waiter shares its core with the very rank that it waits for. If so, spinning only delays the answer.
 *
 * <p>The sign is an answer that a whole spin did not bring and the first yield did. How long a yield takes is no sign:
 * an empty one costs a virtual machine more than a switch costs a real one.
 */
final class Core {
    /** The scheduler moves threads, so the guess lapses. Making it again costs one spin. */
    static final int RESTS_PER_GUESS = 64;

    private final boolean isOversubscribed;
    private int restsLeft;

    Core(boolean isOversubscribed) {
        this.isOversubscribed = isOversubscribed;
    }

    boolean isShared() {
        return isOversubscribed || restsLeft > 0;
    }

    void onAnsweredByFirstYield() {
        restsLeft = RESTS_PER_GUESS;
    }

    /** Counts a rest. Once in each guess it should be a nap, since a thread that wakes is put on an idle core. */
    boolean takeYield() {
        restsLeft = Math.max(0, restsLeft - 1);
        return restsLeft != RESTS_PER_GUESS / 2;
    }
}
