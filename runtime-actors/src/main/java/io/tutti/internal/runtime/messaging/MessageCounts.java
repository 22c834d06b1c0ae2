package io.tutti.internal.runtime.messaging;

/** The messages that have gone one way between this rank and a peer, those inside collectives and windows included. */
public final class MessageCounts {
    private long messages;
    private long bytes;
    private long lastContext;
    private int lastTag;

    void add(long context, int tag, long length) {
        messages++;
        bytes += length;
        lastContext = context;
        lastTag = tag;
    }

    public long messages() {
        return messages;
    }

    public long bytes() {
        return bytes;
    }

    public long lastContext() {
        return lastContext;
    }

    public int lastTag() {
        return lastTag;
    }
}
