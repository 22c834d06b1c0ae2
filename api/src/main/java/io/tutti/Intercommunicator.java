package io.tutti;

import io.tutti.internal.api.Context;

/** Two disjoint groups that talk to each other. The sources, destinations and roots of calls are remote ranks. */
public final class Intercommunicator extends Communicator {

    Intercommunicator(Context context) {
        super(context);
    }

    /** Returns the number of ranks in the other group. */
    public int remoteSize() {
        return open("remoteSize").remoteSize();
    }

    /** Returns the other group. */
    public Group remoteGroup() {
        return new Group(context.instance(), open("remoteGroup").addressees());
    }

    @Override
    public Intercommunicator duplicate() {
        return duplicateAs(Intercommunicator::new);
    }
}
