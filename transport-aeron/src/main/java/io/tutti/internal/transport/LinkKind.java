package io.tutti.internal.transport;

/** The ways in which frames travel. */
public enum LinkKind {
    /** An Agrona ring in a mapped file, within a node. */
    RING,
    /** Aeron IPC through the node's {@link IpcDriver}. */
    IPC,
    /** Aeron UDP through a driver of the rank's own. */
    UDP
}
