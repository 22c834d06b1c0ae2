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

    /** Whether a chore, such as a sign of life, was done since the last call. That is no reason to stop napping. */
    default boolean takeChore() {
        return false;
    }
}
