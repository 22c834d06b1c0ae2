package io.tutti.internal.runtime.progress;

/** The work that {@link Progress} drives. Its methods need the progress lock, unless they say otherwise. */
public interface Engine {

    /**
     * Moves messages, and never waits.
     *
     * @param limit roughly how many frames to take from each peer
     * @return 0 only if nothing moved
     */
    int poll(int limit);

    /** Sends what has been held back for batching. */
    void flush();

    /**
     * Makes sure that whatever arrives from now on ends the next {@link #block}, and polls for what came before.
     *
     * @return how long that may last; 0 if something has moved
     */
    long arm();

    /** Follows each {@link #arm}. */
    void disarm();

    /** Whether calls since {@link #arm} have left work that cannot wait for as long as that allowed. */
    boolean hasEarlierWork();

    /** Waits without the lock, for an arrival, a {@link #wake}, an interrupt or the time-out. */
    void block(long timeoutNs);

    /** Ends the current {@link #block}, or else the next. It needs no lock. */
    void wake();
}
