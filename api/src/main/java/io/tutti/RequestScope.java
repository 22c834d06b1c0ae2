package io.tutti;

import java.util.ArrayList;
import java.util.List;

/**
 * Starts operations and waits for them all when it is closed, so that none is forgotten. It is for one thread.
 *
 * <pre>{@code
 * world.withRequests(pending -> {
 *     pending.receive(halo, left, HALO);
 *     pending.send(edge, right, HALO);
 * });
 * }</pre>
 *
 * Prefer {@link Communicator#withRequests} to a {@code try} block. A close cannot tell that an exception is in flight,
 * so that comes out only once the operations have ended, or the ranks are found to be in a deadlock.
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

    /**
     * Waits for the operations that were started so far, as {@link Request#awaitAll(Request...)} does. If they can
     * never end because the ranks are in a deadlock, it cancels them and throws.
     */
    @Override
    public void close() {
        new Waits(drain()).allInClose(communicator.context.instance().rank().closeGuard());
    }

    void awaitAll() {
        Request.awaitAll(drain());
    }

    private Request[] drain() {
        Request[] started = requests.toArray(Request[]::new);
        requests.clear();
        return started;
    }
}
