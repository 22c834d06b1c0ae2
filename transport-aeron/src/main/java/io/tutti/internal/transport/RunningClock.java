package io.tutti.internal.transport;

import org.agrona.concurrent.NanoClock;

/**
 * A clock that stands still while nobody reads it, as when this process is frozen. Aeron measures its peers' silence
 * with it, so a rank that wakes does not blame them for its own pause.
 */
final class RunningClock implements NanoClock {
    private static final long LATENESS_NS = 200_000_000;

    private final long maxStepNs;

    private long lastReadNs = System.nanoTime();
    private long pausedNs;

    /** @param idleStepNs the longest time between two readings in a process that runs */
    RunningClock(long idleStepNs) {
        maxStepNs = idleStepNs + LATENESS_NS;
    }

    @Override
    public long nanoTime() {
        long nowNs = System.nanoTime();
        pausedNs += Math.max(0, nowNs - lastReadNs - maxStepNs);
        lastReadNs = nowNs;
        return nowNs - pausedNs;
    }
}
