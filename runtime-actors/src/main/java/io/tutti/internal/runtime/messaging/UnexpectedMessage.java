package io.tutti.internal.runtime.messaging;

import java.util.List;

/** A message that came before its receive: an eager one with its payload, or just an announcement. */
public final class UnexpectedMessage implements Envelope {
    static final long EAGER = -1;

    /** One place for each pattern that fits: exact, any peer, any tag, and both. */
    final List<EnvelopeTable.Place<UnexpectedMessage>> places = List.of(
            new EnvelopeTable.Place<>(this),
            new EnvelopeTable.Place<>(this),
            new EnvelopeTable.Place<>(this),
            new EnvelopeTable.Place<>(this));

    final byte[] payload;
    long context;
    int peer;
    int tag;
    byte element;
    long fingerprint;
    long length;

    /** The sender's name for an announced message, or {@link #EAGER}. */
    long id;

    boolean isAbandoned;

    UnexpectedMessage(int capacity) {
        payload = new byte[capacity];
    }

    public long context() {
        return context;
    }

    @Override
    public int peer() {
        return peer;
    }

    @Override
    public int tag() {
        return tag;
    }

    @Override
    public long length() {
        return length;
    }

    boolean isQueued() {
        return places.get(0).isQueued();
    }
}
