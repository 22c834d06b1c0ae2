package io.tutti.array;

import io.tutti.Communicator;
import io.tutti.PersistentRequest;
import io.tutti.array.GhostPlan.Piece;
import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.List;

/** The persistent requests that fill one block's ghost cells. */
final class GhostExchange {
    private final Communicator ranks;
    private final PersistentRequest[] requests;

    GhostExchange(Communicator ranks, ArrayLayout layout, LocalBlock<?> block) {
        this.ranks = ranks;
        GhostPlan plan = new GhostPlan(layout, ranks.rank());
        List<PersistentRequest> all = new ArrayList<>();
        for (Piece piece : plan.receives()) {
            all.add(ranks.persistent().receive(block.view(piece.cells()), piece.peer(), 0));
        }
        for (Piece piece : plan.sends()) {
            all.add(ranks.persistent().send(block.view(piece.cells()), piece.peer(), 0));
        }
        requests = all.toArray(new PersistentRequest[0]);
    }

    void start() {
        PersistentRequest.startAll(requests);
    }

    void finish() {
        try {
            for (PersistentRequest request : requests) {
                request.await();
            }
        } catch (MpiException e) {
            // This ends the other requests, and frees the ranks that would wait for this one's next exchange.
            ranks.recovery().revoke();
            throw e;
        }
    }

    void close() {
        for (PersistentRequest request : requests) {
            request.close();
        }
    }
}
