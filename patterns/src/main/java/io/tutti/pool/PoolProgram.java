package io.tutti.pool;

/**
 * What rank 0 does with a pool.
 *
 * @param <X> the checked exception that it may throw
 */
@FunctionalInterface
public interface PoolProgram<X extends Exception> {
    /** Submits tasks and uses their results. */
    void run(TaskPool pool) throws X;
}
