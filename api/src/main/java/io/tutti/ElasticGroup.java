package io.tutti;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.GroupMembership;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * This process's membership in a group whose members come and go while it runs.
 *
 * <pre>{@code
 * try (ElasticGroup group = ElasticGroup.at("node0:7000", secret).joinOrFound(Duration.ofSeconds(5))) {
 *     for (boolean isNew = true; isRunning(); isNew = group.update()) {
 *         Communicator members = group.communicator();
 *         if (isNew) {
 *             rebalance(members);
 *         }
 *         step(members);
 *     }
 * }
 * }</pre>
 *
 * The members change only in {@link #update}, which all of them call. A newcomer's join returns as that call does on
 * the others.
 */
public final class ElasticGroup implements AutoCloseable {
    private final Mpi mpi;
    private final GroupMembership membership;
    private final AtomicBoolean isUpdating = new AtomicBoolean();
    private final AtomicBoolean hasLostPeer = new AtomicBoolean();
    private volatile Communicator communicator;

    ElasticGroup(Mpi mpi, GroupMembership membership) {
        this.mpi = mpi;
        this.membership = membership;
        communicator = newCommunicator();
    }

    /**
     * Begins to join a group.
     *
     * @param address {@code host:port}, the same on all members. One of those on that host listens there.
     * @param secret the same on all members, and known to no one else
     */
    public static GroupJoining at(String address, String secret) {
        Joining.checkAddress(address, secret);
        try {
            return new GroupJoining(Joining.parseAddress(address, secret), Mpi.joining(0, 1));
        } catch (IOException e) {
            throw new MpiException(ErrorClass.ARG, "the address " + e.getMessage(), e);
        }
    }

    /**
     * Returns the communicator of the members, in the order of their coming. It lasts until {@link #update} returns
     * true, which closes it. The next one has its name, error handler and object policy.
     */
    public Communicator communicator() {
        return communicator;
    }

    /** Returns this member's rank, for its tools and the like. Its world has only this member. */
    public Mpi mpi() {
        return mpi;
    }

    /**
     * Drops the members that have left or failed, and takes in one newcomer if any is waiting. All members call it, and
     * all get the same answer. It waits for the other members, and for no newcomer that has yet to come.
     *
     * <p>Call it also after a call on the communicator has failed. If that was because a member is gone, it first
     * {@linkplain Recovery#revoke revokes} the communicator, so that no member goes on waiting for this one.
     *
     * @return whether there is a new {@link #communicator}: the members have changed, or the last one was revoked,
     *     closed or had a collective fail
     * @throws MpiException if this process is a member no more, and so is closed: the others took it for dead, a larger
     *     group has the address, or the thread was interrupted. It may join again.
     */
    public boolean update() {
        if (!isUpdating.compareAndSet(false, true)) {
            throw new MpiException(ErrorClass.OTHER, "update: another thread of this member is in it already");
        }
        try {
            boolean hasChanged = updateOrClose();
            if (hasChanged) {
                Communicator last = communicator;
                Communicator next = last.adopt(newCommunicator());
                next.setObjectPolicy(last.objectPolicy());
                next.setName(last.toString());
                communicator = next;
                last.close();
            }
            return hasChanged;
        } finally {
            isUpdating.set(false);
        }
    }

    private boolean updateOrClose() {
        boolean isMember = false;
        try {
            communicator.context.checkRankOpen();
            boolean hasChanged = membership.update(hasLostPeer.getAndSet(false));
            isMember = true;
            return hasChanged;
        } catch (MpiException e) {
            throw new MpiException(e.errorClass(), "update: " + e.getMessage(), e.getCause());
        } finally {
            if (!isMember) {
                // It has missed a decision, and the others must not wait for it.
                close();
            }
        }
    }

    private Communicator newCommunicator() {
        Communicator members = new Communicator(membership.context());
        members.setName("group");
        members.context.reportTo((call, failure) -> {
            if (failure.errorClass().equals(ErrorClass.PROC_FAILED) && !members.context.isClosed()) {
                hasLostPeer.set(true);
            }
            return members.errors.report(call, failure);
        });
        return members;
    }

    /**
     * Leaves the group, once all that this member has sent has arrived. If it does so in place of an {@link #update},
     * no call of the others fails. Closing twice is harmless.
     */
    @Override
    public void close() {
        membership.close();
        mpi.close();
    }
}
