package io.tutti.testkit;

import java.time.Duration;

/**
 * Brings faults upon the ranks of an {@link MpiTest}, which takes it as a parameter. Any rank may use it, on another
 * or on itself.
 *
 * <p>Programs do not implement this interface, which may gain methods.
 */
public interface RankControl {
    /**
     * Ends a rank at once, and returns when it is gone; never, if it is the caller. The job goes on: calls that need
     * the rank fail with {@code PROC_FAILED}, and only the survivors decide whether the test passes.
     *
     * <p>A process is killed. A thread is cut off from the job and interrupted.
     *
     * @throws IllegalArgumentException if the test has no such rank
     */
    void kill(int rank);

    /**
     * Stops a rank for some time, or until the test fails. It returns when the rank has stopped, or, if that is the
     * caller, when it goes on. A rank that stays silent for longer than the setting {@code deadline} counts as killed.
     *
     * <p>A process gets {@code SIGSTOP}. A thread stops in its next call of Tutti, and nothing advances on its behalf.
     *
     * @throws IllegalArgumentException if the test has no such rank, or the time is negative
     * @throws IllegalStateException if the rank is a thread that has joined no job
     */
    void pause(int rank, Duration time);

    /**
     * Ends a {@link #pause} early. It does nothing to a rank that is running.
     *
     * @throws IllegalArgumentException if the test has no such rank
     */
    void resume(int rank);
}
