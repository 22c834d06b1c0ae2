package io.tutti;

import io.tutti.internal.collectives.protocol.Call;
import io.tutti.internal.runtime.progress.Operation;

/** The calls of a communicator that describe an operation, to be {@linkplain PersistentRequest#start started} later. */
public final class Persistent extends Operations<PersistentRequest> {

    Persistent(Communicator communicator) {
        super(communicator);
    }

    @Override
    PersistentRequest submit(String call, Operation operation) {
        if (operation instanceof Call collective) {
            communicator.context.progress().enter();
            try {
                collective.persist();
            } finally {
                communicator.context.progress().exit();
            }
        }
        return new PersistentRequest(communicator, call, operation);
    }
}
