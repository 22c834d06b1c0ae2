package io.tutti.internal.collectives.schedule;

/** The memory that a schedule addresses. Each area is a packed byte stream: blocks lie in rank order without gaps. */
public enum BufferArea {
    /** The user's send data, never written. Absent in a call in place, except at the root of a scatter. */
    INPUT,
    /** The user's receive data, or the one buffer of a bcast. */
    OUTPUT,
    /** Temporary memory of {@link Plan#scratchBytes()}, shared by the plan's phases. */
    SCRATCH
}
