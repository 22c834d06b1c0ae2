package io.tutti;

import io.tutti.internal.api.Context;

/** A communicator whose ranks form a grid. */
public final class CartesianCommunicator extends Communicator {

    CartesianCommunicator(Context context) {
        super(context);
    }

    @Override
    public CartesianCommunicator duplicate() {
        return duplicateAs(CartesianCommunicator::new);
    }
}
