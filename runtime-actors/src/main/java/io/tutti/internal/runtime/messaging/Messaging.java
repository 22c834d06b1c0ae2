package io.tutti.internal.runtime.messaging;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.data.Region;
import io.tutti.internal.runtime.progress.Engine;
import io.tutti.internal.transport.Board;
import io.tutti.internal.transport.Link;
import io.tutti.internal.transport.LinkPlan;
import io.tutti.internal.transport.Links;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A rank's traffic with all ranks of its job. Every method needs the progress lock. */
public final class Messaging implements Engine {
    private static final int NO_PEER = -1;

    final PostedReceives posted = new PostedReceives();
    final Arrivals arrivals = new Arrivals();

    private final int self;
    private final Inbound inbound = new Inbound(this);
    private final Backlog backlog = new Backlog();
    private final Links links;
    private final Peer[] peers;
    private final Long2ObjectHashMap<MpiException> revoked = new Long2ObjectHashMap<>();
    private final BooleanSupplier isSingleThreaded;

    /** Why no operation can start any more. */
    private @Nullable MpiException end;

    private boolean areLinksUp = true;
    private int lastPeerSincePoll = NO_PEER;

    /**
     * Opens the links, and connects them once all ranks have swapped cards.
     *
     * @param isSingleThreaded whether no other thread could send to a thread of this rank that waits
     */
    public Messaging(LinkPlan plan, Function<String, List<String>> swapCards, BooleanSupplier isSingleThreaded) {
        this.isSingleThreaded = isSingleThreaded;
        self = plan.rank();
        peers = new Peer[plan.kinds().size()];
        links = new Links(plan, inbound);
        try {
            links.connect(swapCards.apply(links.card()));
        } catch (RuntimeException e) {
            links.close();
            throw e;
        }
        Arrays.setAll(peers, peer -> new Peer(peer, links.to(peer), new Credit(peers.length), backlog));
    }

    @Override
    public int poll(int limit) {
        lastPeerSincePoll = NO_PEER;
        try {
            return areLinksUp ? links.poll(limit) + backlog.pump() : 0;
        } catch (RuntimeException | OutOfMemoryError e) {
            failAll(new MpiException(ErrorClass.INTERN, "the links of this rank have broken down: " + e, e));
            return 1;
        }
    }

    @Override
    public void flush() {
        links.flush();
    }

    /** Sends a short message with no {@link Send} at all; returns false, having done nothing, if it would need one. */
    public boolean trySend(long context, int to, int tag, Region<?> data) {
        return trySend(context, to, tag, 0, data.elementCode(), data, 0, data.bytes());
    }

    /** The same for a part of a region, as plain bytes with a {@linkplain Transfer#stamp fingerprint}. */
    public boolean trySend(long context, int to, int tag, long fingerprint, Region<?> data, long offset, long length) {
        return trySend(context, to, tag, fingerprint, Transfer.NO_DATA.elementCode(), data, offset, length);
    }

    private boolean trySend(
            long context, int to, int tag, long fingerprint, byte element, Region<?> data, long offset, long length) {
        Peer peer = peers[to];
        if (peer.isShort(length) && !peer.credit.covers(length)) {
            // A rank that only sends has not polled, so its refund may be waiting.
            poll(Short.MAX_VALUE);
        }
        boolean isSent = peer.isShort(length)
                && canWriteEager(context, peer, length)
                && peer.writeEager(element, tag, context, fingerprint, data, offset, (int) length);
        links.flush();
        return isSent;
    }

    /** Copies a message into shared memory once, for several {@link #postShared}; false if there is no room. */
    public boolean stageShared(long context, int tag, long fingerprint, Region<?> data, long offset, int length) {
        Board board = end == null ? links.board() : null;
        long frame = board == null ? Link.FULL : board.claim(Frame.HEADER_LENGTH + length);
        if (frame != Link.FULL) {
            Frame.putEnvelope(frame, Frame.EAGER, Transfer.NO_DATA.elementCode(), tag, context, fingerprint);
            data.read(offset, null, Frame.payload(frame), length);
        }
        return frame != Link.FULL;
    }

    /** Sends the staged message to one peer; returns false, having done nothing, if that needs a {@link Send}. */
    public boolean postShared(long context, int to, long length) {
        Peer peer = peers[to];
        boolean isSent = canWriteEager(context, peer, length)
                && Objects.requireNonNull(links.board()).post(peer.link);
        if (isSent) {
            peer.credit.spend(length);
        }
        return isSent;
    }

    private boolean canWriteEager(long context, Peer peer, long length) {
        return peer.credit.covers(length) && !peer.hasQueuedEnvelopes() && obstacle(context, peer.number) == null;
    }

    /** A run of sends to one peer shares datagrams; any other leaves at once, since its caller may compute next. */
    void onStarted(int peer) {
        if (peer != lastPeerSincePoll) {
            lastPeerSincePoll = peer;
            links.flush();
        }
    }

    /** Why an operation with a peer, or with {@link Envelope#ANY}, cannot succeed in a context; null if it can. */
    public @Nullable MpiException obstacle(long context, int peer) {
        if (end != null) {
            return end;
        }
        MpiException revocation = revoked.isEmpty() ? null : revoked.get(context);
        return revocation != null || peer == Envelope.ANY ? revocation : peers[peer].departure;
    }

    /** Why a wait for any of these peers is hopeless; null if it is not. */
    @Nullable
    MpiException desertion(Members senders) {
        int[] others = senders.peers().filter(peer -> peer != self).toArray();
        if (others.length == 0
                || !isSingleThreaded.getAsBoolean()
                || IntStream.of(others).anyMatch(peer -> peers[peer].departure == null)) {
            return null;
        }
        return new PeerFailure(ErrorClass.PROC_FAILED, others[0], "every rank that could send has closed or failed");
    }

