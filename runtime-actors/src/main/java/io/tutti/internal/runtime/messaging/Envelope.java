package io.tutti.internal.runtime.messaging;

/** What is known of a message apart from its payload. */
public interface Envelope {
    /** In a receive's pattern: any peer, or any tag. */
    int ANY = -1;

    int peer();

    int tag();

    /** The packed length of the whole message, in bytes. */
    long length();
}
