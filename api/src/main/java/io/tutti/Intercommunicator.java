package io.tutti;

import io.tutti.internal.api.CommunicatorFactory;
import io.tutti.internal.api.CommunicatorState;
import java.util.Optional;
import java.util.OptionalInt;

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

    @Override
    public Intercommunicator split(int color, int key) {
        return (Intercommunicator) super.split(color, key);
    }

    @Override
    public Intercommunicator splitByNode(int key) {
        return (Intercommunicator) super.splitByNode(key);
    }

    // Java does not let an override narrow an Optional<Communicator>, so these two have names of their own.

    /** Like {@link #split(OptionalInt, int)}, with a result that needs no cast. */
    public Optional<Intercommunicator> splitInter(OptionalInt color, int key) {
        return split(color, key).map(Intercommunicator.class::cast);
    }

    /** Like {@link #create}, with a result that needs no cast. */
    public Optional<Intercommunicator> createInter(Group group) {
        return create(group).map(Intercommunicator.class::cast);
    }

    /** Returns a communicator of both groups. All of a group pass one value; a group that says false goes first. */
    public Communicator merge(boolean high) {
        return context.call("merge", () -> wrap(CommunicatorFactory.merge(context, high)));
    }
}
