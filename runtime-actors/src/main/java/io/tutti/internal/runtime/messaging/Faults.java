package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What has gone wrong, and which operations that ends: peers that have closed or failed, revoked contexts, and the end
 * of this rank. A peer fails only by the job's verdict, never on this rank's suspicion. Needs the progress lock.
 */
public final class Faults {

    /** Hears what recovery needs to know. It is called in the middle of a poll, and must not wait. */
    public interface Observer {
        /** Takes what a peer gave to {@link Faults#sendVote}, and returns false if it is malformed. */
        boolean onVote(int peer, long agreement, byte[] vote);

        /** A peer has closed or failed, or has failed after it had closed. No vote of it follows. */
        void onGone(int peer);

        /** This rank takes part in nothing any more. */
        void onEnd(MpiException cause);
    }

    private final Messaging messaging;
    private final RevocationRelay relay;
    private final Long2ObjectHashMap<MpiException> revoked = new Long2ObjectHashMap<>();

    /** Contexts that fail with any of their members, and those that fail with another context. */
    private final Long2ObjectHashMap<Members> dependencies = new Long2ObjectHashMap<>();

    private final Long2ObjectHashMap<Long> parents = new Long2ObjectHashMap<>();
    private final Long2ObjectHashMap<Members> acknowledged = new Long2ObjectHashMap<>();

    /** In the order of their verdicts. */
    private final List<Peer> failed = new ArrayList<>();

    private @Nullable Observer observer;

    /** Why no operation can start any more. */
    private @Nullable MpiException end;

    private @Nullable MpiException breakdown;

    Faults(Messaging messaging) {
        this.messaging = messaging;
        relay = new RevocationRelay(messaging);
    }

    public void observe(Observer newObserver) {
        observer = newObserver;
    }

    /** Why this rank takes part in nothing any more; null while it does. */
    public @Nullable MpiException end() {
        return end;
    }

    /** Why its links are not used any more; null while they are. */
    public @Nullable MpiException breakdown() {
        return breakdown;
    }

    @Nullable
    MpiException obstacle(long context, int peer) {
        if (end != null) {
            return end;
        }
        MpiException revocation = revoked.isEmpty() ? null : revoked.get(context);
        return revocation != null || peer == Envelope.ANY ? revocation : messaging.peer(peer).departure;
    }

    /** The same for a receive or probe. One from any of {@code senders} also minds failures not yet acknowledged. */
    @Nullable
    MpiException obstacle(long context, int peer, @Nullable Members senders) {
        MpiException obstacle = obstacle(context, peer);
        if (obstacle != null || failed.isEmpty() || peer != Envelope.ANY || senders == null) {
            return obstacle;
        }
        Members known = acknowledged(context);
        return firstLoss(failedOf(senders).filter(sender -> known.rankOf(sender.number) == Members.ABSENT));
    }

    /** Why a wait for any of these peers is hopeless; null if it is not. */
    @Nullable
    MpiException desertion(Members senders) {
        int[] others = senders.peers().filter(peer -> peer != messaging.self).toArray();
        if (others.length == 0
                || !messaging.isSingleThreaded.getAsBoolean()
                || !IntStream.of(others).allMatch(this::isGone)) {
            return null;
        }
        return new PeerFailure(ErrorClass.PROC_FAILED, others[0], "every rank that could send has closed or failed");
    }

    /** Why the rest of a peer's message will not come. */
    MpiException abandonedBy(int number, long context) {
        Peer peer = messaging.peer(number);
        MpiException cause = end != null || !peer.hasFailed ? obstacle(context, Envelope.ANY) : peer.departure;
        return cause != null
                ? cause
                : new PeerFailure(
                        ErrorClass.PROC_FAILED,
                        number,
                        "rank " + number + " of the job ended before its send was complete");
    }

    /** Whether nothing is wrong with an operation but that its peer has closed, which a correct program may meet. */
    boolean hasOnlyClosed(long context, int peer, @Nullable Members senders) {
        return obstacle(context, Envelope.ANY, peer == Envelope.ANY ? senders : null) == null
                && (peer == Envelope.ANY || (isGone(peer) && !hasFailed(peer)));
    }

    /** Whether a peer has closed or failed. */
    public boolean isGone(int peer) {
        return messaging.peer(peer).departure != null;
    }

    public boolean hasFailed(int peer) {
        return messaging.peer(peer).hasFailed;
    }

    /** The members that have failed, in the order of their verdicts. */
    public Members failedAmong(Members members) {
        return new Members(failedOf(members).mapToInt(peer -> peer.number).toArray());
    }

