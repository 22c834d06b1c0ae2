package io.tutti.internal.api;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.messaging.Faults;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.messaging.PeerFailure;
import io.tutti.internal.runtime.recovery.Agreement;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** The work of the recovery calls on one context. */
public final class RecoveryCalls {
    private static final long LOW_HALF = 0xFFFF_FFFFL;

    private final CommunicatorState context;
    private final Faults faults;

    /** Both groups, in an order that all their ranks see alike. */
    private final Members everyone;

    public RecoveryCalls(CommunicatorState context) {
        this.context = context;
        faults = context.messaging.faults();
        everyone = context.isInter()
                ? CommunicatorFactory.inFixedOrder(context.instance, context.members, context.addressees)
                : context.members;
    }

    public void revoke() {
        int self = context.instance.rank.number();
        MpiException cause =
                new PeerFailure(ErrorClass.REVOKED, self, "rank " + self + " of the job has revoked the communicator");
        for (int kind : new int[] {0, ContextIds.COLLECTIVE, ContextIds.INTERNAL}) {
            faults.revoke(context.id + kind, everyone, cause);
        }
    }

    public boolean isRevoked() {
        return faults.isRevoked(context.id);
    }

    public Members failed() {
        return faults.failedAmong(everyone);
    }

    /** Acknowledges the first {@code count} failures, and returns all that are acknowledged by now. */
    public Members acknowledge(int count) {
        if (count < 0) {
            throw new MpiException(ErrorClass.ARG, "cannot acknowledge " + count + " failures");
        }
        int total = Math.max(count, faults.acknowledged(context.id).size());
        Members acknowledged = new Members(failed().peers().limit(total).toArray());
        faults.acknowledge(context.id, acknowledged);
        return acknowledged;
    }

    /** An agreement that is not yet started. Each group of an intercommunicator has half of the ballot's flags. */
    public Agreement newAgreement(int flags) {
        long ownHalf = Long.rotateLeft(flags | ~LOW_HALF, shiftOf(context.members));
        return context.instance
                .rank
                .agreements()
                .on(context.nextAgreement(), everyone, ownHalf, faults.acknowledged(context.id));
    }

    private int shiftOf(Members group) {
        return group.peerAt(0) == everyone.peerAt(0) ? 0 : Integer.SIZE;
    }

    /** The flags of an agreement that has succeeded. Throws on all ranks or on none. */
    public int flagsOf(Agreement agreement) {
        int[] missed = agreement.decision().unacknowledged().stream()
                .map(everyone::peerAt)
                .toArray();
        if (missed.length > 0) {
            throw Objects.requireNonNull(faults.failureAmong(new Members(missed)));
        }
        return (int) (agreement.decision().flags() >>> shiftOf(context.addressees));
    }

    /** The context of those that are left after an agreement that has succeeded. */
    public CommunicatorState survivorsOf(Agreement agreement) {
        BitSet gone = agreement.decision().gone();
        UnaryOperator<Members> left = group -> new Members(
                group.peers().filter(peer -> !gone.get(everyone.rankOf(peer))).toArray());
        Members remote = context.isInter() ? left.apply(context.addressees) : null;
        if (remote != null && remote.size() == 0) {
            throw new PeerFailure(
                    ErrorClass.PROC_FAILED, context.addressees.peerAt(0), "no rank of the remote group is left");
        }
        return context.child(agreement.id(), left.apply(context.members), remote, null);
    }
}
