package io.tutti;

/** How freely threads may call MPI, from least to most. Tutti always provides {@link #MULTIPLE}. */
public enum ThreadLevel {
    /** The process has one thread. */
    SINGLE,
    /** Only the main thread makes calls. */
    FUNNELED,
    /** Any thread makes calls, one at a time. */
    SERIALIZED,
    /** Any threads make calls at once. */
    MULTIPLE
}