    /** What became of the first member that failed; null if none has. */
    public @Nullable MpiException failureAmong(Members members) {
        return failed.isEmpty() ? null : firstLoss(failedOf(members));
    }

    private Stream<Peer> failedOf(Members members) {
        return failed.stream().filter(peer -> members.rankOf(peer.number) != Members.ABSENT);
    }

    private static @Nullable MpiException firstLoss(Stream<Peer> peers) {
        Peer first = peers.findFirst().orElse(null);
        return first == null ? null : first.departure;
    }

    /** Lets receives from any source in a context go on without these peers. */
    public void acknowledge(long context, Members peers) {
        acknowledged.put(context, peers);
    }

    public Members acknowledged(long context) {
        return Objects.requireNonNullElseGet(acknowledged.get(context), Members::new);
    }

    /** Makes a context fail here as soon as any of these members has failed. */
    public void needAll(long context, Members members) {
        dependencies.put(context, members);
        MpiException loss = failureAmong(members);
        if (loss != null) {
            failContext(context, loss);
        }
    }

    /**
     * Makes a context fail here together with its parent. Its messages are {@linkplain Transfer#stamp stamped} with the
     * parent's id, so that a rank which closes the parent without having opened the context can drop them.
     */
    public void tie(long context, long parent) {
        messaging.unopened.remove(context);
        parents.put(context, Long.valueOf(parent));
        MpiException revocation = revoked.get(parent);
        if (revocation != null) {
            failContext(context, revocation);
        }
    }

    boolean isTied(long context) {
        return parents.containsKey(context);
    }

    public boolean isRevoked(long context) {
        return !revoked.isEmpty() && revoked.containsKey(context);
    }

    /** Makes all operations in a context fail, here and on its members, from now on. */
    public void revoke(long context, Members members, MpiException cause) {
        if (end != null || isRevoked(context)) {
            return;
        }
        relay.spread(revocationOf(context, cause), members);
        messaging.flush();
        failContext(context, cause);
    }

    /** The receiver of a send that is given up may not have heard why yet. */
    void passOnRevocation(long context, Peer receiver) {
        MpiException cause = revoked.get(context);
        if (cause != null) {
            relay.tell(revocationOf(context, cause), IntStream.of(receiver.number));
        }
    }

    private Revocation revocationOf(long context, MpiException cause) {
        return cause instanceof PeerFailure failure
                ? new Revocation(context, failure.culprit(), cause.errorClass(), String.valueOf(cause.getMessage()))
                : new Revocation(
                        context,
                        messaging.self,
                        cause.errorClass(),
                        "rank " + messaging.self + " gave up: " + cause.getMessage());
    }

    /** Returns false if the request is malformed. */
    boolean onRelayRequest(Peer sender, ControlFrame request) {
        BitSet members = new BitSet();
        Revocation news = Revocation.ofRequest(request, members);
        if (news == null || members.length() > messaging.jobSize) {
            return false;
        }
        // Otherwise the sender asks another, once it has heard that this rank is gone.
        if (end == null) {
            relay.relay(news, members.stream());
            onRevoked(sender, news);
        }
        return true;
    }

    void onRevoked(Peer sender, Revocation news) {
        boolean isNews = !isRevoked(news.context());
        if ((relay.onHeard(sender.number, news.context()) || isNews) && !messaging.retired.contains(news.context())) {
            sender.revocationsHeard.put(news.context(), news);
        }
        if (isNews) {
            failContext(news.context(), news.toFailure(sender.number, messaging.jobSize));
        }
    }

    private void failContext(long context, MpiException cause) {
        // Nothing starts in a retired context, so only what is still under way there needs to hear.
        if (messaging.retired.contains(context) || revoked.putIfAbsent(context, cause) == null) {
            abandon(transfer -> transfer.context == context, cause);
            for (long child : keysWhere(parents, parent -> parent == context)) {
                failContext(child, cause);
            }
        }
    }

    static <V> long[] keysWhere(Long2ObjectHashMap<V> map, Predicate<V> test) {
        return map.entrySet().stream()
                .filter(entry -> test.test(entry.getValue()))
                .mapToLong(Map.Entry::getKey)
                .toArray();
    }

    /** Forgets a context that will never be used again. */
    void retire(long context) {
        dependencies.remove(context);
        parents.remove(context);
        acknowledged.remove(context);
        if (revoked.remove(context) != null) {
            messaging.peers().forEach(peer -> peer.revocationsHeard.remove(context));
        }
    }

