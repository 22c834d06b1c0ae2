package io.tutti.internal.runtime.progress;

/** The work that {@link Progress} drives. */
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
}
