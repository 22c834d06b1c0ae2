package io.tutti;

/** How a {@link ParallelFile} is opened. Give exactly one of the first three, and the same modes on all ranks. */
public enum FileMode {
    /** For reading. */
    READ_ONLY,
    /** For writing. */
    WRITE_ONLY,
    /** For both. */
    READ_WRITE,
    /** Creates the file if it is missing. One that exists keeps its content. */
    CREATE,
    /** With {@link #CREATE}, fails if the file exists. */
    EXCLUSIVE,
    /** Deletes the file when it is closed. */
    DELETE_ON_CLOSE,
    /** Promises that the file is not open elsewhere. */
    UNIQUE_OPEN,
    /** Allows only access through the shared pointer, and no seeking. */
    SEQUENTIAL,
    /** Starts all pointers at the end of the file. */
    APPEND
}