    void forget(Peer peer) {
        failed.remove(peer);
    }

    /** Sends a vote to a peer's {@link Observer}. It arrives before the news that this rank has closed. */
    public void sendVote(int peer, long agreement, byte[] vote) {
        if (end == null) {
            messaging.peer(peer).tell(new ControlFrame(Frame.VOTE, 0, agreement, 0, vote));
        }
    }

    boolean onVote(Peer sender, ControlFrame notice) {
        return observer == null
                || sender.departure != null
                || observer.onVote(sender.number, notice.context(), notice.payload());
    }

    /** A peer has closed. What it sent can still be received; whatever else needs it fails. */
    public void onPeerLeft(int number) {
        Peer peer = messaging.peer(number);
        // Twice, since a poll that meets the end of a ring comes back empty.
        for (int quietPolls = 0; quietPolls < 2; ) {
            long framesBefore = peer.framesIn;
            messaging.poll(Short.MAX_VALUE);
            quietPolls = peer.framesIn == framesBefore ? quietPolls + 1 : 0;
        }
        if (peer.departure == null) {
            depart(peer, new PeerFailure(ErrorClass.PROC_FAILED, number, "rank " + number + " of the job has closed"));
        }
    }

    /** The job has found that a peer has failed. It may have closed before, while an exception was unwinding. */
    public void onPeerLost(int number, String cause) {
        Peer peer = messaging.peer(number);
        MpiException loss = lossOf(peer, cause);
        peer.cutOff();
        if (!peer.hasFailed) {
            peer.hasFailed = true;
            peer.departure = loss;
            failed.add(peer);
            // It may not have told everyone. Only the sender knew the members, and others are not harmed by the news.
            peer.revocationsHeard
                    .values()
                    .forEach(news -> relay.tell(news, messaging.peers().mapToInt(each -> each.number)));
            for (long context : keysWhere(dependencies, members -> members.rankOf(number) != Members.ABSENT)) {
                failContext(context, loss);
            }
            depart(peer, loss);
        }
        abandon(List.copyOf(peer.streamingIn.values()), loss);
    }

    /** A peer that has closed does not finish its sends. No other rank hears of that, so it has not failed. */
    void onSilentAfterLeaving(Peer peer, String cause) {
        peer.cutOff();
        abandon(List.copyOf(peer.streamingIn.values()), lossOf(peer, cause));
    }

    private static MpiException lossOf(Peer peer, String cause) {
        return new PeerFailure(ErrorClass.PROC_FAILED, peer.number, "rank " + peer.number + " is lost: " + cause);
    }

    private void depart(Peer peer, MpiException cause) {
        peer.departure = cause;
        peer.revocationsHeard.clear();
        relay.onGone(peer.number);
        peer.sends().stream().filter(send -> !send.isReached()).forEach(send -> send.onPeerGone(cause));
        abandon(
                messaging.posted.all().stream()
                        .filter(receive ->
                                receive.wantedPeer == peer.number || (peer.hasFailed && receive.isOpenTo(peer.number)))
                        .toList(),
                cause);
        if (observer != null) {
            observer.onGone(peer.number);
        }
    }

    /** Fails every operation, and all that start later. */
    public void failAll(MpiException cause) {
        breakdown = breakdown == null ? cause : breakdown;
        messaging.peers().forEach(Peer::cutOff);
        stop(cause, transfer -> true);
    }

    /** Fails all operations but the detached sends, and all that start later. */
    public void beginClosing(MpiException cause) {
        relay.onClosing();
        stop(cause, transfer -> !(transfer instanceof Send send && send.isDetached));
        abandon(messaging.peer(messaging.self).sends(), cause);
    }

    private void stop(MpiException cause, Predicate<Transfer> which) {
        end = end == null ? cause : end;
        abandon(which, cause);
        if (observer != null) {
            observer.onEnd(cause);
        }
    }

    private void abandon(Predicate<Transfer> which, MpiException cause) {
        List<Transfer> active = new ArrayList<>(messaging.posted.all());
        messaging.peers().forEach(peer -> {
            active.addAll(peer.sends());
            active.addAll(peer.streamingIn.values());
        });
        abandon(active.stream().filter(which).toList(), cause);
    }

    private static void abandon(List<? extends Transfer> transfers, MpiException cause) {
        for (Transfer transfer : transfers) {
            // One transfer's listener may have ended the next.
            if (!transfer.isReached()) {
                transfer.abandon(cause);
            }
        }
    }
}
