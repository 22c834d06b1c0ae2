package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.WaitCondition;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.List;
import java.util.function.LongSupplier;

/** Sends that copy their payload and go on by themselves, within a limit on the copies that are held. */
public final class BufferedSends implements WaitCondition {
    private final Messaging messaging;
    private final LongSupplier limitBytes;
    long heldBytes;

    private static final class Copy extends Send {
        Copy(Messaging messaging) {
            super(messaging);
        }
    }

    public BufferedSends(Messaging messaging, LongSupplier limitBytes) {
        this.messaging = messaging;
        this.limitBytes = limitBytes;
    }

    public boolean hasRoomFor(Region<?> data) {
        return Credit.costOf(data.bytes()) <= limitBytes.getAsLong() - heldBytes;
    }

    /** Returns once {@code data} may be reused, which is at once. */
    public void send(long context, int peer, int tag, Region<?> data) {
        if (messaging.trySend(context, peer, tag, data)) {
            return;
        }
        MpiException obstacle = messaging.obstacle(context, peer);
        if (obstacle != null) {
            throw obstacle;
        }
        if (!hasRoomFor(data)) {
            throw new MpiException(
                    ErrorClass.BUFFER,
                    "%d more bytes would pass the limit of %d (the setting buffered-send-limit), of which %d are in use"
                            .formatted(data.bytes(), limitBytes.getAsLong(), heldBytes));
        }
        Region<?> copy = Region.allocate(data.bytes());
        Region.copy(data, 0, copy, 0, data.bytes());
        long cost = Credit.costOf(data.bytes());
        Send send = new Copy(messaging).to(context, peer, tag, copy, false).detach();
        send.element = data.elementCode();
        send.listen(ended -> heldBytes -= cost);
        heldBytes += cost;
        send.start();
    }

    /** Whether no copy is held. */
    @Override
    public boolean isReached() {
        return heldBytes == 0;
    }

    @Override
    public List<WaitDependency> dependencies() {
        return WaitDependency.ofAll(new OutstandingMessages(messaging).sends().filter(Copy.class::isInstance));
    }
}
