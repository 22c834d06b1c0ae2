package io.tutti.internal.collectives.schedule;

/** The ranks that take part in a phase. */
public enum Role {
    /** The whole communicator. */
    WHOLE,
    /** The ranks of one node. */
    NODE,
    /** The lowest rank of each node. */
    LEADERS
}
