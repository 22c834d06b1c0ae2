package io.tutti.internal.runtime.messaging;

import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.Operation;

/** One end of a message. */
public abstract sealed class Transfer extends Operation permits Send, Receive {
    static final Region<?> NO_DATA = Region.EMPTY;

    final Messaging messaging;
    long context;
    long fingerprint;

    /** The payload is {@code capacity} bytes of this region's packed stream, from {@code offset} on. */
    Region<?> data = NO_DATA;

    long offset;
    long capacity;

    Transfer(Messaging messaging) {
        this.messaging = messaging;
    }

    /** Sets the payload to a part of a region's packed bytes. */
    public final void carry(Region<?> region, long from, long length) {
        // The test spares a loop over one buffer the collector's write barrier.
        if (data != region) {
            data = region;
        }
        offset = from;
        capacity = length;
    }

    public final long capacity() {
        return capacity;
    }

    /** Lets go of the user's memory, before this transfer is kept for another use. */
    public final void release() {
        carry(NO_DATA, 0, 0);
    }

    /** Sets what both ends must agree on, besides the envelope. It is 0 for plain messages. */
    public final void stamp(long value) {
        fingerprint = value;
    }

    /** Fails an active transfer at once, however far it has come. Its memory is not touched again. */
    public abstract void abandon(MpiException cause);
}
