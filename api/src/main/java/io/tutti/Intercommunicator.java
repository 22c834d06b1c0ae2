package io.tutti;

import io.tutti.internal.api.CommunicatorFactory;
import io.tutti.internal.api.CommunicatorState;

/** Two disjoint groups that talk to each other. The sources, destinations and roots of calls are remote ranks. */
public final class Intercommunicator extends Communicator {

    Intercommunicator(CommunicatorState context) {
        super(context);
    }

    /** Returns the number of ranks in the other group. */
    public int remoteSize() {
        return open("remoteSize").remoteSize();
    }

    /** Returns the other group. */
    public Group remoteGroup() {
        open("remoteGroup");
        return addressees();
    }

    @Override
    public Intercommunicator duplicate() {
        return duplicateAs(Intercommunicator::new);
    }

    /** Returns a communicator of both groups. All of a group pass one value; a group that says false goes first. */
    public Communicator merge(boolean high) {
        return context.call("merge", () -> wrap(CommunicatorFactory.merge(context, high)));
    }
}
