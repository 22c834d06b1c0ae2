package io.tutti.internal.api.trace;

import io.tutti.internal.tracing.format.Otf2;
import org.jspecify.annotations.Nullable;

/** What the inner calls of a thread note, for the call that is made of them to record. */
final class InnerCallRecord {
    // Of the last collective.
    int root;
    long sent;
    long received;

    @Nullable
    CommunicatorTracer created;

    /** The number of an operation on a window or a file, whose request is yet to be made. */
    int operation = Tracer.UNRECORDED;

    InnerCallRecord clear() {
        note(Otf2.UNDEFINED, 0, 0);
        created = null;
        return this;
    }

    void note(int newRoot, long newSent, long newReceived) {
        root = newRoot;
        sent = newSent;
        received = newReceived;
    }

    int takeOperation() {
        int number = operation;
        operation = Tracer.UNRECORDED;
        return number;
    }
}
