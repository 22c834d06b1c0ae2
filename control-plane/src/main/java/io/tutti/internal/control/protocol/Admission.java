package io.tutti.internal.control.protocol;

import io.tutti.internal.control.protocol.ControlMessage.Kind;
import java.util.BitSet;

/** Decides who may join at a rendezvous, where duplicates and the ranks of earlier or later jobs may come too. */
public final class Admission {
    /** The size that a rank 0 gives when it has found the address taken, and only asks why. */
    public static final int RIVAL = 0;

    private final JoinRequest job;
    private final BitSet admitted = new BitSet();
    private final BitSet departed = new BitSet();

    public Admission(JoinRequest job) {
        this.job = job;
    }

    /** Whether the answer could change in a moment: a rank that comes again may be heard before its hang-up is. */
    public boolean isContested(int rank, ControlMessage join) {
        return attemptOf(join) == job.attempt() && isTaken(rank, join);
    }

    public ControlMessage answer(int rank, ControlMessage join) {
        long attempt = attemptOf(join);
        int size = join.number();
        if (attempt < job.attempt()) {
            return ControlMessage.of(Kind.REFUSED, JoinRequest.stale(attempt, job.attempt()));
        }
        if (attempt > job.attempt()) {
            return ControlMessage.of(Kind.RETRY, "attempt " + job.attempt() + " still holds the address");
        }
        if (departed.get(rank)) {
            return ControlMessage.of(Kind.RETRY, "the job there has begun, and lost a rank since");
        }
        if (size != RIVAL && (size != job.size() || rank >= size)) {
            return ControlMessage.of(Kind.REFUSED, "rank 0 expects " + job.size() + " ranks, not " + size);
        }
        if (isTaken(rank, join)) {
            return ControlMessage.of(Kind.REFUSED, JoinRequest.taken(rank));
        }
        admitted.set(rank);
        return ControlMessage.of(Kind.WELCOME);
    }

    /** Lets a rank come again. */
    public void onWithdrawn(int rank) {
        admitted.clear(rank);
    }

    /** Whoever asks for that place from now on is of a later job. */
    public void onDeparted(int rank) {
        departed.set(rank);
    }

    private boolean isTaken(int rank, ControlMessage join) {
        return join.number() == RIVAL || (admitted.get(rank) && !departed.get(rank));
    }

    private static long attemptOf(ControlMessage join) {
        return Long.parseLong(join.text());
    }
}