    /** Makes all operations in a context fail, here and on its members, from now on. */
    public void revoke(long context, Members members, MpiException cause) {
        if (end != null || revoked.containsKey(context)) {
            return;
        }
        boolean isOwn = !(cause instanceof PeerFailure);
        Revocation news = new Revocation(
                context,
                cause instanceof PeerFailure failure ? failure.culprit() : self,
                cause.errorClass(),
                isOwn ? "rank " + self + " gave up: " + cause.getMessage() : String.valueOf(cause.getMessage()));
        members.peers()
                .filter(peer -> peer != self && peers[peer].departure == null)
                .forEach(peer -> peers[peer].tell(news));
        backlog.pump();
        failContext(context, cause);
    }

    void onRevoked(Revocation news) {
        if (!revoked.containsKey(news.context())) {
            failContext(news.context(), news.toFailure());
        }
    }

    private void failContext(long context, MpiException cause) {
        revoked.put(context, cause);
        abandon(transfer -> transfer.context == context, cause);
    }

    /** Drops the messages that wait in a context that will never be used again, and returns their number. */
    public int retireContext(long context) {
        revoked.remove(context);
        int dropped = 0;
        for (Arrival arrival; (arrival = takeArrival(context, Envelope.ANY, Envelope.ANY)) != null; dropped++) {
            if (arrival.id != Arrival.EAGER) {
                peers[arrival.peer].signal(Frame.CLEAR, arrival.id, 0);
            }
            retire(arrival);
        }
        return dropped;
    }

    /** A peer has closed. What it sent can still be received; whatever else needs it fails. */
    public void onPeerLeft(int number) {
        Peer peer = peers[number];
        // Twice, since a poll that meets the end of a ring comes back empty.
        for (int quietPolls = 0; quietPolls < 2; ) {
            long framesBefore = peer.framesIn;
            poll(Short.MAX_VALUE);
            quietPolls = peer.framesIn == framesBefore ? quietPolls + 1 : 0;
        }
        depart(peer, new PeerFailure(ErrorClass.PROC_FAILED, number, "rank " + number + " of the job has closed"));
    }

    /** A peer cannot be reached any more. */
    public void onPeerLost(int number, String cause) {
        Peer peer = peers[number];
        MpiException loss = new PeerFailure(ErrorClass.PROC_FAILED, number, "rank " + number + " is lost: " + cause);
        cutOff(peer);
        depart(peer, loss);
        abandon(List.copyOf(peer.streamingIn.values()), loss);
    }

    private void depart(Peer peer, MpiException cause) {
        if (peer.departure != null) {
            return;
        }
        peer.departure = cause;
        peer.sends().stream().filter(send -> !send.isReached()).forEach(send -> send.onPeerGone(cause));
        abandon(
                posted.all().stream()
                        .filter(receive -> receive.wantedPeer == peer.number)
                        .toList(),
                cause);
    }

    private static void cutOff(Peer peer) {
        peer.isReachable = false;
        peer.announcedIn.values().forEach(arrival -> arrival.isAbandoned = true);
    }

    /** Fails every operation, and all that start later. */
    public void failAll(MpiException cause) {
        areLinksUp = false;
        Stream.of(peers).forEach(Messaging::cutOff);
        stop(cause, transfer -> true);
    }

    /** Fails all operations but the sends that nobody waits for, and all that start later. */
    public void beginClosing(MpiException cause) {
        stop(cause, transfer -> !(transfer instanceof Send send && send.isDetached));
        abandon(peers[self].sends(), cause);
    }

    private void stop(MpiException cause, Predicate<Transfer> which) {
        end = end == null ? cause : end;
        abandon(which, cause);
    }

    /** Whether all that was written has arrived, or never will. */
    public boolean isDrained() {
        boolean isDrained = true;
        for (Peer peer : peers) {
            // Every link is asked, since asking is what sends for its receipt.
            isDrained &= peer.departure != null || !peer.isReachable || (!peer.hasBacklog() && peer.link.isDrained());
        }
        return isDrained;
    }

    public long malformedFrames() {
        return inbound.malformedFrames();
    }

    /** Unmaps the links. Nothing touches them afterwards. */
    public void close(MpiException cause) {
        failAll(cause);
        links.close();
    }

    private void abandon(Predicate<Transfer> which, MpiException cause) {
        List<Transfer> active = new ArrayList<>(posted.all());
        for (Peer peer : peers) {
            active.addAll(peer.sends());
            active.addAll(peer.streamingIn.values());
        }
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

    MpiException abandonedBy(int peer) {
        return end != null
                ? end
                : new PeerFailure(
                        ErrorClass.PROC_FAILED,
                        peer,
                        "rank " + peer + " of the job ended before its send was complete");
    }

    Peer peer(int number) {
        return peers[number];
    }

    @Nullable
    Arrival takeArrival(long context, int peer, int tag) {
        Arrival arrival = arrivals.oldest(context, peer, tag);
        if (arrival != null) {
            arrivals.remove(arrival);
        }
        return arrival;
    }

    /** Frees what an arrival held, once it is out of the queue. */
    void retire(Arrival arrival) {
        if (arrival.id == Arrival.EAGER) {
            peers[arrival.peer].release(arrival.length);
        } else {
            peers[arrival.peer].announcedIn.remove(arrival.id);
        }
        arrivals.recycle(arrival);
    }
}
