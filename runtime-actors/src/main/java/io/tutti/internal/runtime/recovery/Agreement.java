package io.tutti.internal.runtime.recovery;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.runtime.messaging.Faults;
import io.tutti.internal.runtime.messaging.Members;
import io.tutti.internal.runtime.progress.Operation;
import io.tutti.internal.runtime.progress.WaitDependency;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/** One agreement, as an operation. Its actor runs the {@link Consensus}, and outlives it while others may need that. */
@SuppressWarnings("serial") // Pekko's lambdas are serializable, and never serialized
public final class Agreement extends Operation {

    sealed interface Command {}

    record Voted(int peer, Vote vote) implements Command {}

    record Gone(int peer) implements Command {}

    private record Start() implements Command {}

    private final Agreements agreements;
    private final Faults faults;
    private final long id;
    private final Members members;
    private final long flags;
    private final Members acknowledged;
    private @Nullable ActorRef<Command> actor;
    private @Nullable Consensus consensus;

    Agreement(Agreements agreements, long id, Members members, long flags, Members acknowledged) {
        this.agreements = agreements;
        this.id = id;
        this.members = members;
        this.flags = flags;
        this.acknowledged = acknowledged;
        faults = agreements.messaging.faults();
    }

    public long id() {
        return id;
    }

    /** What all have agreed on, once this has succeeded. This rank has heard of every end that it names. */
    public Ballot decision() {
        return Objects.requireNonNull(Objects.requireNonNull(consensus).decision());
    }

    @Override
    protected void begin() {
        if (faults.end() == null) {
            actor = agreements.actors.spawn(Behaviors.receiveMessage(this::receive), "agreement");
        }
        // Spawning runs the other actors, which may bring news.
        MpiException end = faults.end();
        if (end != null) {
            fail(end);
            return;
        }
        Ballot own = new Ballot(
                flags,
                membersThat(faults::hasFailed),
                membersThat(peer -> faults.isGone(peer) && !faults.hasFailed(peer)),
                membersThat(peer -> acknowledged.rankOf(peer) != Members.ABSENT));
        consensus = new Consensus(
                members.rankOf(agreements.messaging.self()),
                members.size(),
                own,
                (member, vote) -> faults.sendVote(members.peerAt(member), id, vote.encode()));
        tell(new Start());
        agreements.add(id, this);
    }

    private BitSet membersThat(IntPredicate test) {
        return IntStream.range(0, members.size())
                .filter(member -> test.test(members.peerAt(member)))
                .collect(BitSet::new, BitSet::set, BitSet::or);
    }

    void tell(Command command) {
        Objects.requireNonNull(actor).tell(command);
    }

    private Behavior<Command> receive(Command command) {
        Consensus logic = Objects.requireNonNull(consensus);
        if (command instanceof Voted voted && members.rankOf(voted.peer()) != Members.ABSENT) {
            logic.onVote(members.rankOf(voted.peer()), voted.vote());
        } else if (command instanceof Gone gone && members.rankOf(gone.peer()) != Members.ABSENT) {
            logic.onGone(members.rankOf(gone.peer()), faults.hasFailed(gone.peer()));
        } else {
            logic.advance();
        }
        agreements.messaging.flush();
        Ballot decision = logic.decision();
        if (decision != null && !isReached() && hasHeardOf(decision.gone())) {
            // The verdict on a member that had closed may have reached others first, and all must see the same.
            decision.failed().stream()
                    .map(members::peerAt)
                    .forEach(peer -> faults.onPeerLost(peer, "another rank has heard that it failed"));
            succeed();
        }
        if (!logic.isFinished() || !isReached()) {
            return Behaviors.same();
        }
        agreements.remove(id);
        return Behaviors.stopped();
    }

    private boolean hasHeardOf(BitSet gone) {
        return gone.stream().allMatch(member -> faults.isGone(members.peerAt(member)));
    }

    /** Only the caller gives up. The actor goes on, so that the other members still agree. */
    @Override
    public void interrupt() {
        abandon(new MpiException(ErrorClass.OTHER, "the thread was interrupted", new InterruptedException()));
    }

    @Override
    public List<WaitDependency> dependencies() {
        int self = agreements.messaging.self();
        return List.of(WaitDependency.joint(
                "an agreement", id, members.peers().filter(peer -> peer != self && !faults.isGone(peer))));
    }

    void abandon(MpiException cause) {
        if (!isReached()) {
            fail(cause);
        }
    }
}
