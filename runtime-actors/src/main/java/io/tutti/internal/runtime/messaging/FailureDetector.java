package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * Finds the peers that have gone silent. A quiet peer gets a ping, which its progress engine answers even while its
 * program computes, and is accused if it sends nothing for the whole deadline after that.
 *
 * <p>A rank watches the peers that its transfers wait for, and its successor among the ranks that are left. So every
 * rank has a watcher, whatever the others wait for, and few links open just for this. Time is counted in ticks, of
 * which a pause of this rank takes only one.
 */
public final class FailureDetector {
    private static final int TICKS_PER_DEADLINE = 20;

    private static final int NOT_ASKED = -1;

    /** Where suspicions go. */
    public interface AccusationListener {
        void accuse(int peer, String cause);
    }

    private static final class PeerLiveness {
        long framesIn;
        int ticksSincePing = NOT_ASKED;
        int ticksSinceAccusation = NOT_ASKED;
    }

    private final Messaging messaging;
    private final AccusationListener listener;
    private final Duration interval;
    private final String silence;
    private final Int2ObjectHashMap<PeerLiveness> states = new Int2ObjectHashMap<>();

    public FailureDetector(Messaging messaging, Duration deadline, AccusationListener listener) {
        this.messaging = messaging;
        this.listener = listener;
        interval = deadline.dividedBy(TICKS_PER_DEADLINE);
        silence = "nothing was heard from it for " + deadline.toSeconds() + " s";
    }

    /** The least time from one tick to the next. */
    public Duration interval() {
        return interval;
    }

    /** Needs the progress lock. */
    public void tick() {
        boolean isClosing = messaging.faults().end() != null;
        BitSet awaited = new BitSet();
        messaging.posted.all().stream()
                .filter(receive -> receive.wantedPeer != Envelope.ANY)
                .forEach(receive -> awaited.set(receive.wantedPeer));
        List<Peer> peers = messaging.peers().toList();
        int successors = isClosing ? 0 : 1;
        for (int distance = 1; distance < peers.size(); distance++) {
            Peer peer = peers.get((messaging.self + distance) % peers.size());
            if (!peer.isReachable || (peer.departure != null && peer.streamingIn.isEmpty())) {
                states.remove(peer.number);
                continue;
            }
            boolean isSuccessor = successors > 0 && peer.departure == null && !peer.isDisconnected;
            boolean isNeeded = awaited.get(peer.number)
                    || peer.isBusy()
                    || (peer.link.awaitsAnswer() && !peer.isDisconnected)
                    || (isClosing && !peer.isDrained());
            boolean isOverdue = check(peer, isSuccessor || isNeeded || (peer.isWatched && !isClosing));
            if (isSuccessor) {
                // Ranks that fall silent together, as a node's do, cannot watch each other.
                successors += isOverdue ? 1 : -1;
            }
        }
        messaging.flush();
    }

    /** Returns whether the peer has left a ping unanswered. */
    private boolean check(Peer peer, boolean isWatched) {
        PeerLiveness state = states.computeIfAbsent(peer.number, number -> new PeerLiveness());
        if (state.framesIn != peer.framesIn) {
            state.framesIn = peer.framesIn;
            state.ticksSincePing = NOT_ASKED;
        } else if (state.ticksSincePing != NOT_ASKED) {
            state.ticksSincePing++;
        } else if (isWatched) {
            state.ticksSincePing = 0;
            peer.signal(Frame.PING, 0, 0);
        }
        if (state.ticksSinceAccusation != NOT_ASKED && peer.departure == null) {
            awaitVerdict(peer, state);
        } else if (peer.linkLoss != null || state.ticksSincePing >= TICKS_PER_DEADLINE) {
            accuse(peer, state);
        }
        return state.ticksSincePing > 0;
    }

    private void accuse(Peer peer, PeerLiveness state) {
        if (peer.departure == null) {
            state.ticksSinceAccusation = 0;
            String cause = Objects.requireNonNullElse(peer.linkLoss, silence);
            String diagnosis = peer.link.diagnosis();
            listener.accuse(peer.number, diagnosis.isEmpty() ? cause : cause + ": " + diagnosis);
        } else {
            messaging.faults().onSilentAfterLeaving(peer, silence);
        }
    }

    /** With no verdict either, it is this rank that is cut off. It must not go on with a view of its own. */
    private void awaitVerdict(Peer peer, PeerLiveness state) {
        if (++state.ticksSinceAccusation > TICKS_PER_DEADLINE / 2) {
            String cause = "this rank is cut off from its job: rank %d is lost, since %s, and no verdict came"
                    .formatted(peer.number, silence);
            messaging.faults().failAll(new PeerFailure(ErrorClass.PROC_FAILED, peer.number, cause));
        }
    }
}
