package io.tutti.internal.transport;

import org.agrona.concurrent.NanoClock;

/**
 * A clock that stands still while nobody reads it, as when this process is frozen. Aeron measures its peers' silence
 * with it, so a rank that wakes does not blame them for its own pause.
 */
final class RunningClock implements NanoClock {
    /** Longer than a rank blocks while a link of its has anything to repair. */
    private static final long MAX_STEP_NS = 200_000_000;

    private long lastReadNs = System.nanoTime();
    private long pausedNs;

    @Override
    public long nanoTime() {
        long nowNs = System.nanoTime();
        pausedNs += Math.max(0, nowNs - lastReadNs - MAX_STEP_NS);
        lastReadNs = nowNs;
        return nowNs - pausedNs;
    }
}
