package io.tutti.internal.runtime.bootstrap;

/** Hears what becomes of the other ranks. */
public interface JobListener {

    /** A rank has closed in good order. */
    void onLeft(int rank);

    /** Another rank has failed, and the job goes on without it. The verdict is final, and every survivor hears it. */
    void onFailed(int rank, String cause);

    /** The job cannot go on: a rank has failed or aborted it, or the launcher is gone. */
    void onJobFailed(String cause);
}
