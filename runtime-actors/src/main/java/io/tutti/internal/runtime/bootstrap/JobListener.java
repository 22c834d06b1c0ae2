package io.tutti.internal.runtime.bootstrap;

/** Hears what becomes of the other ranks. */
public interface JobListener {

    /** A rank has closed in good order. */
    void onLeft(int rank);

    /** The job cannot go on: a rank has failed or aborted it, or the launcher is gone. */
    void onJobFailed(String cause);
}
