package io.tutti;

import java.util.ArrayList;
import java.util.List;

/**
 * Starts operations and waits for them all when it is closed, so that none is forgotten.
 *
 * <pre>{@code
 * try (RequestScope pending = world.requests()) {
 *     pending.receive(halo, left, HALO);
 *     pending.send(edge, right, HALO);
 * }
 * }</pre>
 */
public final class RequestScope extends Operations<Request> implements AutoCloseable {
    private final List<Request> requests = new ArrayList<>();

    RequestScope(Communicator communicator) {
        super(communicator);
    }

    @Override
    Request submit(Request request) {
        requests.add(request.launch());
        return request;
    }

    @Override
    public void close() {
        Request[] started = requests.toArray(Request[]::new);
        requests.clear();
        Request.awaitAll(started);
    }
}
