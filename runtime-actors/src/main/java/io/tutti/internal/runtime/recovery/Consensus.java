package io.tutti.internal.runtime.recovery;

import io.tutti.internal.runtime.recovery.Vote.Step;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in a uniform agreement, free of I/O: no two members decide differently, even if one of them dies
 * right afterwards, and every survivor decides.
 *
 * <p>The first member that is not gone coordinates. It merges the OFFERs of all others and PROPOSEs the result; once
 * all ACCEPT, it DECIDEs. So when anyone has decided, every survivor holds that proposal, and a later coordinator
 * proposes it again. Those who have decided answer no later coordinator; they RELAY the decision to all if theirs
 * fails. DONE and FORGET end that duty, after the callers have returned.
 *
 * <p>It relies on news of a member's end being true and reaching everyone, and on a member that closes having
 * delivered its votes before that news.
 */
final class Consensus {

    interface Outbox {
        void send(int member, Vote vote);
    }

    private enum Stage {
        FOLLOWING,
        GATHERING,
        PROPOSING,
        /** Decided here, and waiting to hear that all others have. */
        ANNOUNCING,
        /** Decided by the coordinator, and ready to relay. */
        WITNESSING,
        FINISHED
    }

    private final int self;
    private final int size;
    private final Outbox outbox;
    private final BitSet failed = new BitSet();
    private final BitSet closed = new BitSet();
    private final BitSet offered = new BitSet();

    /** Who has answered what this member sent to all. */
    private final BitSet answered = new BitSet();

    private Stage stage = Stage.FOLLOWING;
    private int coordinator = -1;

    /** The offers so far, until there is a proposal. */
    private Ballot ballot;

    private boolean isProposed;

    Consensus(int self, int size, Ballot own, Outbox outbox) {
        this.self = self;
        this.size = size;
        this.outbox = outbox;
        ballot = own;
        failed.or(own.failed());
        closed.or(own.closed());
    }

    @Nullable
    Ballot decision() {
        return stage == Stage.ANNOUNCING || stage == Stage.WITNESSING || isFinished() ? ballot : null;
    }

    /** Whether no other member can need this one any more. */
    boolean isFinished() {
        return stage == Stage.FINISHED;
    }

    void onGone(int member, boolean hasFailed) {
        (hasFailed ? failed : closed).set(member);
        advance();
    }

    void onVote(int member, Vote vote) {
        boolean isOpen = decision() == null;
        switch (vote.step()) {
            case OFFER -> {
                offered.set(member);
                ballot = isProposed ? ballot : ballot.merge(vote.ballot());
            }
            case PROPOSE -> {
                // A proposal may overtake both the news that earlier coordinators are gone and their own proposals.
                if (isOpen && member >= coordinator) {
                    adopt(member, vote, Stage.FOLLOWING);
                    send(member, Step.ACCEPT);
                }
            }
            case DECIDE -> {
                if (isOpen) {
                    adopt(member, vote, Stage.WITNESSING);
                }
                send(member, Step.DONE);
            }
            case RELAY -> {
                adopt(member, vote, stage);
                finishWith(Step.RELAY);
            }
            case ACCEPT -> answered.set(member, answered.get(member) || stage == Stage.PROPOSING);
            case DONE -> answered.set(member, answered.get(member) || stage == Stage.ANNOUNCING);
            case FORGET -> stage = isOpen ? stage : Stage.FINISHED;
        }
        advance();
    }

    private void adopt(int member, Vote vote, Stage next) {
        coordinator = member;
        ballot = vote.ballot();
        isProposed = true;
        stage = next;
    }

    /** Takes every step that is due. The first call starts the agreement. */
    void advance() {
        if (stage == Stage.FOLLOWING && (coordinator < 0 || isGone(coordinator))) {
            followNext();
        }
        if (stage == Stage.GATHERING && (isProposed || areAllIn(offered))) {
            if (!isProposed) {
                ballot = ballot.merge(new Ballot(-1, failed, closed, ballot.acknowledged()));
                isProposed = true;
            }
            ask(Step.PROPOSE, Stage.PROPOSING);
        }
        if (stage == Stage.PROPOSING && areAllIn(answered)) {
            ask(Step.DECIDE, Stage.ANNOUNCING);
        }
        if (stage == Stage.ANNOUNCING && areAllIn(answered)) {
            finishWith(Step.FORGET);
        }
        if (stage == Stage.WITNESSING && failed.get(coordinator)) {
            finishWith(Step.RELAY);
        } else if (stage == Stage.WITNESSING && closed.get(coordinator)) {
            stage = Stage.FINISHED;
        }
    }

    private void followNext() {
        do {
            coordinator++;
        } while (isGone(coordinator));
        if (coordinator == self) {
            stage = Stage.GATHERING;
        } else {
            send(coordinator, Step.OFFER);
        }
    }

    private void ask(Step step, Stage next) {
        stage = next;
        answered.clear();
        others().forEach(member -> send(member, step));
    }

    private void finishWith(Step step) {
        if (!isFinished()) {
            ask(step, Stage.FINISHED);
        }
    }

    private void send(int member, Step step) {
        outbox.send(member, new Vote(step, ballot));
    }

    private boolean areAllIn(BitSet members) {
        return others().allMatch(members::get);
    }

    private IntStream others() {
        return IntStream.range(0, size).filter(member -> member != self && !isGone(member));
    }

    private boolean isGone(int member) {
        return failed.get(member) || closed.get(member);
    }
}
