package io.tutti.internal.runtime.progress;

import java.time.Duration;

/** A thread whose wait has lasted long enough to stop polling. It is used again, so that waiting allocates nothing. */
public final class Sleeper {
    enum State {
        AWAKE,
        /** On the links. */
        BLOCKED,
        /** Parked briefly, to take the links once the threads that are polling have stopped. */
        SUCCESSOR,
        /** Until another thread wakes it. */
        PARKED
    }

    Thread thread;
    WaitCondition condition;
    long sinceNs;
    boolean hasTimeout;
    State state = State.AWAKE;
    boolean isStalled;

    Sleeper(Thread thread, WaitCondition condition) {
        this.thread = thread;
        this.condition = condition;
    }

    public Thread thread() {
        return thread;
    }

    public WaitCondition condition() {
        return condition;
    }

    public Duration waited() {
        return Duration.ofNanos(System.nanoTime() - sinceNs);
    }

    public boolean hasTimeout() {
        return hasTimeout;
    }

    /** Whether it has waited, with no time-out, for longer than {@link Progress#onStall} allows. */
    public boolean isStalled() {
        return isStalled;
    }
}
