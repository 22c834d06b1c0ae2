package io.tutti;

import java.util.ArrayList;
import java.util.List;

/**
 * Starts operations and waits for them all when it is closed, so that none is forgotten. It is for one thread.
 *
 * <pre>{@code
 * try (RequestScope pending = world.requests()) {
 *     pending.receive(halo, left, HALO);
 *     pending.send(edge, right, HALO);
 * }
 * }</pre>
 *
 * A close cannot tell that an exception is in flight, and waits then too. Where the block may throw, use {@link
 * Communicator#withRequests}.
 */
public final class RequestScope extends NonBlocking implements AutoCloseable {
    private final List<Request> requests = new ArrayList<>();

    RequestScope(Communicator communicator) {
        super(communicator);
    }

    @Override
    <R extends Request> R launch(R request) {
        requests.add(super.launch(request));
        return request;
    }

    /** Ends the operations that were started so far as an interrupt would, and returns once no buffer is in use. */
    public void cancel() {
        new Waits(drain()).abandon();
    }

    /** Waits for the operations that were started so far, as {@link Request#awaitAll(Request...)} does. */
    @Override
    public void close() {
        Request.awaitAll(drain());
    }

    private Request[] drain() {
        Request[] started = requests.toArray(Request[]::new);
        requests.clear();
        return started;
    }
}
