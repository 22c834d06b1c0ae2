package io.tutti.internal.control;

/** Hears what becomes of the other ranks. */
public interface JobListener {

    /** A rank has closed in good order. */
    void onLeft(int rank);

    /** A rank has left a tree of several jobs without closing. No more news of it follows. */
    default void onDisconnected(int rank) {}

    /**
     * Another rank has failed, and the job goes on without it. The verdict is final, and every survivor hears it. It
     * follows {@link #onLeft} for a rank that closed while an exception unwound.
     */
    void onFailed(int rank, String cause);

    /** The job cannot go on: a rank has failed or aborted it, or the launcher is gone. */
    void onJobFailed(String cause);
}
