package io.tutti;

import io.tutti.internal.api.Context;

/** A communicator whose ranks form a graph. */
public final class GraphCommunicator extends Communicator {

    GraphCommunicator(Context context) {
        super(context);
    }

    @Override
    public GraphCommunicator duplicate() {
        return duplicateAs(GraphCommunicator::new);
    }
}
