package io.tutti.internal.rma;

/** How a rank asks for a target's lock. */
public enum LockMode {
    SHARED,
    EXCLUSIVE
}
