package io.tutti;

/** How alike two groups or communicators are, from most to least. */
public enum Similarity {
    /** The same communicator, or groups with the same processes in the same order. */
    IDENTICAL,
    /** Different communicators with identical groups. */
    CONGRUENT,
    /** The same processes in a different order. */
    SIMILAR,
    /** Different processes. */
    UNEQUAL
}
