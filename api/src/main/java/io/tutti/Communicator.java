package io.tutti;

import io.tutti.internal.api.Context;

/**
 * A group of ranks that talk to each other. Its own methods block; {@link #nonBlocking} and {@link #requests} offer
 * the same calls in forms that return at once. Calls fail with an {@link io.tutti.error.MpiException}.
 */
public final class Communicator extends Collectives {
    private final Operations<Request> nonBlocking = new Operations<>(this) {
        @Override
        Request submit(Request request) {
            return request.launch();
        }
    };

    Communicator(Context context) {
        super(context);
    }

    /** Returns this process's rank, from 0 up. */
    public int rank() {
        return context.rank();
    }

    /** Returns the number of ranks. */
    public int size() {
        return context.size();
    }

    /** Returns the calls that start an operation and return a request for it. */
    public Operations<Request> nonBlocking() {
        return nonBlocking;
    }

    /** Opens a scope in which calls start operations, and whose close waits for them all. */
    public RequestScope requests() {
        return new RequestScope(this);
    }
}
