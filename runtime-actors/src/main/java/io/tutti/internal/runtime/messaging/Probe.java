package io.tutti.internal.runtime.messaging;

import io.tutti.error.MpiException;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for a message without receiving it. Reached when there is one, or when none can come. */
public final class Probe implements WaitCondition {
    private final Messaging messaging;
    private final long context;
    private final int peer;
    private final int tag;
    private final Members senders;
    private @Nullable MpiException desertion;

    public Probe(Messaging messaging, long context, int peer, int tag, Members senders) {
        this.messaging = messaging;
        this.context = context;
        this.peer = peer;
        this.tag = tag;
        this.senders = senders;
    }

    @Override
    public boolean isReached() {
        return peek() != null || failure() != null;
    }

    /** The oldest matching message. What it says holds only while the progress lock is kept. */
    public @Nullable UnexpectedMessage peek() {
        return messaging.peekArrival(context, peer, tag);
    }

    /** Takes that message out of matching, for {@link Receive#of}. */
    public @Nullable UnexpectedMessage claim() {
        return messaging.takeArrival(context, peer, tag);
    }

    /** Why no message can come, if that is so. */
    public @Nullable MpiException failure() {
        return desertion != null ? desertion : messaging.faults().obstacle(context, peer, senders);
    }

    /** Whether its {@link #failure} is only that the sender has closed. */
    public boolean isUnmatchable() {
        return messaging.faults().hasOnlyClosed(context, peer, senders);
    }

    @Override
    public List<WaitDependency> dependencies() {
        return messaging.needOfReceive(context, peer, tag, senders);
    }

    @Override
    public void onStall() {
        if (peer == Envelope.ANY) {
            desertion = messaging.faults().desertion(senders);
        }
    }
}
