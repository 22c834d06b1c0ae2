package mpi;

import io.tutti.Communicator;
import io.tutti.Intercommunicator;
import org.jspecify.annotations.Nullable;

/** Two disjoint groups that talk to each other. Sources, destinations and roots are remote ranks. */
public final class Intercomm extends Comm {
    Intercomm(@Nullable Communicator communicator) {
        super(communicator);
    }

    @Override
    Intercomm over(Communicator duplicate) {
        return new Intercomm(duplicate);
    }

    private Intercommunicator inter() {
        return (Intercommunicator) comm();
    }

    @Override
    public Intercomm clone() {
        return dup();
    }

    @Override
    public Intercomm dup() {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm iDup() {
        return (Intercomm) super.iDup();
    }

    @Override
    public Intercomm dupWithInfo(Info info) {
        return (Intercomm) super.dupWithInfo(info);
    }

    /** Returns the number of ranks in the other group. */
    public int getRemoteSize() {
        return call(() -> inter().remoteSize());
    }

    /** Same as {@link #getRemoteSize}. */
    public int Remote_size() {
        return getRemoteSize();
    }

    /** Returns the other group. */
    public Group getRemoteGroup() {
        return new Group(call(() -> inter().remoteGroup()), false);
    }

    /** Like {@link #getRemoteGroup}. */
    public Group Remote_group() {
        return new Group(call(() -> inter().remoteGroup()), true);
    }

    /** Returns a communicator of both groups. One that says false goes first. */
    public Intracomm merge(boolean high) {
        return adopt(new Intracomm(call(() -> inter().merge(high))));
    }

    /** Same as {@link #merge}. */
    public Intracomm Merge(boolean high) {
        return merge(high);
    }

    /** Returns the link to the job that spawned this one, or a null communicator. */
    public static Intercomm getParent() {
        return Dynamic.parent();
    }
}
