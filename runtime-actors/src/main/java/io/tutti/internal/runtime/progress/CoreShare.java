package io.tutti.internal.runtime.progress;

/** How much of a core a rank can count on, as far as the other ranks are concerned. */
public enum CoreShare {
    /** A whole one. */
    OWN,
    /** Ranks outnumber their cores, so one that spins keeps another from running. */
    SHARED,
    /** The cores would do, but the cgroup's quota does not, and polling uses it up. */
    THROTTLED
}
