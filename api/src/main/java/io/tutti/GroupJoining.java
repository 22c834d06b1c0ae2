package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import io.tutti.internal.api.GroupEntry;
import io.tutti.internal.control.group.Announcement;
import io.tutti.internal.control.net.ControlAddress;
import java.io.IOException;
import java.time.Duration;

/** How a process joins an {@link ElasticGroup}. It is immutable. */
public final class GroupJoining {
    private final ControlAddress address;

    /** Each member is a job of its own, so that its end is the end of no other. */
    private final Joining alone;

    GroupJoining(ControlAddress address, Joining alone) {
        this.address = address;
        this.alone = alone;
    }

    /** Limits how long the process waits to be taken in. The default is the setting {@code join-deadline}. */
    public GroupJoining withDeadline(Duration limit) {
        return new GroupJoining(address, alone.withDeadline(limit));
    }

    /** Chooses a setting, such as {@code deadline}, for this member alone. It wins over those of the process. */
    public GroupJoining withSetting(String name, String value) {
        return new GroupJoining(address, alone.withSetting(name, value));
    }

    /** Waits until the group at the address takes this process in, which it does in an {@link ElasticGroup#update}. */
    public ElasticGroup join() {
        return enter(new GroupEntry(address, Announcement.Newcomer.ENDLESS, alone.deadline()));
    }

    /**
     * Like {@link #join}, but founds the group if there is none. Of several that call it at once, one does.
     *
     * @param patience how long no group must have shown itself at the address; it adds to the deadline. After the
     *     member that listened there has gone, the others need a moment to find the next. Zero suits only a first
     *     start.
     */
    public ElasticGroup joinOrFound(Duration patience) {
        if (Arguments.present(patience, "patience").isNegative() || patience.compareTo(Joining.MAX_DEADLINE) > 0) {
            throw new MpiException(ErrorClass.ARG, "the patience is " + patience + ", but it must be from 0 to a year");
        }
        return enter(new GroupEntry(address, patience, alone.deadline().plus(patience)));
    }

    private ElasticGroup enter(GroupEntry entry) {
        while (true) {
            Mpi mpi = alone.join(own -> new String[] {own});
            ElasticGroup group = null;
            try {
                group = entry.attempt(mpi.world().context.instance())
                        .map(membership -> new ElasticGroup(mpi, membership))
                        .orElse(null);
                if (group != null) {
                    return group;
                }
            } catch (IOException e) {
                throw new MpiException(
                        ErrorClass.OTHER, "cannot join the group at " + address + ": " + e.getMessage(), e);
            } finally {
                if (group == null) {
                    mpi.close();
                }
            }
        }
    }
}
