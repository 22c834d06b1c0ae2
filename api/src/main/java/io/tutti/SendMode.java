package io.tutti;

/** When a send ends. */
public enum SendMode {
    /** Once its buffer may be changed: at once for a short message, and after its receive has begun for a long one. */
    STANDARD,
    /** Only after its receive has begun. */
    SYNCHRONOUS,
    /** As {@link #STANDARD}. The program promises that the receive has begun; a broken promise does no harm. */
    READY,
    /** At once, by copying the message. The setting {@code buffered-send-limit} bounds the copies that are held. */
    BUFFERED
}
